; The loop may leave before it tests the flag, which may then be poison.
; RUN: %opt -passes=loopx-unswitch -S %s | FileCheck %s
; CHECK: [[FLAG:%.*]] = freeze i1 %flag
; CHECK-NEXT: br i1 [[FLAG]]
define void @late_test(i1 %flag) {
entry:
  br label %loop
loop:
  %more = call i1 @more()
  br i1 %more, label %body, label %exit
body:
  br i1 %flag, label %work, label %latch
work:
  call void @work()
  br label %latch
latch:
  br label %loop
exit:
  ret void
}

declare i1 @more()
declare void @work()
