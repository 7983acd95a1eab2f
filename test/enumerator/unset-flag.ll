; A place with no value yet may seem to hold the constant, so a store that some trips skip must stay.
; RUN: %opt -passes=loopx-enumerator -print-before=simplifycfg -disable-output %s 2>&1 | FileCheck %s

@method = global ptr @step

define internal i1 @step(ptr %self) {
  %left = load i32, ptr %self
  %fewer = sub i32 %left, 1
  store i32 %fewer, ptr %self
  %more = icmp ne i32 %fewer, 0
  ret i1 %more
}

declare void @note(i32) memory(none)

; CHECK-LABEL: define
; CHECK: call void @note(i32 7)
; CHECK-NOT: IR Dump
; CHECK: store i32 7
define void @find(ptr %next, ptr noalias %self, ptr noalias %code) {
entry:
  br label %loop
loop:
  %copy = load i32, ptr %code
  call void @note(i32 %copy)
  %left = load i32, ptr %self
  %is_found = icmp eq i32 %left, 3
  br i1 %is_found, label %found, label %latch
found:
  store i32 7, ptr %code
  br label %latch
latch:
  %more = call i1 %next(ptr %self)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
