"""The ways in which a program is compiled with loopx."""

import platform
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

Passes = dict[str, dict[str, tuple[int, int]]]  # The range of each parameter of each pass.

MODES = {
    "default": "the default pipeline",
    "ignore-cost": "the default pipeline, wherever it is legal",
    "widths": "the same at a forced vector width",
    "small-caches": "the same with tiny caches, so that tiles turn over",
    "parallel": "the same with threads",
    "alone": "one pass by name, on unoptimised IR",
    "orders": "several passes by name, in a random order",
    "mixed": "one of the above for each seed, threads apart",
    "each": "default, ignore-cost and each pass alone, all for each seed",
}
MIXTURE = ["default"] * 3 + ["ignore-cost", "widths", "small-caches", "alone", "alone", "orders"]

# The families and sketches on which each pass is worth running alone.
AIMS = {
    "accumulate": "reductions",
    "closed-form": "scalars",
    "enumerator": "enumerator enumerator_with_flag chained flattened",
    "fission": "nests loops",
    "fuse": "random_adjacent_loops producer_and_consumer separate_sums independent_loops "
    "adjacent_nests stencil_two_arrays column_moments reused_scratch",
    "interchange": "nests",
    "licm": "loops state_in_memory",
    "nest": "nests",
    "parallel": "nests loops",
    "rotate": "loops searches scalars",
    "search": "searches bit_scan",
    "specialize": "nests",
    "split": "iterators",
    "strength": "loops iterators scalars",
    "tailrec": "tail_recursion mutual_recursion work_after_call recursion_on_digits pure_recursion",
    "tile": "nests loops",
    "unroll": "loops reductions searches scalars",
    "unroll-jam": "nests",
    "unswitch": "loops",
    "vectorize": "nests loops reductions",
}
LOOP_PASSES = ["loopx-licm", "loopx-rotate", "loopx-strength"]
PREPARATIONS = [
    "sroa",
    "mem2reg",
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate)",
]


@dataclass(frozen=True)
class Target:
    flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()
    emulator: tuple[str, ...] = ()
    cpu_feature: str = ""


TARGETS = {
    "baseline": Target(),
    "v3": Target(("-march=x86-64-v3",), cpu_feature="avx2"),
    "v4": Target(("-march=x86-64-v4", "-mprefer-vector-width=512"), cpu_feature="avx512vl"),
    "aarch64": Target(
        ("--target=aarch64-linux-gnu", "-ffp-contract=off"), ("-static",), ("qemu-aarch64",)
    ),
    "sve": Target(
        ("--target=aarch64-linux-gnu", "-march=armv9-a", "-ffp-contract=off"),
        ("-static",),
        ("qemu-aarch64", "-cpu", "max,sve-default-vector-length=32"),
    ),
}


def native_targets() -> list[str]:
    features = ["", *Path("/proc/cpuinfo").read_text().split()]
    return [name for name, t in TARGETS.items() if not t.emulator and t.cpu_feature in features]


@dataclass
class Setting:
    target: Target
    flags: list[str]
    options: list[str]
    passes: list[str] = field(default_factory=list)
    pipeline: str = ""  # For opt; without one, clang runs the plugin.
    has_openmp: bool = True  # Without the library, code for threads must run on one.

    @property
    def threaded(self) -> bool:
        return "-loopx-parallel" in self.options or "loopx-parallel" in self.passes

    @property
    def families(self) -> list[str]:
        return [aim for name in self.passes for aim in AIMS[name.removeprefix("loopx-")].split()]


def step_for(name: str, ranges: dict[str, tuple[int, int]], random: Random) -> str:
    chosen = [
        f"{parameter}={random.randint(least, max(least, min(greatest, 9)))}"
        for parameter, (least, greatest) in ranges.items()
        if random.random() < 0.4
    ]
    step = f"{name}<{';'.join(chosen)}>" if chosen else name
    return f"loop({step})" if name in LOOP_PASSES and random.random() < 0.3 else step


def choose_settings(
    seed: int, mode: str, targets: list[str], flags: list[str], passes: Passes
) -> list[Setting]:
    random = Random(f"setting {seed}")
    target = TARGETS[random.choice(targets)]
    flags = [random.choice(["-O2", "-O3", "-O3"]), *target.flags, *flags]
    if platform.machine() != "x86_64":
        flags.append("-ffp-contract=off")

    def automatic(*options: str) -> Setting:
        return Setting(target, list(flags), ["-loopx-verify", *options], has_openmp=seed % 5 > 0)

    def named(*names: str) -> Setting:
        steps = [
            random.choice(PREPARATIONS),
            *(step_for(name, passes[name], random) for name in names),
        ]
        return Setting(target, list(flags), ["-loopx-verify"], list(names), ",".join(steps))

    if mode == "mixed":
        mode = random.choice(MIXTURE if passes else ["default"])
    if mode == "each":
        return [automatic(), automatic("-loopx-ignore-cost"), *map(named, passes)]
    if mode in ("alone", "orders"):
        return [
            named(*random.choices(list(passes), k=1 if mode == "alone" else random.randint(2, 4)))
        ]
    if mode == "default":
        return [automatic()]
    options = {
        "widths": [f"-loopx-vector-width={random.choice([64, 128, 256, 512])}"],
        "small-caches": ["-loopx-l1-cache=1", "-loopx-l2-cache=4"],
        "parallel": ["-loopx-parallel"],
    }
    return [automatic("-loopx-ignore-cost", *options.get(mode, []))]
