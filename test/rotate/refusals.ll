; RUN: %opt -passes='loop(loopx-rotate)' -pass-remarks-missed=loopx -disable-output %s 2>&1 \
; RUN:   | FileCheck %s

; CHECK: a loop comes before its test
; CHECK-NOT: a loop comes before its test
define void @loop_before_the_test() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %again = call i1 @more()
  br i1 %again, label %inner, label %test
test:
  %more = call i1 @more()
  br i1 %more, label %latch, label %exit
latch:
  br label %outer
exit:
  ret void
}

declare i1 @more()
