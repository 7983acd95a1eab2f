; A scan computes what the loop may never reach, so nothing in it may be poison or undefined.
; RUN: %opt -passes=loopx-search -S %s | FileCheck %s
target triple = "x86_64-linux-gnu"
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

@table = global [1000 x i32] zeroinitializer
@key = global i32 0

; CHECK-LABEL: @flags(
; CHECK: load i32, ptr @key, align 4, !noundef
; CHECK: [[KEY:%.*]] = load i32, ptr @key, align 4{{$}}
; CHECK: freeze i32 [[KEY]]
; CHECK: [[ELEMENTS:%.*]] = load <4 x i32>
; CHECK: [[FROZEN:%.*]] = freeze <4 x i32> [[ELEMENTS]]
; CHECK: mul <4 x i32> [[FROZEN]], [[FROZEN]]
define i64 @flags() #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i32, ptr @table, i64 %i
  %v = load i32, ptr %p
  %square = mul nsw i32 %v, %v
  %key = load i32, ptr @key, !noundef !{}
  %found = icmp eq i32 %square, %key
  br i1 %found, label %event, label %latch
event:
  store i32 %v, ptr @key
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 1000
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %i
}

; Only the second load of the element may see the store, which still limits the scan.
; CHECK-LABEL: @two_types(
; CHECK: @llvm.smax.i64
define void @two_types(ptr %a, ptr %to) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  %u = load i32, ptr %p, !tbaa !3
  %q = getelementptr i32, ptr %to, i64 %i
  store i32 %u, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !4
  %next = add i64 %i, 1
  %found = icmp eq i32 %v, 0
  br i1 %found, label %exit, label %loop
exit:
  ret void
}

attributes #0 = { "target-features"="+sse2" }

!0 = !{!"root"}
!1 = !{!"one", !0, i64 0}
!2 = !{!"other", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
