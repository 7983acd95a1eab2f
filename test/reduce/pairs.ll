; A pair that is carried as a vector becomes two scalars, if the loop names each field that it uses.
; RUN: %opt -passes=loopx-vectorize -S %s | FileCheck %s

declare float @next_value()
declare i32 @personality(...)

; The pair is put together again after the landing pad, wherever its phi stands.
; CHECK-LABEL: @used_in_handler(
; CHECK-NOT: phi <2 x float>
; CHECK: landingpad
; CHECK: insertelement
define <2 x float> @used_in_handler(<2 x float> %start, ptr %count) personality ptr @personality {
entry:
  br label %loop
loop:
  %pair = phi <2 x float> [ %start, %entry ], [ %next, %latch ]
  %i = phi i32 [ 0, %entry ], [ %later, %latch ]
  %x = invoke float @next_value() to label %latch unwind label %handler
latch:
  %next = insertelement <2 x float> %pair, float %x, i32 0
  %later = add i32 %i, 1
  br label %loop
handler:
  %last = phi <2 x float> [ %pair, %loop ]
  %trips = phi i32 [ %i, %loop ]
  %caught = landingpad { ptr, i32 } cleanup
  store i32 %trips, ptr %count
  ret <2 x float> %last
}

; CHECK-LABEL: @unknown_field(
; CHECK: phi <2 x float> [ %start
define <2 x float> @unknown_field(<2 x float> %start, i32 %field) {
entry:
  br label %loop
loop:
  %pair = phi <2 x float> [ %start, %entry ], [ %next, %loop ]
  %x = call float @next_value()
  %next = insertelement <2 x float> %pair, float %x, i32 %field
  %done = fcmp oeq float %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret <2 x float> %next
}

; CHECK-LABEL: @mask_for_each_field(
; CHECK: phi <2 x float> [ %start
define <2 x float> @mask_for_each_field(<2 x float> %start, <2 x i1> %mask) {
entry:
  br label %loop
loop:
  %pair = phi <2 x float> [ %start, %entry ], [ %next, %loop ]
  %x = call float @next_value()
  %changed = insertelement <2 x float> %pair, float %x, i32 0
  %next = select <2 x i1> %mask, <2 x float> %changed, <2 x float> %pair
  %done = fcmp oeq float %x, 0.0
  br i1 %done, label %exit, label %loop
exit:
  ret <2 x float> %next
}
