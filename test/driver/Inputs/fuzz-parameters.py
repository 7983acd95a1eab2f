"""Runs opt on seeded random parameters and options, and checks each verdict against a model.

usage: fuzz-parameters.py SEED COUNT OPT-COMMAND...
"""

import os
import random
import re
import subprocess
import sys

seed, count, *opt = sys.argv[1:]
chance = random.Random(int(seed))
NOISE = ["=", ";", "<", ">", "-", "0", "4", "9" * 25, "é", "%s%n", "true", "x" * 2000]
NUMERIC_OPTIONS = {
    "loopx-growth": (0, 2**31 - 1),
    "loopx-l1-cache": (0, 2**20),
    "loopx-verify": (0, 1),
}


def run(pipeline, options=""):
    return subprocess.run(
        [*opt, "-disable-output", f"-passes={pipeline}"],
        input=b"define void @f() {\n ret void\n}",
        capture_output=True,
        check=False,
        env={**os.environ, "LOOPX_OPTIONS": options},
    )


def ranges_of(name):
    listed = re.findall(r"([\w-]+)=(-?\d+)\.\.(\d+)", run(f"{name}<?>").stderr.decode())
    return {parameter: (int(least), int(greatest)) for parameter, least, greatest in listed}


def is_setting(item, ranges):
    name, _, value = item.partition("=")
    if ranges.get(name) == (0, 1):
        return value in ("", "0", "1", "true", "false")
    return (
        name in ranges
        and re.fullmatch(r"-?\d+", value) is not None
        and ranges[name][0] <= int(value) <= ranges[name][1]
    )


def garbled(ranges, opening, separator, closing):
    pieces = [opening]
    for name, (least, greatest) in chance.choices(list(ranges.items()), k=chance.randint(1, 2)):
        pieces += [name, "=", str(chance.choice([least, greatest] * 3 + [greatest + 1])), separator]
    pieces.append(closing)
    for _ in range(chance.randrange(3)):
        at = chance.randrange(len(pieces) + 1)
        pieces[at : at + chance.randrange(2)] = chance.sample(NOISE, chance.randrange(2))
    return "".join(pieces)


def try_parameters():
    name, ranges = chance.choice(PASSES)
    text = garbled(ranges, "<", ";", ">")
    items = filter(None, text[1:-1].split(";"))
    valid = bool(re.fullmatch(r"<[^>]*>", text)) and all(is_setting(i, ranges) for i in items)
    return name + text, valid, run(name + text)


def try_options():
    text = garbled(NUMERIC_OPTIONS, "-", chance.choice([" -", "\r\n", "\t--"]), "loopx-verify")
    valid = all(is_setting(word.lstrip("-"), NUMERIC_OPTIONS) for word in text.split())
    return text, valid, run("loopx", text)


NAMES = re.findall(r"loopx-[\w-]+", run("loopx-?").stderr.decode().splitlines()[0])
PASSES = [(name, ranges) for name in NAMES if (ranges := ranges_of(name))]
verdicts = set()
for attempt in [try_parameters, try_parameters, try_options] * (int(count) // 3):
    text, valid, result = attempt()
    verdicts.add((attempt, valid))
    assert result.returncode == (0 if valid else 1), (text, result)
    assert (b"loopx: " in result.stderr) != valid, (text, result)
assert len(verdicts) == 4
