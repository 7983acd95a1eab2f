; Lanes compute in another order, and on elements that the loop passes over.
; RUN: %opt -passes='loopx-vectorize<lanes=4>' -S %s | FileCheck %s
target triple = "x86_64-linux-gnu"
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

; A lane's product may overflow where a zero keeps the whole small.
; CHECK-LABEL: @product(
; CHECK: mul <4 x i32>
define i32 @product(ptr noalias %a, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %later, %loop ]
  %state = phi i32 [ 1, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %next = mul nsw i32 %state, %x
  %later = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %later, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

; One term stands for both arms. Positions have 32 bits.
; CHECK-LABEL: @two_arms(
; CHECK: 214748364{{[78]}}
; CHECK: vector.reduce
; CHECK-NOT: mul nsw i32
define i32 @two_arms(ptr noalias %a, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %later, %loop ]
  %state = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %at = trunc i64 %i to i32
  %wraps = mul i32 %at, %at
  %exact = mul nsw i32 %at, %at
  %small = icmp ult i32 %x, 9
  %large = icmp sgt i32 %x, 100000
  %kept = select i1 %small, i32 %exact, i32 %state
  %next = select i1 %large, i32 %wraps, i32 %kept
  %later = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %later, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

; The test for doubt is a branch that the loop does not have.
; CHECK-LABEL: @least(
; CHECK: freeze {{i1 |i4 |<4 x}}
define i64 @least(ptr noalias %a, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %later, %loop ]
  %state = phi float [ 1.0, %entry ], [ %next, %loop ]
  %place = phi i64 [ 0, %entry ], [ %next_place, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  %less = fcmp ult float %x, %state
  %next_place = select i1 %less, i64 %i, i64 %place
  %next = select i1 %less, float %x, float %state
  %later = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %later, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next_place
}

; Each doubt is frozen where it arises, so that starting again and repeating the loop go together.
; CHECK-LABEL: @two_doubts(
; CHECK-COUNT-2: freeze {{i1 |i4 |<4 x i1>}}
define float @two_doubts(ptr noalias %a, ptr noalias %b, ptr %out) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %later, %loop ]
  %state = phi float [ 1.0, %entry ], [ %next, %loop ]
  %high = phi float [ 1.0, %entry ], [ %higher, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  %less = fcmp olt float %x, %state
  %next = select i1 %less, float %x, float %state
  %q = getelementptr float, ptr %b, i64 %i
  %y = load float, ptr %q
  %greater = fcmp ogt float %y, %high
  %higher = select i1 %greater, float %y, float %high
  %later = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %later, 1024
  br i1 %more, label %loop, label %exit
exit:
  store float %higher, ptr %out
  ret float %next
}

; The least of lanes that all hold NaN is unspecified, so a NaN to start with is kept apart.
; CHECK-LABEL: @from_nan(
; CHECK: fcmp {{uno|ord}} float
define float @from_nan(ptr noalias %a, i64 %n, float %start) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %later, %loop ]
  %state = phi float [ %start, %entry ], [ %next, %loop ]
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  %less = fcmp olt float %x, %state
  %next = select i1 %less, float %x, float %state
  %later = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %later, %n
  br i1 %more, label %loop, label %exit
exit:
  ret float %next
}

; A lane that is left out may be poison, and must not spoil the shuffle.
; CHECK-LABEL: @append(
; CHECK: freeze <4 x
; CHECK-NOT: load
; CHECK: [[SHIFTED:%.*]] = shl {{.*}}<4 x i32>
; CHECK: freeze <4 x i32> [[SHIFTED]]
define i64 @append(ptr noalias %a, i64 %n, ptr noalias %out) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %later, %latch ]
  %state = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %small = icmp ult i32 %x, 32
  br i1 %small, label %keep, label %latch
keep:
  %bit = shl i32 1, %x
  %q = getelementptr i32, ptr %out, i64 %state
  store i32 %bit, ptr %q
  %count = add i64 %state, 1
  br label %latch
latch:
  %next = phi i64 [ %count, %keep ], [ %state, %loop ]
  %later = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %later, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}

; What is stored and what is kept are one choice of the freeze, so it is not made again at the end.
; CHECK-LABEL: @frozen(
; CHECK: vector.reduce
; CHECK-NOT: freeze
; CHECK: extractelement
define i32 @frozen(ptr noalias %a, i64 %n, ptr noalias %out) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %later, %loop ]
  %state = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %at = trunc i64 %i to i32
  %shifted = shl i32 1, %at
  %bit = freeze i32 %shifted
  %q = getelementptr i32, ptr %out, i64 %i
  store i32 %bit, ptr %q
  %small = icmp ult i32 %x, 9
  %next = select i1 %small, i32 %bit, i32 %state
  %later = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %later, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

attributes #0 = { "target-features"="+sse2,+ssse3" }
