#!/usr/bin/env python3
"""What runs of differential.py have counted.

tally.py FILE PROBE-PLUGIN

prints the sum of the runs, and fails if a pass or one of the guards is not yet tested.
"""

import json
import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

LEAST_FIRINGS = 500
# Only a nest of 2^31 rows fails this test. test/specialize/many-rows.c runs one.
OUT_OF_REACH = "build_within(context, rows,"


@dataclass
class Tally:
    totals: Counter[str] = field(default_factory=Counter)
    fired: Counter[str] = field(default_factory=Counter)  # By pass.
    made: Counter[str] = field(default_factory=Counter)  # Calls, by sketch.
    defined: Counter[str] = field(default_factory=Counter)
    held: Counter[str] = field(default_factory=Counter)  # By the place in lib/ that adds the test.
    failed: Counter[str] = field(default_factory=Counter)

    @staticmethod
    def read(path: Path) -> "Tally":
        return Tally(**{name: Counter(kept) for name, kept in json.loads(path.read_text()).items()})

    def add_to(self, path: Path) -> None:
        whole = vars(Tally.read(path) if path.exists() else Tally())
        for name, counts in vars(self).items():
            whole[name].update(counts)
        path.write_text(json.dumps(whole))

    def report(self, verbose: bool) -> None:
        for name, times in sorted(self.fired.items()):
            print(f"{name:20} fired {times:6} times")
        for test, times in sorted(self.held.items()):
            print(f"{times:11} true {self.failed[test]:11} false  {test[:100]}")
        for name, made in sorted(self.made.items()) if verbose else []:
            print(f"{name:24} {self.defined[name]:7} of {made:7} calls defined")
        totals = self.totals
        if "changed" in totals:
            print(f"{totals['changed']} whole programs were changed by loopx")
        print(
            f"{totals['programs']} programs, {self.defined.total()} calls compared, "
            f"{totals['skipped']} skipped, {totals['not ours']} wrong without loopx, "
            f"{totals['failures']} failures"
        )

    def untested(self) -> list[str]:
        seldom = [f"{name} fired {n} times" for name, n in self.fired.items() if n < LEAST_FIRINGS]
        one_way = [test for test in self.held if not (self.held[test] and self.failed[test])]
        return seldom + [f"only one way: {test}" for test in one_way if OUT_OF_REACH not in test]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    tally = Tally.read(Path(sys.argv[1]))
    for test in re.findall(
        rb"loopx-way [^ ]*?lib/(\S+ (?!constant_of)[^\0]+)", Path(sys.argv[2]).read_bytes()
    ):
        tally.held[test.decode()] += 0
    tally.report(verbose=False)
    for gap in tally.untested():
        print(f"NOT YET TESTED: {gap}")
    sys.exit(bool(tally.totals["failures"] or tally.untested()))
