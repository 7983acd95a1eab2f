; Running values that several accumulators would compute wrongly.
; RUN: %opt -passes=loopx-accumulate -pass-remarks=loopx -S %s 2>%t | FileCheck %s
; RUN: count 1 < %t

; A partial result may be infinite where the whole is not.
; CHECK-LABEL: @flagged_phi(
; CHECK-NOT: ninf
; CHECK: ret float
define float @flagged_phi(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %later, %loop ]
  %sum = phi ninf float [ 0.0, %entry ], [ %next, %loop ]
  %x = load volatile float, ptr %a
  %next = fadd reassoc ninf float %sum, %x
  %later = add i64 %i, 1
  %done = icmp eq i64 %later, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %next
}

; The wide sum leaves the loop, and its high bits depend on the order.
define i32 @leaves_wide(ptr %a) {
entry:
  br label %loop
loop:
  %sum = phi i8 [ 1, %entry ], [ %next, %loop ]
  %x = load volatile i32, ptr %a
  %done = icmp eq i32 %x, 0
  %wide = zext i8 %sum to i32
  %total = add i32 %wide, %x
  %next = trunc i32 %total to i8
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
}

; The high bits are lost in each trip.
define i32 @narrowed(ptr %a) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 1, %entry ], [ %next, %loop ]
  %x = load volatile i32, ptr %a
  %done = icmp eq i32 %x, 0
  %low = trunc i32 %sum to i8
  %wide = zext i8 %low to i32
  %next = add i32 %wide, %x
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

; A minimum does not commute with a truncation.
define i8 @wide_minimum(ptr %a) {
entry:
  br label %loop
loop:
  %sum = phi i8 [ 1, %entry ], [ %next, %loop ]
  %x = load volatile i32, ptr %a
  %done = icmp eq i32 %x, 0
  %wide = zext i8 %sum to i32
  %least = call i32 @llvm.smin.i32(i32 %wide, i32 %x)
  %next = trunc i32 %least to i8
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %next
}

; Two operations.
define i32 @mixed(ptr %a) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 1, %entry ], [ %next, %loop ]
  %x = load volatile i32, ptr %a
  %done = icmp eq i32 %x, 0
  %total = add i32 %sum, %x
  %next = mul i32 %total, 3
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

; One arm starts afresh.
define i32 @restarts(ptr %a) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 1, %entry ], [ %next, %loop ]
  %x = load volatile i32, ptr %a
  %done = icmp eq i32 %x, 0
  %total = add i32 %sum, %x
  %fresh = add i32 %x, 1
  %small = icmp ult i32 %x, 9
  %next = select i1 %small, i32 %total, i32 %fresh
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

; The value chooses its own update.
define i1 @chooses(ptr %a) {
entry:
  br label %loop
loop:
  %sum = phi i1 [ 1, %entry ], [ %next, %loop ]
  %x = load volatile i32, ptr %a
  %done = icmp eq i32 %x, 0
  %bit = trunc i32 %x to i1
  %flipped = xor i1 %sum, %bit
  %next = select i1 %sum, i1 %flipped, i1 %sum
  br i1 %done, label %exit, label %loop
exit:
  ret i1 %next
}

declare i32 @llvm.smin.i32(i32, i32)
