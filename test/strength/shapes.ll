; Control flow that the forms must keep clear of.
; RUN: %opt -passes=loopx -loopx-ignore-cost -S %s | FileCheck %s --check-prefix=CHAIN
; RUN: %opt -passes=loopx-strength -S %s | FileCheck %s

declare i32 @seed()
declare i32 @personality(...)

; A chain takes a value from an invoke, which cannot be widened before the phi.
; CHAIN-LABEL: @reseeded(
; CHAIN: udiv i64 -1,
define i32 @reseeded(i64 %m, i32 %n) personality ptr @personality {
entry:
  br label %loop
loop:
  %r = phi i32 [ 1, %entry ], [ %chosen, %latch ]
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %wide = zext i32 %r to i64
  %square = mul i64 %wide, %wide
  %rest = urem i64 %square, %m
  %narrow = trunc i64 %rest to i32
  %is_zero = icmp eq i32 %narrow, 0
  br i1 %is_zero, label %reseed, label %latch
reseed:
  %fresh = invoke range(i32 0, 100) i32 @seed() to label %latch unwind label %handler
latch:
  %chosen = phi i32 [ %narrow, %loop ], [ %fresh, %reseed ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
handler:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
done:
  ret i32 %chosen
}

; The division belongs to an inner loop that is not to be changed.
; CHECK-LABEL: @finished_inner(
; CHECK: udiv i32 %x, %d
define i32 @finished_inner(i32 %start, i32 %d, i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %x = phi i32 [ %start, %outer ], [ %less, %inner ]
  %less = udiv i32 %x, %d
  %stays = icmp ugt i32 %less, %i
  br i1 %stays, label %inner, label %latch, !llvm.loop !0
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %outer, label %done
done:
  ret i32 %less
}

!0 = distinct !{!0, !1}
!1 = !{!"loopx.done"}
