#!/usr/bin/env python3
"""usage: compiler.py CLANG PLUGIN ARGUMENT...

Runs clang with the plugin. If LOOPX_COSTS names a file, an object is also compiled without it, and
a line with the costs of both is appended. Back to back, the two meet the same load."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def measure(command: list[str], output: str) -> dict[str, float]:
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    if status:
        sys.exit(1)
    sections = subprocess.check_output(["size", "-A", output], text=True)
    return {
        "seconds": usage.ru_utime + usage.ru_stime,
        "kilobytes": usage.ru_maxrss,
        "code": sum(int(size) for size in re.findall(r"^\.text\S*\s+(\d+)", sections, re.M)),
    }


def output_of(arguments: list[str]) -> str:
    if "-o" in arguments:
        return arguments[arguments.index("-o") + 1]
    return Path(next(name for name in arguments if name.endswith(".c"))).stem + ".o"


def main() -> None:
    clang, plugin, *arguments = sys.argv[1:]
    loaded = [clang, *arguments, f"-fpass-plugin={plugin}"]
    if "LOOPX_COSTS" not in os.environ or "-c" not in arguments:
        os.execvp(clang, loaded)
    with tempfile.TemporaryDirectory() as folder:
        scratch = f"{folder}/plain.o"
        without = measure([clang, *arguments, "-o", scratch], scratch)
    costs = [without, measure(loaded, output_of(arguments))]
    with open(os.environ["LOOPX_COSTS"], "a") as file:
        file.write(json.dumps(costs) + "\n")


if __name__ == "__main__":
    main()
