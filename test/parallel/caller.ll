; The threads get the address of the calling thread's variable, and the caller now synchronises.
; RUN: %opt -passes='loopx-parallel<work=0>' -S %s | FileCheck %s
; CHECK: define void @fill(i64 %n) [[ATTRIBUTES:#[0-9]+]]
; CHECK: @GOMP_parallel(
; CHECK: define internal
; CHECK-NOT: @own
; CHECK: attributes [[ATTRIBUTES]] = { nounwind }
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@own = thread_local global [4096 x i64] zeroinitializer

define void @fill(i64 %n) nounwind nosync nofree memory(write) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i64, ptr @own, i64 %i
  store i64 %i, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
