; Instructions that must not be moved, repeated or read as something simpler.
; RUN: %opt -passes=loopx-vectorize -loopx-ignore-cost -S %s | FileCheck %s

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @reads_memory() nounwind willreturn memory(read)
declare i32 @has_effects(i64)

; The others differ from this loop in one respect.
; CHECK-LABEL: @plain(
; CHECK: store <4 x i32>
define void @plain(i64 %n, ptr noalias %y, ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %a
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %x, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A volatile load runs in each trip.
; CHECK-LABEL: @volatile_load(
; CHECK-NOT: <4 x
define void @volatile_load(i64 %n, ptr noalias %y, ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = load volatile i32, ptr %a
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %x, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; So does an atomic one.
; CHECK-LABEL: @atomic_load(
; CHECK-NOT: <4 x
define void @atomic_load(i64 %n, ptr noalias %y, ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = load atomic i32, ptr %a monotonic, align 4
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %x, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A volatile fill stays a call.
; CHECK-LABEL: @volatile_fill(
; CHECK-NOT: <4 x
define void @volatile_fill(i64 %n, ptr noalias %y) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %y, i64 %i
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 4, i1 true)
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The callee may read what the loop writes.
; CHECK-LABEL: @reading_call(
; CHECK-NOT: <4 x
define void @reading_call(i64 %n, ptr noalias %y) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = call i32 @reads_memory()
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %x, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The callee may do anything.
; CHECK-LABEL: @other_call(
; CHECK-NOT: <4 x
define void @other_call(i64 %n, ptr noalias %y) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = call i32 @has_effects(i64 %i)
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %x, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The guard could not freeze an operand that is metadata.
; CHECK-LABEL: @type_test(
; CHECK-NOT: <4 x
define void @type_test(i64 %n, ptr noalias %y, ptr %object) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %valid = call i1 @llvm.type.test(ptr %object, metadata !"T")
  br i1 %valid, label %latch, label %fail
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

; This division may trap, so the guard may not run it.
; CHECK-LABEL: @fixed_point(
; CHECK-NOT: <4 x
define void @fixed_point(i64 %n, ptr noalias %y, i32 %a, i32 %b, i1 %wanted) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %wanted, label %divide, label %latch
divide:
  %q = call i32 @llvm.sdiv.fix.i32(i32 %a, i32 %b, i32 4)
  br label %latch
latch:
  %x = phi i32 [ %q, %divide ], [ 0, %loop ]
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %x, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; One case leaves the loop.
; CHECK-LABEL: @switch_out(
; CHECK-NOT: <4 x
define void @switch_out(i64 %n, ptr noalias %y, ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %q = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %q
  switch i32 %x, label %latch [ i32 3, label %fail ]
latch:
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %x, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
fail:
  call void @llvm.trap()
  unreachable
exit:
  ret void
}

; A freeze with two uses is no counter: where its operand is poison, they must agree.
; CHECK-LABEL: @frozen_counter(
; CHECK-NOT: <2 x
define void @frozen_counter(i64 %n, ptr noalias %y, i8 %first) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %narrow = trunc i64 %i to i8
  %sum = add nsw i8 %narrow, %first
  %wide = sext i8 %sum to i64
  %x = freeze i64 %wide
  %p = getelementptr i64, ptr %y, i64 %i
  store i64 %x, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %x, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Nor is one whose only user has two.
; CHECK-LABEL: @frozen_counter_plus_one(
; CHECK-NOT: <2 x
define void @frozen_counter_plus_one(i64 %n, ptr noalias %y, i8 %first) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %narrow = trunc i64 %i to i8
  %sum = add nsw i8 %narrow, %first
  %wide = sext i8 %sum to i64
  %frozen = freeze i64 %wide
  %x = add i64 %frozen, 1
  %p = getelementptr i64, ptr %y, i64 %i
  store i64 %x, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %x, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The fast path has no lifetime markers, so the variable must last throughout.
; CHECK-LABEL: @local_variable(
; CHECK-NOT: call void @llvm.lifetime
; CHECK: store <4 x i32>
; CHECK-NOT: call void @llvm.lifetime
define void @local_variable(i64 %n, ptr noalias %y, ptr noalias %a) {
entry:
  %local = alloca [4 x i32]
  call i32 @has_effects(i64 0) [ "keep"(ptr %local) ]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.lifetime.start.p0(i64 16, ptr %local)
  %slot = getelementptr i32, ptr %local, i64 %n
  store i32 7, ptr %slot
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 1, ptr %p
  call void @llvm.lifetime.end.p0(i64 16, ptr %local)
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The first element is less aligned than the others, so it cannot be loaded as they are.
; CHECK-LABEL: @window_alignment(
; CHECK: shufflevector <{{[0-9]+}} x i32> %{{.*}}, <{{[0-9]+}} x i32> %
define void @window_alignment(i64 %n, ptr noalias %y, ptr noalias %a) {
entry:
  %first = load i32, ptr %a, align 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = phi i32 [ %first, %entry ], [ %right, %loop ]
  %ahead = add nsw i64 %i, 1
  %q = getelementptr i32, ptr %a, i64 %ahead
  %right = load i32, ptr %q, align 16
  %p = getelementptr i32, ptr %y, i64 %i
  store i32 %left, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
