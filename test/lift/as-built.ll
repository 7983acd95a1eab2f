; Where a value may be poison, all that look at it must see the same, and the guard must not load
; early. LLVM's clean-up would hide either fault, so this reads the code as it was built.
; RUN: %opt -passes=loopx-vectorize -loopx-ignore-cost -print-before=sroa -disable-output %s 2>&1 \
; RUN:   | FileCheck %s

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Both stores must get one value, even if the sum is poison.
; CHECK-LABEL: define
; CHECK: freeze <4 x i32>
; CHECK-NOT: freeze <4 x i32>
define void @frozen_once(i64 %n, ptr noalias %y, ptr noalias %a, ptr noalias %z) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %q
  %sum = add nsw i32 %v, 1
  %x = freeze i32 %sum
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %x, ptr %p
  %r = getelementptr i32, ptr %z, i64 %i
  store i32 %x, ptr %r
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The same for a value that the loop does not change.
; CHECK-LABEL: define
; CHECK: {{^}}fast:
; CHECK-NOT: freeze i32
define void @frozen_before(i64 %n, ptr noalias %y, i32 %v) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = freeze i32 %v
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %x, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The shift is poison where the test before it fails.
; CHECK-LABEL: define
; CHECK: [[SET:%.*]] = icmp ugt i32
; CHECK-NEXT: [[FROZEN:%.*]] = freeze i1 [[SET]]
; CHECK-NEXT: [[BOTH:%.*]] = and i1 %{{.*}}, [[FROZEN]]
; CHECK-NEXT: [[PASSES:%.*]] = freeze i1 [[BOTH]]
; CHECK-NEXT: br i1 [[PASSES]]
define void @poison_condition(i64 %n, ptr noalias %y, i32 %k, i32 %bits) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %small = icmp ult i32 %k, 32
  br i1 %small, label %shift, label %fail
shift:
  %rest = lshr i32 %bits, %k
  %set = icmp ugt i32 %rest, 9
  br i1 %set, label %latch, label %fail
latch:
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 1, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
fail:
  call void @llvm.trap()
  unreachable
exit:
  ret void
}

; The guard may load `w` only once it has tested m, though the first use of that value comes earlier.
; CHECK-LABEL: define
; CHECK-NOT: load
; CHECK: br i1
; CHECK: load i32
define void @frozen_load(i64 %n, ptr noalias %y, ptr noalias %w, i64 %m, i1 %wanted) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i32, ptr %y, i64 %i
  br i1 %wanted, label %first, label %between
first:
  %early = load i32, ptr %w
  %x = freeze i32 %early
  store i32 %x, ptr %p
  br label %between
between:
  %below = icmp slt i64 %i, %m
  br i1 %below, label %second, label %latch
second:
  %late = load i32, ptr %w
  store i32 %late, ptr %p
  br label %latch
latch:
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Nor may it load a subscript from a path that it has ruled out.
; CHECK-LABEL: define
; CHECK: %index = load i16
; CHECK-NOT: load i16
define void @ruled_out(i64 %n, ptr noalias %y, ptr noalias %table, i1 %failed)
    personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %kept, %latch ]
  br i1 %failed, label %fail, label %latch
fail:
  %index = load i16, ptr %table
  %q = getelementptr i32, ptr %table, i16 %index
  %other = load i32, ptr %q
  invoke void @throw() to label %never unwind label %caught
never:
  unreachable
caught:
  %exception = landingpad { ptr, i32 } catch ptr null
  br label %latch
latch:
  %kept = phi i32 [ %k, %loop ], [ %other, %caught ]
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %kept, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A limit outside its range is poison, which is harmless if the loop never looks at it. Frozen, it
; may be any number, so the guard checks the range on which its other tests rely.
; CHECK-LABEL: define
; CHECK: [[LIMIT:%.*]] = freeze i64 %limit
; CHECK-NEXT: icmp sge i64 [[LIMIT]], 1
; CHECK: icmp sle i64 [[LIMIT]], 99
; CHECK: br i1
; CHECK: load i32
define void @poison_range(i64 %n, ptr noalias %y, ptr noalias %w, ptr %where, i64 %wanted) {
entry:
  %limit = load i64, ptr %where, !range !{i64 1, i64 100}
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %early = icmp slt i64 %i, %wanted
  %below = icmp slt i64 %i, %limit
  %both = select i1 %early, i1 %below, i1 false
  br i1 %both, label %copy, label %latch
copy:
  %x = load i32, ptr %w
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %x, ptr %p
  br label %latch
latch:
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @throw() noreturn memory(none)
declare i32 @__gxx_personality_v0(...)
