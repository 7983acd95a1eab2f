; Unrolling by name takes any loop that it may. Each of these has one thing that forbids it.
; RUN: %opt -passes=loopx-unroll -pass-remarks=loopx -pass-remarks-missed=loopx -disable-output %s \
; RUN:   2>&1 | FileCheck %s --implicit-check-not=unrolled

declare i1 @more()
declare i1 @more_once() noduplicate
declare i32 @setjmp(ptr) returns_twice
declare token @llvm.call.preallocated.setup(i32)

; CHECK: unrolled 4 times
define void @plain() {
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK: a coroutine that is not yet split
define void @coroutine() presplitcoroutine {
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK: the function calls setjmp
define void @jumps_back(ptr %buffer) {
  call i32 @setjmp(ptr %buffer)
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The address would name a block of the body that is thrown away.
; CHECK: the function uses computed goto
define ptr @takes_label() {
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret ptr blockaddress(@takes_label, %done)
}

; CHECK: its control flow is irregular
define void @not_to_be_copied() {
  br label %loop
loop:
  %again = call i1 @more_once()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; No phi may join the copies of a token.
; CHECK: it has a call that cannot be copied
define void @makes_token() {
  br label %loop
loop:
  %token = call token @llvm.call.preallocated.setup(i32 0)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK: its control flow is irregular
define void @irreducible_inside() {
  br label %loop
loop:
  %side = call i1 @more()
  br i1 %side, label %left, label %right
left:
  %across = call i1 @more()
  br i1 %across, label %right, label %latch
right:
  br label %left
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}
