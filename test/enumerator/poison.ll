; What the guard may not rely on.
; RUN: %opt -passes=loopx-enumerator -pass-remarks=loopx -print-before=simplifycfg -disable-output \
; RUN:   %s 2>&1 | FileCheck %s --implicit-check-not=remark

@method = global ptr @step

define internal i1 @step(ptr %self) {
  %started = getelementptr i8, ptr %self, i64 8
  %was = load i8, ptr %started
  store i8 1, ptr %started
  %more = icmp eq i8 %was, 0
  ret i1 %more
}

; The loop may never call the method, or branch on the flag, so either may be poison.
; CHECK: remark: {{.*}} inlined 1
; CHECK: [[MATCHES:%[0-9]+]] = icmp eq ptr %0, @step
; CHECK-NEXT: freeze i1 [[MATCHES]]
; CHECK: icmp ne i8 {{%[0-9]+}}, 1
; CHECK: freeze i1
define void @maybe_unused(ptr %next, ptr %self, i1 %skips) {
entry:
  br label %loop
loop:
  br i1 %skips, label %exit, label %body
body:
  %more = call i1 %next(ptr %self)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The first call may not return, so the object may not exist.
define void @may_halt(ptr %self) {
entry:
  br label %loop
loop:
  call void @check(ptr %self)
  %next = load ptr, ptr %self
  %more = call i1 %next(ptr %self)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Inlining would lose the bundle.
define void @bundle(ptr %next, ptr %self) {
entry:
  br label %loop
loop:
  %more = call i1 %next(ptr %self) [ "unknown"() ]
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @check(ptr) memory(none) nounwind
