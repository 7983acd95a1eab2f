; Scalars that look like mere copies of one another, or like values that are never read.
; RUN: %opt -passes=loopx -loopx-disable=loopx-specialize -loopx-ignore-cost -S %s | FileCheck %s

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; `chosen` is set to 9 and then always to `kept`, so the two are not one variable.
; CHECK-LABEL: @never_replaced(
; CHECK: store <4 x i32> {{splat \(|<}}i32 7
define void @never_replaced(i64 %n, ptr noalias %y, ptr noalias %a) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %done ]
  br label %loop
loop:
  %i = phi i64 [ 0, %outer ], [ %next, %latch ]
  %kept = phi i32 [ 7, %outer ], [ %chosen, %latch ]
  %above = icmp sge i64 %i, 0
  %below = icmp slt i64 %i, %n
  %inside = and i1 %above, %below
  br i1 %inside, label %latch, label %outside
outside:
  br label %latch
latch:
  %chosen = phi i32 [ %kept, %loop ], [ 9, %outside ]
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %p = getelementptr i32, ptr %y, i64 %j
  store i32 %chosen, ptr %p
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %n
  br i1 %j.more, label %outer, label %exit
exit:
  ret void
}

; The peeled iteration reads the first value of `earlier`, which the code after it sets again.
; CHECK-LABEL: @wraps_around(
; CHECK: fadd float {{.*}}%start
; CHECK: store <4 x float>
define void @wraps_around(ptr noalias %y, ptr noalias %a, float %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %last = phi i64 [ 47, %entry ], [ %i, %loop ]
  %earlier = phi float [ %start, %entry ], [ %before, %loop ]
  %q = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %q
  %r = getelementptr float, ptr %a, i64 %last
  %before = load float, ptr %r
  %part = fadd float %x, %before
  %sum = fadd float %part, %earlier
  %p = getelementptr float, ptr %y, i64 %i
  store float %sum, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 48
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
