"""Runs opt on seeded random parameter lists, and checks each verdict against a model of the syntax.

usage: fuzz-parameters.py SEED COUNT OPT-COMMAND...
"""

import random
import re
import subprocess
import sys

seed, count, *opt = sys.argv[1:]
PIECES = ["factor", "factor=", "=", ";", "<", ">", "-", "0", "4", "9" * 25, "é", "%s%n", "x" * 2000]


def run(parameters):
    command = [*opt, "-disable-output", f"-passes=loopx-unroll{parameters}"]
    return subprocess.run(command, input=b"", capture_output=True, check=False)


listing = run("<?>").stderr.decode()
least, greatest = map(int, re.search(r"factor=(\d+)\.\.(\d+)", listing).groups())


def is_valid(text):
    if not re.fullmatch(r"(<[^>]*>)?", text):
        return False
    values = [re.fullmatch(r"factor=(-?\d+)", item) for item in text[1:-1].split(";") if item]
    return all(value and least <= int(value[1]) <= greatest for value in values)


chance = random.Random(int(seed))
verdicts = set()
for _ in range(int(count)):
    pieces = ["<", "factor=", str(chance.choice([least, 4, greatest, greatest + 1])), ";", ">"]
    for _ in range(chance.randrange(4)):
        at = chance.randrange(len(pieces) + 1)
        pieces[at : at + chance.randrange(2)] = chance.sample(PIECES, chance.randrange(2))
    text = "".join(pieces)
    result = run(text)
    valid = is_valid(text)
    verdicts.add(valid)
    assert result.returncode == (0 if valid else 1), (text, result)
    assert result.stderr.startswith(b"loopx: ") != valid, (text, result)
assert verdicts == {True, False}
