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
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from modes import MODES, TARGETS, native_targets
from render import source_of
from runner import Runner
from sketch import read_sketches
from toolchain import Failure

ROOT = Path(__file__).resolve().parents[2]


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
    add("--tally", type=Path, metavar="FILE", help="add the counts to this file, for tally.py")
    add("--show", action="store_true", help="print the kernels and test nothing")
    add("--verbose", action="store_true", help="report how many calls of each sketch were defined")
    return parser.parse_args()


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
        runner = Runner(arguments, Path(work))
        if arguments.show:
            print(*(source_of(runner.kernels(seed, runner.settings(seed)[0])) for seed in seeds))
            return 0
        with ThreadPoolExecutor(arguments.jobs) as pool:
            list(pool.map(runner.test, seeds, programs))
    tally = runner.tally
    tally.report(arguments.verbose)
    if arguments.tally:
        tally.add_to(arguments.tally)
    return int(tally.totals["failures"] > 0 or tally.totals["programs"] == 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"differential.py: {error}")
