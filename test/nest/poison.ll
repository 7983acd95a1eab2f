; What the program promised of one value, in one place, is not claimed of others.
; RUN: %opt -passes=loopx-vectorize -S %s | FileCheck %s
; RUN: %opt -passes=loopx-fission -S %s | FileCheck %s --check-prefix=FISSION
; RUN: %opt -passes=loopx-interchange -S %s | FileCheck %s --check-prefix=SWAP
; RUN: %opt -passes=loopx -loopx-ignore-cost -S %s | FileCheck %s --check-prefix=REROLL
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Lanes that are left out may hold poison, and only those that run need be aligned.
; CHECK-LABEL: @masked(
; CHECK: freeze <8 x i
; CHECK: @llvm.masked.load.v8i32.p0(ptr {{align 4 |%[^,]*, i32 4,}}
define void @masked(ptr noalias %a, ptr noalias %b, ptr noalias %c) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %flag = load i32, ptr %from
  %is_set = icmp ne i32 %flag, 0
  br i1 %is_set, label %then, label %latch
then:
  %aligned = getelementptr inbounds i32, ptr %b, i64 %i
  %value = load i32, ptr %aligned, align 64
  %to = getelementptr inbounds i32, ptr %c, i64 %i
  store i32 %value, ptr %to
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 64
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The code branches on whether some argument is negative.
; CHECK-LABEL: @roots(
; CHECK: [[ARGUMENT:%.*]] = freeze <4 x double>
; CHECK: fcmp olt <4 x double> [[ARGUMENT]]
define void @roots(ptr noalias %a) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds double, ptr %a, i64 %i
  %x = load double, ptr %at
  %root = call double @sqrt(double %x)
  store double %root, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 64
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The wide load also reads the gaps, which may belong to another array.
; CHECK-LABEL: @gaps(
; CHECK: load <15 x i32>, ptr %{{[^,]*}}, align 4{{$}}
define void @gaps(ptr noalias %a, ptr noalias %c) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds [2 x i32], ptr %a, i64 %i
  %value = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %c, i64 %i
  store i32 %value, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 64
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The guard loads the factor without the promises of the loop's own load, and takes the offset, which
; may be poison, into its checks.
; CHECK-LABEL: @guarded(
; CHECK-DAG: freeze i32 %offset
; CHECK-DAG: [[FACTOR:%[0-9]+]] = load i32, ptr %factor, align 1{{$}}
; CHECK-DAG: freeze i32 [[FACTOR]]
define void @guarded(ptr %a, ptr %factor, i32 %offset) #0 {
entry:
  %start = sext i32 %offset to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %by = load i32, ptr %factor, !noundef !0, !alias.scope !3
  %index = add nsw i64 %i, %start
  %at = getelementptr inbounds i32, ptr %a, i64 %index
  store i32 %by, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 64
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The guard branches on the flag, and computes with the shift, even if the loop would not.
; FISSION-LABEL: @guard_inputs(
; FISSION-DAG: freeze i1 %flag
; FISSION-DAG: freeze i64 %bits
; FISSION-DAG: [[START:%[0-9]+]] = shl {{.*}}i64 1,
; FISSION-DAG: freeze i64 [[START]]
define void @guard_inputs(ptr %a, ptr noalias %c, i1 %flag, i64 %bits) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %next_i, %latch ]
  %other = getelementptr inbounds i64, ptr %c, i64 %i
  store i64 %i, ptr %other
  br i1 %flag, label %inner, label %latch
inner:
  %j = phi i64 [ 0, %outer ], [ %next_j, %inner ]
  %start = shl i64 1, %bits
  %index = add nsw i64 %j, %start
  %at = getelementptr inbounds i64, ptr %a, i64 %index
  store i64 %i, ptr %at
  %next_j = add nuw nsw i64 %j, 1
  %more_j = icmp ult i64 %next_j, 64
  br i1 %more_j, label %inner, label %latch
latch:
  %next_i = add nuw nsw i64 %i, 1
  %more_i = icmp ult i64 %next_i, 64
  br i1 %more_i, label %outer, label %exit
exit:
  ret void
}

; The least of lanes that hold a NaN is poison.
; CHECK-LABEL: @least(
; CHECK: [[LEAST:%.*]] = call nnan float @llvm.vector.reduce.fmin
; CHECK: freeze float [[LEAST]]
define float @least(ptr %a) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %so_far = phi float [ 1.0, %entry ], [ %least, %loop ]
  %at = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %at
  %is_less = fcmp olt float %x, %so_far
  %least = select i1 %is_less, float %x, float %so_far
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 640
  br i1 %more, label %loop, label %exit
exit:
  ret float %least
}

; The join becomes a select, so the call runs where its argument was never loaded. The branch may
; likewise be reached with a condition that was never computed.
; FISSION-LABEL: @speculated(
; FISSION: = freeze
; FISSION: call float @llvm.fabs.f32(float %
define void @speculated(ptr noalias %a, ptr noalias %b, ptr noalias %c) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %other = getelementptr inbounds i64, ptr %c, i64 %i
  store i64 %i, ptr %other
  %at = getelementptr inbounds float, ptr %a, i64 %i
  %flag = load float, ptr %at
  %is_set = fcmp ogt float %flag, 0.0
  br i1 %is_set, label %then, label %latch
then:
  %from = getelementptr inbounds float, ptr %b, i64 %i
  %value = load float, ptr %from
  %size = call noundef float @llvm.fabs.f32(float noundef %value)
  br label %latch
latch:
  %result = phi float [ %size, %then ], [ 1.0, %loop ]
  store float %result, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 64
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; In another order a partial sum may overflow.
; SWAP-LABEL: @total(
; SWAP: [[TERM:%[0-9]+]] = load i32, {{.*}}!alias.scope
; SWAP-NEXT: add i32 {{.*}}[[TERM]]
define i32 @total(ptr %a) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %next_i, %latch ]
  %before = phi i32 [ 0, %entry ], [ %sum, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %next_j, %inner ]
  %so_far = phi i32 [ %before, %outer ], [ %sum, %inner ]
  %at = getelementptr inbounds [64 x i32], ptr %a, i64 %j, i64 %i
  %term = load i32, ptr %at
  %sum = add nsw i32 %so_far, %term
  %next_j = add nuw nsw i64 %j, 1
  %more_j = icmp ult i64 %next_j, 64
  br i1 %more_j, label %inner, label %latch
latch:
  %next_i = add nuw nsw i64 %i, 1
  %more_i = icmp ult i64 %next_i, 64
  br i1 %more_i, label %outer, label %exit
exit:
  ret i32 %sum
}

; Only the first of the two statements is aligned, and known not to wrap.
; REROLL-LABEL: @pairs(
; REROLL: load <8 x i32>, ptr %{{[^,]*}}, align 1,
; REROLL-NEXT: add <8 x i32>
define void @pairs(ptr noalias %a, ptr noalias %c) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from0 = getelementptr inbounds [2 x i32], ptr %a, i64 %i, i64 0
  %to0 = getelementptr inbounds [2 x i32], ptr %c, i64 %i, i64 0
  %x0 = load i32, ptr %from0, align 8
  %y0 = add nsw i32 %x0, 9
  store i32 %y0, ptr %to0, align 8
  %from1 = getelementptr inbounds [2 x i32], ptr %a, i64 %i, i64 1
  %to1 = getelementptr inbounds [2 x i32], ptr %c, i64 %i, i64 1
  %x1 = load i32, ptr %from1, align 4
  %y1 = add i32 %x1, 9
  store i32 %y1, ptr %to1, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 640
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Only the first of the two may use a reciprocal.
; REROLL-LABEL: @unlike_pairs(
; REROLL: {{fdiv <[0-9]+ x float>}}
define void @unlike_pairs(ptr noalias %a, float %by) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at0 = getelementptr inbounds [2 x float], ptr %a, i64 %i, i64 0
  %x0 = load float, ptr %at0
  %y0 = fdiv arcp float %x0, %by
  store float %y0, ptr %at0
  %at1 = getelementptr inbounds [2 x float], ptr %a, i64 %i, i64 1
  %x1 = load float, ptr %at1
  %y1 = fdiv float %x1, %by
  store float %y1, ptr %at1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 640
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare double @sqrt(double) nounwind willreturn memory(write)
attributes #0 = { "target-cpu"="x86-64-v3" }
!0 = !{}
!1 = distinct !{!1}
!2 = distinct !{!2, !1}
!3 = !{!2}
