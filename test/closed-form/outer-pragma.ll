; A scan does not swallow the latch of the loop round it, which holds that loop's pragmas.
; RUN: %opt -passes=loopx-closed-form -S %s | FileCheck %s

; CHECK: @llvm.ctlz
; CHECK: llvm.loop.unroll.disable
declare i32 @exchange(i32)

define void @lengths() {
entry:
  br label %outer
outer:
  %last = phi i32 [ 0, %entry ], [ %result, %latch ]
  %word = call i32 @exchange(i32 %last)
  br label %scan
scan:
  %rest = phi i32 [ %word, %outer ], [ %half, %scan ]
  %count = phi i32 [ 0, %outer ], [ %more, %scan ]
  %half = lshr i32 %rest, 1
  %more = add i32 %count, 1
  %again = icmp ne i32 %half, 0
  br i1 %again, label %scan, label %latch
latch:
  %result = phi i32 [ %more, %scan ]
  br label %outer, !llvm.loop !0
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
