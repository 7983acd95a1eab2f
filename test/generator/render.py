"""Turns sketches into C: chooses types, loop forms, array layouts and where arguments are held."""

import re
from dataclasses import dataclass
from random import Random

from sketch import ACCESS, Inventor, Sketch, mutate, settle_choices

LETTERS = {
    "signed char": "b", "unsigned char": "B", "short": "h", "unsigned short": "H", "int": "i",
    "unsigned": "I", "long": "l", "unsigned long": "L", "float": "f", "double": "d",
}  # fmt: skip
REALS = ["float", "double"]
UNSIGNED = ["unsigned", "unsigned", "unsigned long", "unsigned char", "unsigned short"]
WORDS = ["int", "unsigned", "long", "unsigned long"]
INTEGERS = [*UNSIGNED, "unsigned char", "int", "int", "long", "short", "signed char"]
TYPE_CLASSES = {
    "any": INTEGERS + REALS * 5,
    "real": REALS,
    "integer": INTEGERS,
    "unsigned": UNSIGNED,
    "word": WORDS,
    "byte": ["unsigned char", "signed char"],
}
COUNTER_TYPES = ["int"] * 12 + ["long", "unsigned long"] * 3 + ["unsigned"] * 3
COUNTER_TYPES += ["short", "unsigned short", "unsigned char", "signed char"]
ODD_INTEGERS = ["__int128", "unsigned __int128", "_BitInt(24)", "unsigned _BitInt(37)"]
HUGE = ["0x40000000", "0x7fffffff", "0x80000001u", "0xffffffffu", "(1L << 40)", "(1L << 62)"]
CONSTANT_SIZES = [1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 24, 31, 32, 33, 48, 64, 65, 100, 128, 257]
CONSTANT_WORK = 3000
CONSTANTS = {
    "off": [0, 1, 3], "stride": [0, 1, 2, 3], "small": [1, 2, 3, 4, 8], "cap": [1, 2, 7, 16, 64],
    "start": [0, 1, 5, 64], "divisor": [1, -1, 2, 3, -7, 64, 1000, *HUGE[:3]],
    **{name: [0, 1, -1, 6, 127, 1000, *HUGE] for name in ("w1", "w2", "w3")},
}  # fmt: skip
LARGEST_SIZES = {"unsigned char": 250, "signed char": 120}
SIZES = "nmp"
LOOP = re.compile(r"\bloop\((\w+), ([^,]+), (.+?)\) \{")
COUNTER_AS_VALUE = re.compile(r"\(T\)[ijkl]\b")
ARRAY_NAME = re.compile(r"\b[A-HJPQX]\b")


@dataclass(frozen=True)
class Kernel:
    name: str
    sketch: Sketch
    code: str
    entry: str


@dataclass
class Parameter:
    name: str
    declarator: str  # With # in place of the name.
    argument: str

    def declare(self, name: str) -> str:
        return self.declarator.replace("#", name)


def mentions(text: str, name: str) -> bool:
    return re.search(rf"(?<![\w.>@]){name}\b", text) is not None


def indent(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.split("\n"))):
        lines.append("  " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines)


class Renderer:
    def __init__(self, sketch: Sketch, random: Random, integers_only: bool):
        self.sketch, self.random = sketch, random
        types = TYPE_CLASSES[sketch.types]
        self.element = random.choice([t for t in types if not (integers_only and t in REALS)])
        self.counter = random.choice(COUNTER_TYPES)
        self.size_type = self.counter if self.chance(0.85) else random.choice(WORDS)
        self.second = random.choice(["unsigned char", "short", "unsigned", "int"])
        self.largest = LARGEST_SIZES.get(self.counter, 5000)
        self.holder = random.choice(["parameters"] * 6 + ["struct", "struct", "globals", "cells"])
        self.restrict = self.holder == "parameters" and self.chance(0.2)
        self.usual_layout = random.choice(
            ["flat"] * 4 + ["padded", "fixed", "vla", "rows", "vectors", "global"]
        )
        self.row_length = random.choice([24, 47, 72])
        self.parameters: list[Parameter] = []
        self.declarations: list[str] = []
        self.setup: list[str] = []
        self.letters = ""
        self.fields = (
            ""  # Strict aliasing lets structs overlap only whole, and with their own type.
        )
        self.size_of: dict[str, str] = {}

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def accumulator(self) -> str:
        if self.chance(0.03):
            return "long double" if self.element in REALS else self.random.choice(ODD_INTEGERS)
        if self.element in REALS:
            return self.element if self.chance(0.85) else "double"
        if self.element in WORDS and self.chance(0.7):
            return self.element
        return self.random.choice(["int", "unsigned", "unsigned", "long", self.element])

    def measure_work(self, body: str) -> list[int]:
        """For each size, the most loops within one another that run to it."""
        powers = {size: int(mentions(body, size)) for size in SIZES}
        around: list[str] = []
        for token in re.finditer(rf"{LOOP.pattern}|[{{}}]", body):
            if token[0] == "}":
                around.pop()
                continue
            words = re.findall(r"\w+", token[3] or "")
            size = next(
                (self.size_of.get(w, w) for w in words if w in powers or w in self.size_of), ""
            )
            around.append(size)
            if size:
                self.size_of[token[1]] = size
                powers[size] = max(powers[size], around.count(size))
        return list(powers.values())

    def loop_header(self, match: re.Match[str]) -> str:
        i, low, high = match.groups()
        kind = self.counter if self.chance(0.95) else self.random.choice(WORDS)
        if self.chance(0.01):
            kind = self.random.choice(ODD_INTEGERS)
        signed = "unsigned" not in kind + self.size_type + self.counter
        if not signed and (margin := re.fullmatch(r"(\w+) - (\w+)", high)):
            return f"for ({kind} {i} = {low}; {i} + {margin[2]} < {margin[1]}; {i}++) {{"
        if self.chance(0.04):  # The counter runs near the ends of its type.
            first, last, at = f"({kind})(bias + {low})", f"({kind})(bias + {high})", f"{i}_at"
            test = self.random.choice(["<", "<", "<=", "!="] if low == "0" else ["<", "<="])
            return (
                f"for ({kind} {at} = {first}; {at} {test} {last}; {at}++) {{ "
                f"{kind} {i} = {at} - ({kind})bias;"
            )
        if self.chance(0.02):
            return f"for ({kind} {i} = {low};; {i}++) {{ if ({i} >= {high}) break;"
        if self.chance(0.02):
            step = self.random.choice([*HUGE, "w3", "9", "33", "300"])
            return f"for ({kind} {i} = {low}; {i} < {high}; {i} += {step}) {{"
        forms = [f"{i} = {low}; {i} < {high}; {i}++"]
        if self.chance(0.25):
            step = self.random.choice(["2", "2", "3", "4", "small"])
            forms = [
                f"{i} = {low}; {i} <= {high}; {i}++",
                f"{i} = {low}; {i} < {high}; {i} += {step}",
                f"{i} = {high}; {i}-- > {low};",
                f"{i} = {high}; {i} > {low}; {i}--",
            ]
            if low == "0":
                forms.append(f"{i} = 0; {i} != {high}; ++{i}")
            if signed:
                forms.append(f"{i} = {high} - 1; {i} >= {low}; {i}--")
                forms.append(f"{i} = {high} - 1; {i} >= {low}; {i} -= {step}")
        return f"for ({kind} {self.random.choice(forms)}) {{"

    def extent(self, subscript: str) -> str:
        return next(
            (self.size_of[w] for w in re.findall(r"\w+", subscript) if w in self.size_of), "ld"
        )

    def choose_layout(self, rank: int, is_pointer: bool) -> str:
        layout = self.usual_layout
        if self.chance(0.15):
            layout = self.random.choice(["flat", "padded", "fixed", "vla", "rows", "fields"])
        if is_pointer or (layout == "global" and (self.holder == "cells" or rank > 2)):
            return "flat"
        if layout == "vla" and self.holder != "parameters":
            return "padded"
        if rank != 2 and layout not in ("global", "fields"):
            return "fixed" if rank > 2 and layout == "fixed" else "flat"
        return layout

    def add_array(self, name: str, element: str, letter: str, layout: str, rank: int) -> None:
        if layout in ("fixed", "global"):
            self.largest = min(self.largest, self.row_length - 4)
        if layout == "global":
            self.declarations.append(f"{element} @{name}{f'[{self.row_length}]' * rank};")
            self.setup.append(f"share(@{name}, sizeof @{name}, '{letter}');")
            return
        self.letters += letter + "r" * (layout in ("rows", "vectors"))
        pointer = "*restrict #" if self.restrict else "*#"
        declarator = {
            "fixed": f"{element} ({pointer}){f'[{self.row_length}]' * (rank - 1)}",
            "vla": f"{element} ({pointer})[ld]",
            "rows": f"{element} *{pointer}",
            "vectors": f"struct @{name}_row {pointer}",
            "fields": f"struct @item {pointer}",
        }.get(layout, f"{element} {pointer}")
        if layout == "vectors":
            self.declarations.append(f"struct @{name}_row {{ {element} *begin, *end, *limit; }};")
        if layout == "fields" and not self.fields:
            self.fields = self.random.choice(["xy", "xyz", "wxyz"])
            self.declarations.append(f"struct @item {{ {element} {', '.join(self.fields)}; }};")
        self.parameters.append(Parameter(name, declarator, f"array({len(self.letters) - 1})"))

    def lay_out(self, body: str, name: str) -> str:
        """Declares one array and writes its accesses in C, with <: :> as brackets once done."""
        pattern = re.compile(rf"\b{name}\[([^\[\]]*)\]")
        first = pattern.search(body)
        shape = first[1].split(", ") if first else [""]
        is_pointer = re.search(rf"\b{name}\b(?!\[)|&{name}\b", body) is not None
        layout = "flat" if name == "X" else self.choose_layout(len(shape), is_pointer)
        if layout == "fields" and name in "PQ":
            layout = "flat"
        element = {"X": "int", "P": self.second, "Q": self.second}.get(name, self.element)
        self.add_array(name, element, "x" if name == "X" else LETTERS[element], layout, len(shape))
        field = self.random.choice("xy")

        def access(match: re.Match[str]) -> str:
            subscripts = match[1].split(", ")
            if layout in ("fixed", "vla", "rows", "global"):
                return "@" * (layout == "global") + name + "".join(f"<:{s}:>" for s in subscripts)
            if layout == "vectors":
                return f"{name}<:{subscripts[0]}:>.begin<:{subscripts[1]}:>"
            flat = subscripts[0]
            for subscript, model in zip(subscripts[1:], shape[1:], strict=True):
                flat = flat if flat.isalnum() else f"({flat})"
                subscript = f"({subscript})" if re.search("[&?>^]", subscript) else subscript
                flat = (
                    f"{flat} * {'ld' if layout == 'padded' else self.extent(model)} + {subscript}"
                )
            member = field if self.chance(0.8) else self.random.choice("xy")
            return f"{name}<:{flat}:>" + (f".{member}" if layout == "fields" else "")

        return pattern.sub(access, body)

    def add_scalars(self, body: str) -> None:
        element, letter = self.element, LETTERS[self.element]
        like_data = "real_like_data()" if element in REALS else f"integer_like_data('{letter}')"
        signed = "unsigned" not in self.size_type + self.counter
        in_type = any("[ld]" in p.declarator for p in self.parameters)
        padding = "pick(4, 7)" if in_type else "pick(-1, 7)"
        candidates = [
            *((s, self.size_type, f"{'signed_' * signed}size({i})") for i, s in enumerate(SIZES)),
            ("ld", self.random.choice(["int", "int", "long"]), f"largest_size() + {padding}"),
            ("off", "int", f"pick({-4 * signed}, 4)"),
            ("stride", "int", f"pick({-2 * signed}, 4)"),
            ("small", "int", "pick(1, 5)"),
            ("cap", self.size_type, "pick(1, pick(0, 1) ? 9 : 100)"),
            ("start", self.size_type, f"pick({-2 * signed}, pick(0, 1) ? 3 : 70)"),
            ("flags", "unsigned", "pick(0, 255)"),
            ("bias", "unsigned long", "any_integer() - pick(0, 1) * largest_size()"),
            ("key", element, like_data),
            ("alpha", element, like_data),
            ("divisor", element, f"({element})any_integer() ?: 1"),
            *((name, element, "any_integer()") for name in ("w1", "w2", "w3")),
        ]  # fmt: skip
        text = body + " ".join(p.declarator for p in self.parameters)
        self.parameters[:0] = [
            Parameter(n, f"{t} #", a) for n, t, a in candidates if mentions(text, n)
        ]

    def fix_constants(self, body: str, powers: list[int]) -> tuple[str, list[int]]:
        """Turns some parameters into constants. Returns the sizes too, with 0 for a variable."""
        sizes, work = [0] * len(SIZES), 1
        for parameter in list(self.parameters) if self.chance(0.2) else []:
            name, choices = parameter.name, CONSTANTS.get(parameter.name, [])
            if name in SIZES:
                power = powers[SIZES.index(name)]
                most = min(self.largest, (CONSTANT_WORK / work) ** (1 / max(power, 1)))
                choices = [size for size in CONSTANT_SIZES if size <= most]
            if choices and self.chance(0.6):
                value = self.random.choice(choices)
                self.parameters.remove(parameter)
                body = f"const {parameter.declare(name)} = {value};\n{body}"
                if name in SIZES:
                    sizes[SIZES.index(name)], work = value, work * value**power
        return body, sizes

    def hold(self, body: str) -> str:
        """Moves some parameters to memory, where the kernel's own stores may reach them."""
        if self.holder == "parameters":
            return body
        output = next((p for p in self.parameters if p.declarator == f"{self.element} *#"), None)
        in_ints = self.element in ("int", "unsigned") and output
        moved = [p for p in self.parameters if self.chance(0.8)]
        if self.holder == "cells" or (self.holder == "struct" and in_ints and self.chance(0.6)):
            moved = [p for p in self.parameters if p.declarator in ("int #", "unsigned #")]
        if not moved:
            return body
        places = {p.name: f"@{p.name}" for p in moved}
        self.parameters = [p for p in self.parameters if p not in moved]
        if self.holder == "globals":
            self.declarations += [p.declare(f"@{p.name}") + ";" for p in moved]
            self.setup += [f"share(&@{p.name}, sizeof @{p.name}, 'B');" for p in moved]
        elif self.holder == "cells":
            places = {p.name: f"@cells[{20 + index}]" for index, p in enumerate(moved)}
            self.declarations.append("int @cells[509];")
            self.setup.append("share(@cells, sizeof @cells, 'i');")
            if output and (in_ints or "char" in self.element):
                output.argument = f"pick(0, 2) ? {output.argument} : @cells + pick(0, 24)"
        else:
            places = {p.name: f"job->{p.name}" for p in moved}
            fields = " ".join(p.declare(p.name) + ";" for p in moved)
            self.declarations.append(f"struct @job {{ {fields} }};")
            self.setup.append("struct @job local, *job = &local;")
            only_ints = all(p.declarator in ("int #", "unsigned #") for p in moved)
            if output and not self.fields and ("char" in self.element or (in_ints and only_ints)):
                inside = f"((size_t){output.argument} + pick(0, 90)) & -_Alignof(struct @job)"
                self.setup.append(f"if (!pick(0, 2)) job = (struct @job *)({inside});")
            self.parameters.append(Parameter("job", "struct @job *#", "job"))
        self.setup += [f"{places[p.name]} = {p.argument};" for p in moved]
        return re.sub(r"(?<![\w.>@])\w+", lambda word: places.get(word[0], word[0]), body)

    def render(self, name: str) -> Kernel:
        text = settle_choices(self.sketch.text, self.random)
        helpers, _, body = text.rpartition("\n--\n")
        body = Inventor(self.random, self.element in REALS).expand(body)
        while self.chance(0.25):
            body = mutate(body, self.random)
        powers = self.measure_work(body)
        body = LOOP.sub(self.loop_header, body)
        # Arrays of subscripts come first, so that no access is left inside another.
        for array in sorted(set(ARRAY_NAME.findall(body)), key=lambda a: (a != "X", a != "P", a)):
            body = self.lay_out(body, array)
        assert not ACCESS.search(body), body
        self.add_scalars(body)
        body, fixed = self.fix_constants(body, powers)
        body = self.hold(body).replace("<:", "[").replace(":>", "]")
        if self.element in REALS and COUNTER_AS_VALUE.search(body):
            # Where it becomes a constant, LLVM may fold a product that it would else have fused.
            body = f"#pragma clang fp contract(off)\n{body}"
        signature = ", ".join(p.declare(p.name) for p in self.parameters) or "void"
        arguments = ", ".join(p.argument for p in self.parameters)
        code = "\n".join(
            [helpers, *self.declarations, f"NOINLINE void {name}({signature}) {{", body, "}"]
            + ["CALLER void @call(void) {", *self.setup, f"{name}({arguments});", "}"]
        )
        types = {"T": self.element, "S": self.accumulator(), "I": self.counter}
        code = re.sub(r"(?<!')\b[TSI]\b", lambda word: types[word[0]], code).replace(
            "@", f"{name}_"
        )
        overlap_step = 0 if self.restrict else max(len(self.fields), 1)
        entry = (
            f'{{"{name}", {name}_call, "{self.letters}", {{{", ".join(map(str, powers))}}}, '
            f"{self.largest}, {overlap_step}, {self.random.getrandbits(31)}, "
            f"{{{', '.join(map(str, fixed))}}}}},"
        )
        return Kernel(name, self.sketch, indent(code), entry)


def generate(seed: int, count: int, sketches: list[Sketch], integers_only: bool) -> list[Kernel]:
    random = Random(seed)
    sketches = [s for s in sketches if not (integers_only and s.types == "real")]
    chosen = random.choices(sketches, [s.weight for s in sketches], k=count)
    return [Renderer(s, random, integers_only).render(f"k{i}") for i, s in enumerate(chosen)]


def source_of(kernels: list[Kernel]) -> str:
    parts = [f"/* {k.sketch.family}: {k.sketch.name} */\n{k.code}\n" for k in kernels]
    entries = [f"  {k.entry}" for k in kernels]
    return "\n".join(
        ['#include "harness.h"\n', *parts, "const Kernel KERNELS[] = {", *entries, "  {0}};\n"]
    )
