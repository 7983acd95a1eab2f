"""Tests the programs of one seed after another, and keeps those that fail."""

import argparse
import re
import shlex
import shutil
import threading
import time
from collections import Counter
from pathlib import Path

from modes import Setting, Target, choose_settings
from render import Kernel, generate, source_of
from sketch import read_sketches
from tally import Tally
from toolchain import HARNESS_SOURCES, Failure, Job, Tools

CSMITH_SECONDS = 0.25  # Its programs end at once or never.
CSMITH_OPTIONS = ["--no-volatiles", "--no-packed-struct", "-o", "csmith.c"]


class Runner:
    def __init__(self, arguments: argparse.Namespace, work: Path):
        self.arguments, self.work = arguments, work
        self.tools = Tools(arguments.llvm_bin, arguments.plugin.resolve(), arguments.timeout)
        passes = self.tools.passes()
        self.tally = Tally(fired=Counter(dict.fromkeys(passes, 0)))
        self.passes = {
            name: ranges
            for name, ranges in passes.items()
            if arguments.passes.fullmatch(name.removeprefix("loopx-"))
        }
        if not self.passes and arguments.mode in ("alone", "orders"):
            raise Failure(f"--passes matches none of {', '.join(passes)}")
        self.deadline = time.monotonic() + arguments.seconds
        self.lock = threading.RLock()
        self.harnesses: dict[Target, Path] = {}

    def harness(self, setting: Setting) -> Path:
        with self.lock:
            if setting.target not in self.harnesses:
                path = self.work / f"harness{len(self.harnesses)}.o"
                Job(self.tools, setting, self.work).compile_harness(path)
                self.harnesses[setting.target] = path
            return self.harnesses[setting.target]

    def count(self, fired: Counter[str], **totals: int) -> None:
        with self.lock:
            self.tally.fired.update(fired)
            self.tally.totals.update(totals)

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
            for held, failed, test in re.findall(r"^way (\d+) (\d+) .*?lib/(.*)", output, re.M):
                self.tally.held[test] += int(held)
                self.tally.failed[test] += int(failed)
            results = re.findall(r"^same \S+ (\d+) of (\d+)", output, re.M)
            for kernel, (defined, made) in zip(kernels, results, strict=True):
                self.tally.defined[kernel.sketch.name] += int(defined)
                self.tally.made[kernel.sketch.name] += int(made)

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
                sources = shlex.join(map(str, HARNESS_SOURCES))
                commands = [command.replace(harness, sources) for command in job.commands]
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
                self.count(fired, programs=1, changed=bool(fired))
                if fired or not number:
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
