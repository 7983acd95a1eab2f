; A step that may free leaves the keys unread on entry, so the calls keep their own tests.
; RUN: %opt -passes=loopx-enumerator -S %s | FileCheck %s

@method = global ptr @step

declare void @release() memory(inaccessiblemem: readwrite)

define internal i1 @step(ptr %self) {
  call void @release()
  ret i1 true
}

; CHECK-LABEL: @drain(
; CHECK: icmp eq ptr %first, @step
; CHECK: icmp eq ptr %next{{.*}}, @step
define void @drain(ptr %self, ptr %is_closed) {
entry:
  %first = load ptr, ptr %self
  %any = call i1 %first(ptr %self)
  br i1 %any, label %loop, label %exit
loop:
  %closed = load i1, ptr %is_closed
  br i1 %closed, label %exit, label %body
body:
  %next = load ptr, ptr %self
  %more = call i1 %next(ptr %self)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
