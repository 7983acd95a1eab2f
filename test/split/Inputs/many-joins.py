#!/usr/bin/env python3
"""Prints a loop whose index passes through a chain of phis with many edges each."""

print("unsigned joins(unsigned *a, int n, unsigned size, unsigned at) {")
print("  for (int i = 0; i < n; i++) {")
print("    a[(at + 1) % size] = a[i % size];")
for link in range(7):
    cases = " ".join(f"case {case * case * 37 + link}:" for case in range(60))
    print(f"    switch (a[i + {link}]) {{ {cases} break; default: at = a[{link}]; a[i] = 0; }}")
print("  }\n  return at;\n}")
