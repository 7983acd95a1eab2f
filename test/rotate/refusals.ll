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

; The body would need the slot through a phi, which a lifetime marker cannot take.
; CHECK: it allocates stack before its test
define void @slot_before_the_test(i32 %size) {
entry:
  br label %head
head:
  %slot = alloca i8, i32 %size
  call void @llvm.lifetime.start.p0(i64 -1, ptr %slot)
  %more = call i1 @more()
  br i1 %more, label %latch, label %exit
latch:
  call void @llvm.lifetime.end.p0(i64 -1, ptr %slot)
  br label %head
exit:
  ret void
}

declare i1 @more()
