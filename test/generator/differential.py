#!/usr/bin/env python3
"""Compares programs with and without loopx. A wrong result, a crash or a hang fails.

differential.py --seeds 1-200                    generated kernels, in a mixture of modes
differential.py --mode alone --passes fuse       one pass, on the families aimed at it
differential.py --targets aarch64 --flags=-fwrapv
differential.py --csmith --seeds 1-50
differential.py --programs FOLDER                programs that print their results
differential.py --show --seeds 7                 print a seed's kernels
"""

import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from modes import MODES, TARGETS, Setting, Target, choose_settings, native_targets
from render import Kernel, generate, source_of
from sketch import read_sketches
from toolchain import HARNESS, Failure, Job, Tools

ROOT = Path(__file__).resolve().parents[2]
CSMITH_SECONDS = 2
CSMITH_OPTIONS = ["--no-volatiles", "--no-packed-struct", "-o", "csmith.c"]


class Campaign:
    def __init__(self, arguments: argparse.Namespace, work: Path):
        self.arguments, self.work = arguments, work
        self.tools = Tools(
            arguments.llvm_bin,
            arguments.plugin.resolve(),
            arguments.timeout,
            arguments.count_branches,
        )
        self.passes = self.tools.passes()
        self.fired = Counter(dict.fromkeys(self.passes, 0))
        self.passes = {
            name: ranges
            for name, ranges in self.passes.items()
            if arguments.passes.fullmatch(name.removeprefix("loopx-"))
        }
        if not self.passes and arguments.mode in ("alone", "orders"):
            raise Failure(f"--passes matches none of {', '.join(self.fired)}")
        self.deadline = time.monotonic() + arguments.seconds
        self.lock = threading.RLock()
        self.harnesses: dict[Target, Path] = {}
        self.totals: Counter[str] = Counter()
        self.branches: dict[str, Counter[str]] = {}
        self.calls: dict[str, Counter[str]] = {}

    def harness(self, setting: Setting) -> Path:
        with self.lock:
            if setting.target not in self.harnesses:
                path = self.work / f"harness{len(self.harnesses)}.o"
                Job(self.tools, setting, self.work).compile_harness(path)
                self.harnesses[setting.target] = path
            return self.harnesses[setting.target]

    def count(self, fired: Counter[str], **totals: int) -> None:
        with self.lock:
            self.fired.update(fired)
            self.totals.update(totals)

    def keep_failure(
        self, name: str, source: str, failure: Failure, commands: list[str], blame: str
    ) -> None:
        self.count(Counter(), **{blame: 1})
        self.arguments.failures.mkdir(parents=True, exist_ok=True)
        path = self.arguments.failures / name
        heading = [*str(failure).splitlines(), "", "To repeat, in this folder:", *commands]
        path.write_text("".join(f"// {line}".rstrip() + "\n" for line in heading) + source)
        label = "FAILED" if blame == "failures" else "fails without loopx too"
        print(f"{label}: {path}: {heading[0][:200]}", flush=True)

    def compare_kernels(self, job: Job, name: str, kernels: list[Kernel]) -> None:
        (job.folder / name).write_text(source_of(kernels))
        fired = job.compile_with_loopx(name)
        job.compile_reference(name)
        output = job.link_and_run("subject.o", "reference.o", self.harness(job.setting))
        self.count(fired, programs=len(kernels))
        with self.lock:
            if job.branches:
                names = job.setting.passes
                branches = self.branches.setdefault("several" if names[1:] else names[0], Counter())
                branches.update(re.findall(r"^branch (\w+)", output, re.M), all=job.branches)
            results = re.findall(r"^same \S+ (\d+) of (\d+)", output, re.M)
            for kernel, (defined, made) in zip(kernels, results, strict=True):
                calls = self.calls.setdefault(kernel.sketch.name, Counter())
                calls.update(defined=int(defined), made=int(made))

    def blame_kernels(self, job: Job, name: str) -> str:
        try:
            job.compile_without_loopx(name)
            job.compile_reference(name)
        except Failure:
            return "failures"  # The generator wrote bad C, which must not pass unseen.
        try:
            job.link_and_run("subject.o", "reference.o", self.harness(job.setting))
        except Failure:
            return "not ours"
        return "failures"

    def test_kernels(
        self, setting: Setting, folder: Path, stem: str, kernels: list[Kernel]
    ) -> bool:
        """Halves a failing file until single kernels are left."""
        job = Job(self.tools, setting, folder)
        name = (
            f"{stem}-{kernels[0].name}-{kernels[0].sketch.name}.c"
            if len(kernels) == 1
            else f"{stem}.c"
        )
        try:
            self.compare_kernels(job, name, kernels)
        except Failure as failure:
            halves = (
                [kernels[: len(kernels) // 2], kernels[len(kernels) // 2 :]] if kernels[1:] else []
            )
            if all([self.test_kernels(setting, folder, stem, half) for half in halves]):
                harness = shlex.quote(str(self.harness(setting)))
                commands = [
                    c.replace(harness, shlex.quote(str(HARNESS / "harness.c")))
                    for c in job.commands
                ]
                self.keep_failure(
                    name, source_of(kernels), failure, commands, self.blame_kernels(job, name)
                )
            return False
        return True

    def expected_output(self, job: Job, source: Path, libraries: list[str]) -> str | None:
        seconds = CSMITH_SECONDS if self.arguments.csmith else None
        try:
            return job.link_and_run("-O0", source, *libraries, timeout=seconds)
        except Failure as failure:
            print(f"skipped {source.name}: without loopx, {failure}", flush=True)
            self.count(Counter(), skipped=1)
            return None

    def test_program(
        self, settings: list[Setting], folder: Path, source: Path, headers: Path
    ) -> None:
        """The settings share one target, and so one reference."""
        libraries = ["-lstdc++"] if source.suffix == ".cpp" else []
        for setting in settings:
            setting.flags += ["-ffp-contract=off", f"-I{headers}"]
        reference = Job(self.tools, settings[0], folder)
        if (expected := self.expected_output(reference, source, libraries)) is None:
            return

        def compare(job: Job) -> None:
            if job.link_and_run("subject.o", *libraries) != expected:
                raise Failure("the output differs from that of the first program")

        for number, setting in enumerate(settings):
            job = Job(self.tools, setting, folder, list(reference.commands))
            try:
                fired = job.compile_with_loopx(source)
                self.count(fired, programs=1)
                if fired:
                    compare(job)
            except Failure as failure:
                name = f"{folder.name}-{number}-{source.name}"
                commands, blame = [c.replace(str(source), name) for c in job.commands], "failures"
                try:
                    job.compile_without_loopx(source)
                    compare(job)
                except Failure:
                    blame = "not ours"
                self.keep_failure(
                    name, source.read_text(errors="replace"), failure, commands, blame
                )

    def settings(self, seed: int) -> list[Setting]:
        arguments = self.arguments
        return choose_settings(
            seed, arguments.mode, arguments.targets, arguments.flags, self.passes
        )

    def kernels(self, seed: int, setting: Setting) -> list[Kernel]:
        wanted = self.arguments.families or setting.families
        sketches = [
            s for s in read_sketches() if not wanted or s.family in wanted or s.name in wanted
        ]
        return generate(seed, self.arguments.kernels, sketches, "-ffast-math" in setting.flags)

    def test(self, seed: int, program: Path | None) -> None:
        if time.monotonic() > self.deadline:
            return
        settings, folder = self.settings(seed), self.work / f"seed{seed}"
        folder.mkdir()
        if program:
            self.test_program(settings, folder, program, program.parent)
        elif self.arguments.csmith:
            Job(self.tools, settings[0], folder).run("csmith", "--seed", str(seed), *CSMITH_OPTIONS)
            self.test_program(settings, folder, folder / "csmith.c", Path("/usr/include/csmith"))
        else:
            for number, setting in enumerate(settings):
                stem = f"{folder.name}-{number}" if number else folder.name
                self.test_kernels(setting, folder, stem, self.kernels(seed, setting))
        shutil.rmtree(folder)

    def report(self) -> None:
        for name, times in sorted(self.fired.items()):
            print(f"{name:20} fired {times:6} times")
        for name, branches in sorted(self.branches.items()):
            print(
                f"{name:20} of {branches['all']} branches, {branches['both']} went both ways "
                f"and {branches['one']} one way"
            )
        if self.arguments.verbose:
            for name, calls in sorted(self.calls.items()):
                print(f"{name:24} {calls['defined']:7} of {calls['made']:7} calls defined")
        totals, defined = self.totals, sum(calls["defined"] for calls in self.calls.values())
        print(
            f"{totals['programs']} programs, {defined} calls compared, "
            f"{totals['skipped']} skipped, {totals['not ours']} wrong without loopx, "
            f"{totals['failures']} failures"
        )


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not seeds:
        raise ValueError
    return seeds


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text.replace("loopx-", ""))
    except re.error:
        raise ValueError from None


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def parse_arguments() -> argparse.Namespace:
    sketches = read_sketches()
    modes = "\n".join(f"  {name:14}{meaning}" for name, meaning in MODES.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"modes:\n{modes}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--plugin", type=Path, default=ROOT / "build/lib/libloopx.so")
    add(
        "--llvm-bin",
        default="/usr/lib/llvm-22/bin",
        help="where clang, opt and llc are, as in PATH",
    )
    add("--seeds", type=seed_range, default=range(1, 21), metavar="FIRST-LAST")
    add("--seconds", type=float, default=float("inf"), help="start no seed after this long")
    add("--jobs", "-j", type=positive, default=os.cpu_count())
    add("--mode", choices=MODES, default="mixed")
    add(
        "--passes",
        type=pattern,
        default=".*",
        metavar="REGEX",
        help="those to run by name, as in 'fuse|tile'",
    )
    add("--targets", nargs="+", choices=TARGETS, default=native_targets())
    add(
        "--flags",
        type=shlex.split,
        default=[],
        help="more flags for clang, as in --flags='-g -fwrapv'",
    )
    add(
        "--families",
        nargs="+",
        metavar="NAME",
        help="only these families or sketches",
        choices=sorted({s.family for s in sketches} | {s.name for s in sketches}),
    )
    add("--kernels", type=positive, default=12, help="kernels for each seed")
    add("--csmith", action="store_true", help="test Csmith's programs")
    add(
        "--programs",
        type=Path,
        nargs="+",
        metavar="PATH",
        help="C and C++ files, or folders of them",
    )
    add(
        "--failures",
        type=Path,
        default=ROOT / "build/failures",
        metavar="FOLDER",
        help="where to keep them",
    )
    add("--timeout", type=float, default=60, help="seconds after which a command hangs")
    add("--count-branches", action="store_true", help="of changed kernels, in alone and orders")
    add("--show", action="store_true", help="print the kernels and test nothing")
    add("--verbose", action="store_true", help="report how many calls of each sketch were defined")
    arguments = parser.parse_args()
    if arguments.count_branches and (arguments.csmith or arguments.programs):
        parser.error("--count-branches works only on generated kernels")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    seeds = arguments.seeds
    programs: list[Path | None] = [None] * len(seeds)
    if arguments.programs:
        programs = [
            file.resolve(strict=True)
            for path in arguments.programs
            for file in (
                sorted([*path.glob("*.c"), *path.glob("*.cpp")]) if path.is_dir() else [path]
            )
        ]
        seeds = range(seeds[0], seeds[0] + len(programs))
    with tempfile.TemporaryDirectory(prefix="loopx-") as work:
        campaign = Campaign(arguments, Path(work))
        if arguments.show:
            print(
                *(source_of(campaign.kernels(seed, campaign.settings(seed)[0])) for seed in seeds)
            )
            return 0
        with ThreadPoolExecutor(arguments.jobs) as pool:
            list(pool.map(campaign.test, seeds, programs))
        campaign.report()
    return int(campaign.totals["failures"] > 0 or campaign.totals["programs"] == 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"differential.py: {error}")
