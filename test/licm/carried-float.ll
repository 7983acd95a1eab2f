; float last = *scale;
; for (i = 0; i != *n; i++) { x[i] = last; last = *scale; }
; The bound is hoisted. The phi copies a steady load, but floats cannot be compared as integers are,
; so it stays a phi.
; RUN: %opt -passes=loopx-licm -pass-remarks=loopx -disable-output %s 2>&1 | FileCheck %s
; CHECK: 2 under a guard
define void @fill(ptr %x, ptr %scale, ptr %n) {
entry:
  %first = load float, ptr %scale
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %last = phi float [ %first, %entry ], [ %again, %loop ]
  %at = getelementptr float, ptr %x, i64 %i
  store float %last, ptr %at
  %again = load float, ptr %scale
  %next = add i64 %i, 1
  %bound = load i64, ptr %n
  %more = icmp ne i64 %next, %bound
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
