#!/usr/bin/env python3
"""Builds Debian's source packages with and without loopx, runs their tests, and reports what the
plugin costs in compile time, compiler memory and code. Exits with 1 if a build or a test fails,
or a cost is past its budget."""

import argparse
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
        "make testfixture && ./testfixture test/veryquick.test $SQLITE_TESTS",
    ),
    "box2d": Project(
        f"{CMAKE} -DBOX2D_BUILD_TESTBED=OFF",
        "make -C out box2d",
        "make -C out && out/bin/unit_test",
    ),
}


@dataclass
class Cost:
    seconds: float
    kilobytes: int
    code_bytes: int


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


def write_compiler(path: Path, command: list[str], records: Path) -> str:
    """A compiler that appends a line to `records` for each run."""
    path.write_text(
        f"#!/bin/sh\nexec time --quiet --append --output {shlex.quote(str(records))} "
        f"--format '%U %S %M %C' {shlex.join(command)} \"$@\"\n"
    )
    path.chmod(0o755)
    return str(path)


def code_size(folder: Path) -> int:
    objects = [*folder.rglob("*.o"), *folder.rglob("*.sho")]
    sections = subprocess.check_output(["size", "-A", *objects], text=True)
    return sum(int(size) for size in re.findall(r"^\.text\S*\s+(\d+)", sections, re.M))


def build(name: str, folder: Path, options: argparse.Namespace, plugin: Path | None) -> Cost:
    project, log, records = PROJECTS[name], folder / "log", folder / "records"
    measured, size = folder / "measured", folder / "size"
    if plugin or not size.exists():
        shutil.rmtree(folder, ignore_errors=True)
        tree = shutil.copytree(fetch(name, options.work), folder / "tree", symlinks=True)
        flag = [f"-fpass-plugin={plugin}"] if plugin else []
        variables = {
            "CC": write_compiler(folder / "cc", [options.clang, *flag], records),
            "CXX": write_compiler(
                folder / "c++", [options.clang, "--driver-mode=g++", *flag], records
            ),
            "CFLAGS": options.flags,
            "CXXFLAGS": options.flags,
            "SQLITE_TESTS": shlex.join(options.sqlite_tests),
        }
        shell(project.configure, tree, log, **variables)
        records.unlink(missing_ok=True)
        shell(project.build, tree, log, **variables)
        records.rename(measured)
        size.write_text(str(code_size(tree)))
        if plugin and options.tests:
            shell(project.test, tree, log, **variables)
    runs = [line.split() for line in measured.read_text().splitlines() if " -c " in line]
    return Cost(
        sum(float(run[0]) + float(run[1]) for run in runs),
        max(int(run[2]) for run in runs),
        int(size.read_text()),
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help=f"of {', '.join(PROJECTS)}; all by default")
    parser.add_argument("--plugin", type=Path, default="build/lib/libloopx.so")
    parser.add_argument("--work", type=Path, default="build/real", help="for sources and builds")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--flags", default="-O3 -march=x86-64-v3 -ffp-contract=off")
    parser.add_argument("--no-tests", dest="tests", action="store_false")
    parser.add_argument("--sqlite-tests", nargs="+", default=[], metavar="GLOB", help="only these")
    options = parser.parse_args()
    for name in set(options.projects) - set(PROJECTS):
        parser.error(f"no project is called {name}")
    if not options.plugin.is_file():
        parser.error(f"{options.plugin} is not a file: build the plugin, or give --plugin")
    options.plugin, options.work = options.plugin.resolve(), options.work.resolve()
    return options


def main() -> int:
    options = parse_options()
    # The builds without the plugin are kept for the next run with the same compiler and flags.
    setting = re.sub(r"[^\w-]+", "_", f"{Path(options.clang).name} {options.flags}")
    print("| Project | Compile time | Peak memory | Code | Its tests |\n|---|---|---|---|---|")
    times, within_budget = [], True
    for name in options.projects or PROJECTS:
        without = build(name, options.work / setting / name, options, None)
        loaded = build(name, options.work / "loopx" / name, options, options.plugin)
        time = loaded.seconds / without.seconds
        memory = loaded.kilobytes / without.kilobytes
        code = loaded.code_bytes / without.code_bytes
        print(
            f"| {name} | {without.seconds:.1f} s, {time - 1:+.1%} "
            f"| {without.kilobytes / 1024:.0f} MiB, {memory - 1:+.1%} "
            f"| {without.code_bytes / 1024:.0f} KiB, {code - 1:+.1%} "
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
