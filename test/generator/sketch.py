"""Sketches: loops in outline, with types, layouts and directions left open.

docs/testing.md describes the notation. This module reads the families, settles their choices,
and invents the expressions and whole nests that they ask for.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

FAMILIES = Path(__file__).parent / "families"
CHOICE = re.compile(r"\{\{(?:(\w+): )?((?:(?!\{\{|\}\}).)*)\}\}", re.S)
ACCESS = re.compile(r"\b([A-HJPQX])\[([^\[\]]*)\]")
COUNTERS = "ijkl"


@dataclass(frozen=True)
class Sketch:
    family: str
    name: str
    types: str
    weight: int
    text: str


def read_sketches() -> list[Sketch]:
    sketches = []
    for path in sorted(FAMILIES.glob("*.txt")):
        for section in re.split(r"^== ", path.read_text(), flags=re.M)[1:]:
            heading, text = section.split("\n", 1)
            name, types, *weight = heading.split()
            sketches.append(Sketch(path.stem, name, types, int(*weight or [1]), text.strip()))
    return sketches


def settle_choices(text: str, random: Random) -> str:
    """Replaces each {{a ~~ b}} by one alternative; choices of one name fall the same way."""
    named: dict[str, int] = {}

    def settle(match: re.Match[str]) -> str:
        alternatives = match[2].split("~~")
        index = random.randrange(len(alternatives))
        return alternatives[named.setdefault(match[1], index) if match[1] else index].strip()

    while CHOICE.search(text):
        text = CHOICE.sub(settle, text)
    return text


class Inventor:
    """Random expressions, statements and nests, in the notation of sketches."""

    def __init__(self, random: Random, real: bool):
        self.random = random
        self.real = real
        self.scalars: list[str] = []
        self.homes: dict[str, list[str]] = {}
        self.names = 0
        self.carried: list[str] = []  # Scalars that outlive the nest.
        # Most nests must be legal to reorder, or no pass fires on them.
        self.chaos = random.choice([0, 0, 0.05, 0.15, 0.4])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def subscript(self, counters: list[str]) -> str:
        i, j = self.random.choice(counters), self.random.choice(counters)
        if self.chance(0.7):
            return i
        return self.random.choice(
            [f"{i} + 1", f"{i} + 2", f"{i} + {j}", f"2 * {i}", f"3 * {i} + 1", f"{i} + off", "0"]
            + [f"{i} * stride", f"n - {i}", f"{i} / 2", f"X[{i}]", f"{i} & 7"]
            + [f"{i} - {j} + m", f"{i} % cap", f"({i} < cap ? {i} : cap)", f"{i} + 17", "small"]
            + [f"P[{i}] & 63", f"{i} + {j} - n + 15"]
            + [f"(unsigned char)({i} + flags)", f"{i} * small + {j}", f"{i} * ((long)w1 << 32)"]
        )

    def written(self, name: str, counters: list[str]) -> str:
        subscripts = [c if c in counters else "0" for c in self.homes[name]]
        if self.chance(self.chaos):
            self.random.shuffle(subscripts)
        if self.chance(self.chaos):
            subscripts[self.random.randrange(len(subscripts))] = self.subscript(counters)
        return f"{name}[{', '.join(subscripts)}]"

    def leaf(self, counters: list[str]) -> str:
        kind = self.random.randrange(12)
        if kind < 2 and self.scalars:
            return self.random.choice(self.scalars)
        if kind < 4 and self.homes:
            return self.written(self.random.choice(list(self.homes)), counters)
        if kind == 4:
            return self.random.choice(["alpha", "3", f"(T){self.random.choice(counters)}"])
        if kind == 5:
            return f"(T)P[{self.subscript(counters).replace('P[', 'X[')}]"
        if kind < 10 and len(counters) > 1:
            row, column = self.random.sample(counters, 2)
            return f"{self.random.choice('HJ')}[{row}, {self.subscript([column])}]"
        return f"{self.random.choice('FG')}[{self.subscript(counters)}]"

    def value(self, counters: list[str], depth: int = 2) -> str:
        if depth == 0 or self.chance(0.2):
            return self.leaf(counters)
        a, b = self.value(counters, depth - 1), self.value(counters, self.random.randrange(depth))
        if self.chance(0.7):
            return f"({a} {self.random.choice('++-**')} {b})"
        if self.chance(0.25):
            return f"({self.test(counters)} ? {a} : {b})"
        forms = [f"({a} < {b} ? {a} : {b})", f"({a} > 9 ? 9 : {a})", f"({a} < 0 ? -{a} : {a})"]
        if self.real:
            forms += [f"({a} / {b})", f"({a} * (T)0.25)", f"__builtin_fabs({a})", f"({a} * 0.3)"]
        else:
            forms += [f"({a} ^ {b})", f"({a} & {b})", f"({a} >> 2)", f"({a} / divisor)"]
            forms += [f"({a} % 7)", f"({b} ? {a} / {b} : 1)", f"({a} >> small)"]
        return self.random.choice(forms)

    def test(self, counters: list[str]) -> str:
        i, j = self.random.choice(counters), self.random.choice(counters)
        relation = self.random.choice(["<", ">", "<=", ">=", "==", "!="])
        if self.chance(0.5):
            return f"{self.leaf(counters)} {relation} {self.random.choice(['key', '0', '2'])}"
        return self.random.choice(
            [f"{i} {relation} {j if j != i else 'small'}", f"{i} {relation} m", f"{i} + 1 < n"]
            + [
                f"{i} > 0",
                f"{i} % 3 == 1",
                f"({i} & 1)",
                f"(flags & {1 << self.random.randrange(4)})",
            ]
            + [f"{i} + {j} {relation} n", f"2 * {i} {relation} {j} + off", f"{i} {relation} w2"]
            + [f"{i} + 7 {relation} n"]
            + [f"({i} > small {self.random.choice(['&&', '||'])} {j} {relation} cap)"]
        )

    def target(self, counters: list[str]) -> str:
        fitting = [name for name, home in self.homes.items() if counters[-1] in home]
        if len(self.homes) < 5 and (not fitting or self.chance(0.4)):
            home = self.random.sample(counters, min(len(counters), self.random.choice([1, 2, 2])))
            if self.chance(0.7):
                home = counters[-2:] if self.chance(0.7) else [counters[0], counters[-1]]
                home = list(dict.fromkeys(home))
            fitting = ["ABCDE"[len(self.homes)]]
            self.homes[fitting[0]] = home
        return self.written(self.random.choice(fitting or list(self.homes)), counters)

    def statement(self, counters: list[str]) -> str:
        if self.chance(0.15):
            text = f"if ({self.test(counters)}) {{ {self.statement(counters)} }}"
            return text + (f" else {{ {self.statement(counters)} }}" if self.chance(0.3) else "")
        if self.chance(self.chaos / 8):
            leave = self.random.choice(
                ["break;", "continue;", f"{{ keep({counters[0]}); return; }}"]
            )
            return f"if ({self.test(counters)}) {leave}"
        if self.chance(0.02):
            arms = [self.statement(counters) for _ in range(3)]
            on = self.random.choice(["small", f"{counters[-1]} & 3", f"P[{counters[-1]}] & 3"])
            return "switch ({}) {{ case 1: {} case 2: {} break; default: {} }}".format(on, *arms)
        if self.carried and self.chance(0.3):
            return self.update(self.random.choice(self.carried), counters)
        if not self.real and self.chance(0.04):
            return f"Q[{self.subscript(counters)}] = {self.value(counters)};"
        operator = self.random.choice(["=", "=", "+=", "+=", "-="])
        value = self.value(counters)
        return f"{self.target(counters)} {operator} {value};"

    def update(self, scalar: str, counters: list[str]) -> str:
        value = self.value(counters)
        if self.chance(0.6):
            return f"{scalar} {self.random.choice('++-')}= {value};"
        return self.random.choice(
            [f"{{ S t = {value}; if (t {self.random.choice('<>')} {scalar}) {scalar} = t; }}"]
            + [f"if ({self.test(counters)}) {scalar} += {value};", f"{scalar} = {value};"]
            + [f"{scalar} = {scalar} / 2 + {value};"]
        )

    def loop(self, outer: list[str], depth: int, bounds: list[str], sums: list[str]) -> str:
        counter = COUNTERS[len(outer)]
        counters = [*outer, counter]
        span = bounds[len(outer)]
        if outer and self.chance(0.22):
            around = self.random.choice(outer)
            triangles = ["0, #", "0, # + 1", "#, n", "# + 1, m", "0, n - #", "# / 2, #"]
            bands = ["#, # + 2", "#, # + 5", "#, # + small", "2 * #, 2 * # + 3"]
            bands += ["#, (# + cap < n ? # + cap : n)", "(# > small ? # - small : 0), # + 1"]
            span = self.random.choice(triangles * 2 + bands).replace("#", around)
        elif self.chance(0.1):
            span = self.random.choice(["1, n", "0, m", "0, 4", "0, small", "2, n + 1", "0, 19"])
        lines, known = [f"loop({counter}, {span}) {{"], list(self.scalars)
        while self.chance(0.15):
            self.names += 1
            lines.append(f"T t{self.names} = {self.value(counters)};")
            self.scalars.append(f"t{self.names}")
        if depth == 1:
            lines += [self.update(scalar, counters) for scalar in sums]
            lines += [
                self.statement(counters)
                for _ in range(self.random.choice([0, 0, 1, 2]) + (not sums))
            ]
        for _ in range(self.random.choice([1, 1, 1, 2]) if depth > 1 else 0):
            lines += self.inner_part(counters, depth - 1, bounds, sums)
        self.scalars = known
        return "\n".join([*lines, "}"])

    def inner_part(
        self, counters: list[str], depth: int, bounds: list[str], sums: list[str]
    ) -> list[str]:
        lines = [self.statement(counters)] if self.chance(0.15) else []
        if self.chance(0.05):
            test = self.test(counters)
            return [*lines, f"if ({test}) {{", self.loop(counters, depth, bounds, sums), "}"]
        if not self.chance(0.5 if depth == 1 else 0.15):
            return [*lines, self.loop(counters, depth, bounds, sums)]
        self.names += 1
        scalar = f"s{self.names}"
        lines.append(f"S {scalar} = {self.random.choice(['0', '0', self.leaf(counters)])};")
        if self.chance(self.chaos):
            self.scalars.append(scalar)
        lines.append(self.loop(counters, depth, bounds, [*sums, scalar]))
        self.scalars.append(scalar)
        return [*lines, f"{self.target(counters)} = {scalar} + {self.value(counters, 1)};"]

    def nests(self, depth: int, count: int) -> str:
        bounds = [
            f"0, {self.random.choice(sizes)}" for sizes in ("n", "mmn", "ppmn", ["small", "3"])
        ]
        sums = ["total"] if self.chance(0.25) else []
        self.carried = ["carry"] if self.chance(0.12) else []
        self.scalars += self.carried
        loops = [self.loop([], depth, bounds, sums) for _ in range(count)]
        names = sums + self.carried
        return "\n".join([*(f"S {s} = 0;" for s in names), *loops, *(f"keep({s});" for s in names)])

    def expand(self, text: str) -> str:
        def invent(match: re.Match[str]) -> str:
            arguments = match[2].split(", ")
            if match[1] == "nests":
                return self.nests(*map(int, arguments))
            return self.value(arguments, 1) if match[1] == "value" else self.test(arguments)

        return re.sub(r"\$(value|test|nests)\(([^()]*)\)", invent, text)


def mutate(text: str, random: Random) -> str:
    """Makes one access a near miss: another element, or another array of the same rank."""
    accesses = [match for match in ACCESS.finditer(text) if match[1] in "ABCDEFGHJ"]
    if not accesses:
        return text
    access = random.choice(accesses)
    name, subscripts = access[1], access[2].split(", ")
    kind = random.randrange(5)
    if kind < 2:
        name = random.choice([a[1] for a in accesses if a[2].count(",") == len(subscripts) - 1])
    elif kind == 2:
        subscripts.reverse()
    else:
        index = random.randrange(len(subscripts))
        subscripts[index] = f"({subscripts[index]}) + {random.choice(['1', '1', '2', '5', 'off'])}"
    return f"{text[: access.start()]}{name}[{', '.join(subscripts)}]{text[access.end() :]}"
