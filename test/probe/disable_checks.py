#!/usr/bin/env python3
"""Disables each legality check in turn, and looks for a lit test that then fails.

disable_checks.py build-probe                     a build configured with -DLOOPX_PROBE=ON
disable_checks.py build-probe --only passes/search --tests search traps/search_*
"""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

TESTS = Path(__file__).resolve().parents[1]
SUFFIXES = {".ll", ".c", ".cpp", ".f90", ".test"}
# These test the tools round the plugin, or take generated kernels that change with the generator.
OTHER_FOLDERS = {"Inputs", "bench", "builds", "generator", "install", "probe", "report"}
SECONDS_TO_HANG = 120
RUNNING: dict[str, Lock] = {}


@dataclass
class Test:
    name: str
    seconds: float
    checks: set[str]  # Those that had an effect in it.


def checks_in(plugin: Path) -> list[str]:
    """The names that probe.h has left in the plugin, in the order of the source."""
    names = {name.decode() for name in re.findall(rb"loopx-check [^\0]+", plugin.read_bytes())}
    return sorted(names, key=lambda name: (name.split(":")[0], int(name.split(":")[1]), name))


def passes(arguments: argparse.Namespace, test: str, **environment: str) -> bool:
    command = [arguments.lit, "-q", "--skip-test-time-recording", arguments.build / "test" / test]
    # Two runs of one test would share its temporary files.
    with (
        RUNNING.setdefault(test, Lock()),
        subprocess.Popen(
            command,
            env={**os.environ, **environment},
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        ) as lit,
    ):
        try:
            return lit.wait(SECONDS_TO_HANG) == 0
        except subprocess.TimeoutExpired:
            os.killpg(lit.pid, signal.SIGKILL)
            return False


def survey(arguments: argparse.Namespace, name: str) -> Test:
    with tempfile.NamedTemporaryFile("r") as log:
        start = time.monotonic()
        if not passes(arguments, name, LOOPX_PROBE_LOG=log.name):
            sys.exit(f"disable_checks.py: {name} fails with no check disabled")
        return Test(name, time.monotonic() - start, set(log.read().splitlines()))


def find_tests(patterns: list[str]) -> list[str]:
    paths = [path for pattern in patterns for path in TESTS.glob(pattern)]
    files = {file for path in paths for file in (path.iterdir() if path.is_dir() else [path])}
    return sorted(
        str(file.relative_to(TESTS))
        for file in files
        if file.suffix in SUFFIXES and file.parent.name not in OTHER_FOLDERS
    )


def is_caught(arguments: argparse.Namespace, tests: list[Test], check: str) -> bool:
    """Tries first the tests that are quick and name the check's pass or file."""
    words = set(re.split(r"[/.]", check.split("lib/")[1].split(".c:")[0].replace("_", "-")))
    suspects = [test for test in tests if check in test.checks]
    suspects.sort(key=lambda t: t.seconds / 8 ** len(words & set(re.split(r"[/.]", t.name))))
    failed = (t.name for t in suspects if not passes(arguments, t.name, LOOPX_PROBE_DISABLE=check))
    catcher = next(failed, None)
    verdict = f"caught by {catcher}" if catcher else f"MISSED by {len(suspects)} tests"
    print(f"{verdict}: {check.split('lib/', 1)[1][:150]}", flush=True)
    return catcher is not None


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("build", type=Path)
    add("--only", type=re.compile, default="", metavar="REGEX", help="of a check's file:line: text")
    add("--tests", nargs="+", default=["*/"], metavar="GLOB", help="folders or files under test/")
    add("--lit", default="lit-22")
    add("--jobs", "-j", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    checks = list(filter(arguments.only.search, checks_in(arguments.build / "lib/libloopx.so")))
    if not checks:
        parser.error("no check matches; is the build configured with -DLOOPX_PROBE=ON?")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        tests = list(pool.map(lambda name: survey(arguments, name), find_tests(arguments.tests)))
        caught = sum(pool.map(lambda check: is_caught(arguments, tests, check), checks))
    print(f"{caught} of {len(checks)} checks caught, with {len(tests)} tests")
    return int(caught < len(checks))


if __name__ == "__main__":
    sys.exit(main())
