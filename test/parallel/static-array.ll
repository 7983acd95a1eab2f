; LLVM has found that the array's address never escapes, and goes on believing it. So the threads'
; function works out an address inside it for itself, and is not given one.
; RUN: %opt -passes=loopx-parallel -S %s | FileCheck %s
; CHECK: define {{.*}}@fill(
; CHECK: define internal {{.*}}.chunk(
; CHECK: getelementptr {{.*}}@grid
target triple = "x86_64-unknown-linux-gnu"

@grid = internal global [1000000 x i32] zeroinitializer

define void @fill(ptr noalias %to, i64 %first, i64 %n) {
entry:
  %row = getelementptr inbounds i32, ptr @grid, i64 %first
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %to, i64 %i
  %key = load i32, ptr %at
  %index = zext i32 %key to i64
  %entry.of.row = getelementptr inbounds i32, ptr %row, i64 %index
  %item = load i32, ptr %entry.of.row
  store i32 %item, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
