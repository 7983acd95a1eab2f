#!/usr/bin/env python3
"""Prints a function with many chains of additions that all start from one large expression."""
LEAVES, CHAINS, LINKS = 4000, 500, 6

print("declare void @use(i32)")
print("define void @chains(i32 %word, i32 %seed) {")
for leaf in range(LEAVES):
    print(f"  %tree{LEAVES + leaf} = mul i32 %seed, {leaf + 3}")
for node in range(LEAVES - 1, 0, -1):
    print(f"  %tree{node} = xor i32 %tree{2 * node}, %tree{2 * node + 1}")
for link in range(LINKS):
    print(f"  %bits{link} = and i32 %word, {3 << link}")
for chain in range(CHAINS):
    print(f"  %sum{chain}.0 = add i32 %tree1, {chain}")
    for link in range(LINKS):
        print(f"  %sum{chain}.{link + 1} = add i32 %sum{chain}.{link}, %bits{link}")
    print(f"  call void @use(i32 %sum{chain}.{LINKS})")
print("  ret void\n}")
