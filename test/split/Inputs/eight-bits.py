#!/usr/bin/env python3
"""Prints pairs of 8-bit loops. One of each pair is marked so that loopx leaves it alone."""

PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
SEAMS = [
    *(f"%c = icmp {p} i8 %i, %b\n  %v = select i1 %c, i8 %i, i8 77" for p in PREDICATES),
    *(f"%v = {op} i8 %i, %w" for op in ["udiv", "urem", "sdiv", "srem"]),
    "%v = and i8 %i, %b",
    "%v = ashr i8 %i, 5",
    "%v = srem i8 %i, 3",
    "%v = sdiv i8 %i, 4",
    "%v = udiv i8 %i, 5",
    "%v = call i8 @llvm.smin.i8(i8 %i, i8 %b)",
    "%v = call i8 @llvm.usub.sat.i8(i8 %i, i8 %b)",
    "%v = call i8 @llvm.abs.i8(i8 %i, i1 false)",
    "%x = sext i8 %i to i16\n  %y = zext i8 %b to i16\n  %c = icmp ult i16 %x, %y\n"
    "  %v = select i1 %c, i8 %i, i8 77",
]


def kernel(name, seam, step, mark):
    return f"""
define i32 @{name}(i8 %a, i8 %b) {{
entry:
  %shifted = add i8 %b, 1
  %traps = icmp ule i8 %shifted, 1
  %w = select i1 %traps, i8 1, i8 %b
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %i = phi i8 [ %a, %entry ], [ %i.next, %loop ]
  %h = phi i32 [ 0, %entry ], [ %h.next, %loop ]
  {seam}
  %wide = zext i8 %v to i32
  %scaled = mul i32 %h, 33
  %h.next = xor i32 %scaled, %wide
  %i.next = add i8 %i, {step}
  %k.next = add i32 %k, 1
  %more = icmp ult i32 %k.next, 20
  br i1 %more, label %loop, label %exit{mark}
exit:
  ret i32 %h.next
}}"""


pairs = [(seam, step) for seam in SEAMS for step in (1, -7)]
for number, (seam, step) in enumerate(pairs):
    print(kernel(f"changed{number}", seam, step, ""))
    print(kernel(f"plain{number}", seam, step, ", !llvm.loop !0"))
names = ", ".join(f"ptr @changed{n}, ptr @plain{n}" for n in range(len(pairs)))
print(f"@kernels = constant [{2 * len(pairs) + 1} x ptr] [{names}, ptr null]")
print('!0 = distinct !{!0, !{!"loopx.done"}}')
