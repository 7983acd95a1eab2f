#!/usr/bin/env python3
"""Prints a C function that is large in one way: large.py SHAPE SIZE."""

import sys


def each(size, pattern):
    return "\n".join(pattern.replace("#", str(k)).replace("@", str(k + 1)) for k in range(size))


def loop(body):
    return f"for (int i = 0; i < n; i++) {{\n{body}\n}}"


def nest(depth, body):
    return each(depth, "for (int i# = 0; i# < n; i#++)") + "\n" + body


def chain(size, first="a[i]"):
    """Each link uses the one before it twice, so a walk without a memory takes 2^size steps."""
    return f"unsigned x = {first};\n" + each(size, "x = (x ^ (x >> 3)) + @;")


PRODUCT = """for (int j = 0; j < n; j++)
  for (int k = 0; k < n; k++) rows[#][i * n + j] += a[i * n + k] * b[k * n + j];"""
SHAPES = {
    "loops": lambda size: each(size, loop("a[i] = b[i] / m + #;")),
    "plain-loops": lambda size: each(size, loop("use(a[i] + #);")),
    "strided-body": lambda size: loop("a[i] = 0" + each(size, "+ b[i * 1@]") + ";"),
    "strided-loops": lambda size: each(size, loop("a[i] += b[i * m + #] * b[i * n];")),
    "searches": lambda size: each(size, loop("if (a[i] == m + #) { use(i); break; }")),
    "nests": lambda size: each(size, loop(PRODUCT)),
    "siblings": lambda size: (
        "for (int j = 0; j < m; j++) {" + each(size, loop("a[j * n + i] += b[i + #];")) + "}"
    ),
    "statements": lambda size: nest(2, "{" + each(size, "a[i1 * n + i0 + #] += b[i1 + #];") + "}"),
    "body": lambda size: loop(each(size, "a[i + #] += b[i + #] * @;")),
    "depth": lambda size: nest(size, f"a[0 {each(size, '+ i#')}] += b[i0 * n + i{size - 1}];"),
    "arrays": lambda size: (
        each(size, "unsigned *p# = rows[#];") + loop(each(size - 1, "p#[i] += p@[i];"))
    ),
    "sums": lambda size: (
        each(size, "unsigned s# = 0;")
        + loop(each(size, "s# += i % 3 ? i * @ : m;"))
        + each(size, "use(s#);")
    ),
    "branches": lambda size: loop(each(size, "if (i > m + #) a[i] += b[#];")),
    "flags": lambda size: loop(each(size, "if (b[#]) a[i] = a[i] * 3 + #;")),
    "exits": lambda size: loop(each(size, "if (a[i] * @ == b[i] + m) { use(#); return; }")),
    "chain": lambda size: nest(2, "{" + chain(size, "a[i1 * n + i0]") + "b[i0] += x; }"),
    "chain-to-exit": lambda size: loop(chain(size) + "if (x == m) { use(i); break; }"),
    "chain-to-index": lambda size: loop(chain(size, "i") + "a[i] = b[x % m];"),
    "chain-to-bound": lambda size: (
        chain(size, "m") + "for (unsigned j = 0; j < x; j++)" + loop("a[i * x + j] += b[j];")
    ),
    "carried-chain": lambda size: (
        "unsigned r = 1;" + loop(chain(size, "r") + "r = x % m;") + "use(r);"
    ),
    "edges": lambda size: nest(
        2, "{" + each(size, "if (i0 + @ * i1 != m + # && i1 > n - #) a[i1 * n + i0] += b[#];") + "}"
    ),
    "clamps": lambda size: nest(
        2,
        "{ int x = i0;"
        + each(size, "x = x + i1 < m + # ? x + i1 : m + #; x = x - n > # ? x - n : #;")
        + "a[i1 * n + i0] += b[x]; }",
    ),
    "powers": lambda size: nest(
        2, "{ long x = i1;" + each(size, "x = x * x + x * m + n;") + "a[x + i0] += b[i1]; }"
    ),
    "least-bound": lambda size: (
        "int x = n;"
        + each(size, "x = x < (int)b[#] ? x : (int)b[#];")
        + loop("for (int j = i; j < x; j++) a[j * n + i] += b[j];")
    ),
    "conditions": lambda size: nest(
        2,
        "{ _Bool c = i0 < m, d = i1 < m;"
        + each(size, "{ _Bool e = (c & (i1 != #)) | d; d = (d | (i0 > @)) & c; c = e; }")
        + "if (c) a[i1 * n + i0] += b[i0]; }",
    ),
    "cases": lambda size: loop(
        "switch (a[i]) {" + each(size, "case #: b[i] += # * m; break;") + "}"
    ),
    "selects": lambda size: (
        "unsigned x = 0;" + each(size, "x = (m >> (# % 31) & 1) && n > # ? x + @ : x;") + "use(x);"
    ),
}

print("void use(unsigned);")
print("void large(int n, int m, unsigned *a, unsigned *b, unsigned **rows) {")
print(SHAPES[sys.argv[1]](int(sys.argv[2])))
print("}")
