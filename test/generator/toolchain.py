"""Builds and runs programs, and records the commands so that a failure can be repeated."""

import os
import re
import shlex
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from modes import Passes, Setting

HARNESS = Path(__file__).resolve().parent / "Inputs"
HARNESS_SOURCES = sorted(HARNESS.glob("harness/*.c"))
UNOPTIMISED_IR = ["-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm"]
# Threads that spin while other jobs hold the cores would look like a hang.
ENVIRONMENT = {"ASAN_OPTIONS": "detect_stack_use_after_return=0", "OMP_WAIT_POLICY": "passive"}
CHECKS = "signed-integer-overflow,shift,integer-divide-by-zero,array-bounds,pointer-overflow"
CHECKS += ",float-cast-overflow,vla-bound"
TRACING = [
    "-passes=function(sroa),internalize,sancov-module",
    "-internalize-public-api-list=reference_kernels",
    "-sanitizer-coverage-level=1",
    "-sanitizer-coverage-trace-loads",
    "-sanitizer-coverage-trace-stores",
]


class Failure(Exception):
    """A command crashed, hung or found a difference."""


def firings(record: Path) -> Counter[str]:
    remarks = record.read_text() if record.exists() else ""
    return Counter(re.findall(r"^--- !Passed\nPass: +(\S+)", remarks, re.M))


@dataclass(frozen=True)
class Tools:
    search_path: str
    plugin: Path
    timeout: float

    def find(self, name: str) -> str:
        if not (path := shutil.which(name, path=self.search_path)):
            raise FileNotFoundError(f"there is no {name} in {self.search_path}")
        return os.path.abspath(path)

    def passes(self) -> Passes:
        """Each pass with the ranges of its parameters, as the plugin's own errors list them."""

        def complaint(pipeline: str) -> str:
            command = [
                self.find("opt"),
                f"-load-pass-plugin={self.plugin}",
                f"-passes={pipeline}",
            ]
            return subprocess.run(
                command, input="", capture_output=True, text=True, check=False
            ).stderr

        listing = complaint("loopx-unknown")
        if "the passes are" not in listing:
            raise Failure(f"opt cannot load {self.plugin}: {listing}")
        names = re.findall(r"loopx-[\w-]+", listing.split("the passes are")[1].split("\n")[0])
        ranges = re.compile(r"([\w-]+)=(-?\d+)\.\.(\d+)")
        return {
            n: {p: (int(a), int(b)) for p, a, b in ranges.findall(complaint(f"{n}<unknown>"))}
            for n in names
        }


@dataclass
class Job:
    """Commands run in one folder, for one setting."""

    tools: Tools
    setting: Setting
    folder: Path
    commands: list[str] = field(default_factory=list)

    def run(self, *command: str | Path, timeout: float | None = None) -> str:
        words = list(map(str, command))
        self.commands.append(shlex.join(words))
        name = Path(words[0]).name
        try:
            done = subprocess.run(
                words,
                cwd=self.folder,
                capture_output=True,
                text=True,
                errors="replace",
                check=False,
                timeout=timeout or self.tools.timeout,
                env={**ENVIRONMENT, **os.environ},
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"{name} hangs") from None
        if done.returncode:
            lines = [
                line
                for line in (done.stdout + done.stderr).splitlines()
                if not line.startswith(("same ", "way "))
            ]
            raise Failure(
                f"{name} ends with status {done.returncode}: " + "\n".join(lines[:8])[:1500]
            )
        return done.stdout

    def clang(self, *arguments: str | Path) -> None:
        self.run(self.tools.find("clang"), "-w", f"-I{HARNESS}", *self.setting.flags, *arguments)

    def compile_with_loopx(self, source: str | Path) -> Counter[str]:
        """Makes subject.o, and returns how often each pass fired."""
        plugin, setting, record = self.tools.plugin, self.setting, self.folder / "remarks.yaml"
        record.unlink(missing_ok=True)
        if setting.pipeline:
            self.clang(*UNOPTIMISED_IR, "-fno-discard-value-names", source, "-o", "plain.bc")
            self.run(
                self.tools.find("opt"),
                f"-load-pass-plugin={plugin}",
                *setting.options,
                "-verify-each",
                f"-passes={setting.pipeline}",
                f"-pass-remarks-output={record.name}",
                "-pass-remarks-filter=loopx",
                "plain.bc",
                "-o",
                "subject.ll",
                "-S",
            )
            self.clang("-c", "subject.ll", "-o", "subject.o")
        else:
            self.clang(
                f"-fplugin={plugin}",
                f"-fpass-plugin={plugin}",
                "-fverify-intermediate-code",
                *(word for option in setting.options for word in ("-mllvm", option)),
                f"-foptimization-record-file={record.name}",
                "-foptimization-record-passes=loopx",
                "-c",
                source,
                "-o",
                "subject.o",
            )
        return firings(record)

    def compile_without_loopx(self, source: str | Path) -> None:
        self.clang("-c", source, "-o", "subject.o")

    def compile_reference(self, source: str) -> None:
        checks = (
            CHECKS.removeprefix("signed-integer-overflow,")
            if "-fwrapv" in self.setting.flags
            else CHECKS
        )
        self.clang(
            "-O0",
            "-Xclang",
            "-disable-O0-optnone",
            "-DREFERENCE",
            "-fno-sanitize=all",
            f"-fsanitize={checks}",
            "-fsanitize-trap=all",
            *UNOPTIMISED_IR,
            source,
            "-o",
            "checked.bc",
        )
        self.run(self.tools.find("opt"), *TRACING, "checked.bc", "-o", "traced.bc")
        self.run(
            self.tools.find("llc"),
            "-O0",
            "-relocation-model=pic",
            "-filetype=obj",
            "traced.bc",
            "-o",
            "reference.o",
        )

    def compile_harness(self, output: Path) -> None:
        target = self.setting.target.flags
        self.run(
            self.tools.find("clang"),
            *target,
            "-O2",
            "-r",
            "-fuse-ld=lld",
            *HARNESS_SOURCES,
            "-o",
            output,
        )

    def link_and_run(self, *inputs: str | Path, timeout: float | None = None) -> str:
        target = self.setting.target
        threads = ["-fopenmp=libgomp"] if self.setting.threaded and self.setting.has_openmp else []
        self.clang(*target.link_flags, *threads, "-fuse-ld=lld", *inputs, "-lm", "-o", "program")
        return self.run(*target.emulator, "./program", timeout=timeout)
