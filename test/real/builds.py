#!/usr/bin/env python3
"""Builds Debian's source packages with and without loopx, runs their tests, and reports what the
plugin costs in compile time, compiler memory and code. Exits with 1 if a build or a test fails,
or a cost is past its budget."""

import argparse
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

MEAN_TIME_BUDGET, TIME_BUDGET, MEMORY_BUDGET, CODE_BUDGET = 1.05, 1.15, 1.10, 1.05
CMAKE = "cmake -B out -DCMAKE_BUILD_TYPE=None"


@dataclass
class Project:
    """Shell commands, run in a copy of the sources. Only the compiles of `build` are measured."""

    configure: str
    build: str
    test: str


PROJECTS = {
    "zlib": Project("./configure --static", "make libz.a", "make teststatic"),
    "bzip2": Project("true", 'make CC="$CC" CFLAGS="$CFLAGS" bzip2', "make test"),
    "libsamplerate": Project(
        f"{CMAKE} -DLIBSAMPLERATE_EXAMPLES=OFF",
        "make -C out samplerate",
        "make -C out && ctest --test-dir out -E throughput",
    ),
    "libjpeg-turbo": Project(
        f"{CMAKE} -DWITH_SIMD=0 -DENABLE_SHARED=0 -DWITH_TURBOJPEG=0 -DFLOATTEST=no-fp-contract",
        "make -C out",
        "ctest --test-dir out",
    ),
    "sqlite3": Project(
        "./configure --disable-amalgamation --disable-shared",
        "make libsqlite3.la",
        # func4 converts doubles that are out of range, and fails with clang alone.
        "make testfixture && QUICKTEST_OMIT=func4 "
        "./testfixture test/permutations.test veryquick $SQLITE_TESTS",
    ),
    "box2d": Project(
        f"{CMAKE} -DBOX2D_BUILD_TESTBED=OFF",
        "make -C out box2d",
        "make -C out && out/bin/unit_test",
    ),
}


def shell(command: str, folder: Path, log: Path, **variables: str) -> None:
    with log.open("a") as output:
        status = subprocess.call(
            command,
            shell=True,
            cwd=folder,
            env=os.environ | variables,
            stdout=output,
            stderr=output,
        )
    if status:
        sys.exit(f"builds.py: `{command}` failed in {folder}: see {log}")


def fetch(name: str, work: Path) -> Path:
    """Uses a source list of its own, made from the system's, so it needs no root."""
    apt, sources = work / "apt", work / "sources" / name
    options = (
        f"-o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts={shlex.quote(str(apt))} "
        f"-o Dir::State::Lists={shlex.quote(str(apt / 'lists'))} -o Dir::Cache::pkgcache= "
        "-o Dir::Cache::srcpkgcache="
    )
    if not (apt / "fetched").exists():
        (apt / "lists/partial").mkdir(parents=True, exist_ok=True)
        system = Path("/etc/apt")
        for path in [*system.glob("sources.list"), *system.glob("sources.list.d/*")]:
            if path.suffix in (".list", ".sources"):
                text = re.sub(
                    r"^(Types: *)?deb\b.*?(?= |$)", r"\1deb-src", path.read_text(), flags=re.M
                )
                (apt / path.name).write_text(text)
        shell(f"apt-get {options} update && touch fetched", apt, work / "fetch.log")
    sources.mkdir(parents=True, exist_ok=True)
    if not list(sources.glob("*/debian")):
        shell(f"apt-get {options} source {name}", sources, work / "fetch.log")
    return next(sources.glob("*/debian")).parent


def write_compiler(path: Path, options: argparse.Namespace, *flags: str) -> str:
    compiler = Path(__file__).resolve().with_name("compiler.py")
    command = shlex.join([str(compiler), options.clang, str(options.plugin), *flags])
    path.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    path.chmod(0o755)
    return str(path)


def build(name: str, options: argparse.Namespace) -> list[list[dict[str, float]]]:
    """For each object, its costs without the plugin and with it."""
    project, folder = PROJECTS[name], options.work / "builds" / name
    log, costs = folder / "log", folder / "costs"
    shutil.rmtree(folder, ignore_errors=True)
    tree = shutil.copytree(fetch(name, options.work), folder / "tree", symlinks=True)
    variables = {
        "CC": write_compiler(folder / "cc", options),
        "CXX": write_compiler(folder / "c++", options, "--driver-mode=g++"),
        "CFLAGS": options.flags,
        "CXXFLAGS": options.flags,
        "SQLITE_TESTS": " ".join(options.sqlite_tests),
    }
    shell(project.configure, tree, log, **variables)
    shell(project.build, tree, log, LOOPX_COSTS=str(costs), **variables)
    if options.tests:
        shell(project.test, tree, log, **variables)
    return [json.loads(line) for line in costs.read_text().splitlines()]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help=f"of {', '.join(PROJECTS)}; all by default")
    parser.add_argument("--plugin", type=Path, default="build/lib/libloopx.so")
    parser.add_argument("--work", type=Path, default="build/real", help="for sources and builds")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--flags", default="-O3 -march=x86-64-v3 -ffp-contract=off")
    parser.add_argument("--no-tests", dest="tests", action="store_false")
    parser.add_argument(
        "--sqlite-tests", nargs="+", default=[], metavar="FILE", help="as select%%.test"
    )
    options = parser.parse_args()
    for name in set(options.projects) - set(PROJECTS):
        parser.error(f"no project is called {name}")
    if not options.plugin.is_file():
        parser.error(f"{options.plugin} is not a file: build the plugin, or give --plugin")
    options.plugin, options.work = options.plugin.resolve(), options.work.resolve()
    return options


def main() -> int:
    options = parse_options()
    print("| Project | Compile time | Peak memory | Code | Its tests |\n|---|---|---|---|---|")
    times, within_budget = [], True
    for name in options.projects or PROJECTS:
        objects = build(name, options)
        seconds = [sum(costs[i]["seconds"] for costs in objects) for i in (0, 1)]
        kilobytes = [max(costs[i]["kilobytes"] for costs in objects) for i in (0, 1)]
        size = [sum(costs[i]["code"] for costs in objects) for i in (0, 1)]
        time, memory, code = (pair[1] / pair[0] for pair in (seconds, kilobytes, size))
        print(
            f"| {name} | {seconds[0]:.1f} s, {time - 1:+.1%} "
            f"| {kilobytes[0] / 1024:.0f} MiB, {memory - 1:+.1%} "
            f"| {size[0] / 1024:.0f} KiB, {code - 1:+.1%} "
            f"| {'pass' if options.tests else 'not run'} |",
            flush=True,
        )
        times.append(time)
        within_budget &= time <= TIME_BUDGET and memory <= MEMORY_BUDGET and code <= CODE_BUDGET
    mean = math.prod(times) ** (1 / len(times))
    within_budget &= mean <= MEAN_TIME_BUDGET
    print(
        f"\nMean compile time {mean - 1:+.1%}. {'Within' if within_budget else 'Past'} the budget."
    )
    return 0 if within_budget else 1


if __name__ == "__main__":
    sys.exit(main())
