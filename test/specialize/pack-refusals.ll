; What C cannot write: statements that are not packed, or not from one carried vector.
; RUN: %opt -passes='loopx-specialize<budget=0>' -S %s \
; RUN:   | FileCheck %s --implicit-check-not='store <' --implicit-check-not='phi <{{.*}} %entry'
target triple = "x86_64-linux-gnu"

declare void @may_spin() memory(none) nounwind

; A call between the stores may not return.
define void @spins(ptr %to, ptr %in, ptr %other, i1 %flag) #0 {
entry:
  %t1 = getelementptr float, ptr %to, i64 1
  %t2 = getelementptr float, ptr %to, i64 2
  %f1 = getelementptr float, ptr %in, i64 1
  %f2 = getelementptr float, ptr %in, i64 2
  br label %loop
loop:
  %x0 = load float, ptr %in
  %y0 = fneg float %x0
  store float %y0, ptr %to
  call void @may_spin()
  %x1 = load float, ptr %f1
  %y1 = fneg float %x1
  store float %y1, ptr %t1
  %x2 = load float, ptr %f2
  %y2 = fneg float %x2
  store float %y2, ptr %t2
  br i1 %flag, label %exit, label %loop
exit:
  ret void
}

; Only one lane may be reassociated.
define void @flags_differ(ptr %to, ptr %in, ptr %other, i1 %flag) #0 {
entry:
  %t1 = getelementptr float, ptr %to, i64 1
  %t2 = getelementptr float, ptr %to, i64 2
  %f1 = getelementptr float, ptr %in, i64 1
  %f2 = getelementptr float, ptr %in, i64 2
  br label %loop
loop:
  %x0 = load float, ptr %in
  %y0 = fadd reassoc float %x0, 1.0
  store float %y0, ptr %to
  %x1 = load float, ptr %f1
  %y1 = fadd float %x1, 1.0
  store float %y1, ptr %t1
  %x2 = load float, ptr %f2
  %y2 = fadd float %x2, 1.0
  store float %y2, ptr %t2
  br i1 %flag, label %exit, label %loop
exit:
  ret void
}

; A freeze is not made a second time.
define void @frozen(ptr %to, ptr %in, ptr %other, i1 %flag) #0 {
entry:
  %t1 = getelementptr float, ptr %to, i64 1
  %t2 = getelementptr float, ptr %to, i64 2
  %f1 = getelementptr float, ptr %in, i64 1
  %f2 = getelementptr float, ptr %in, i64 2
  br label %loop
loop:
  %x0 = load float, ptr %in
  %y0 = freeze float %x0
  store float %y0, ptr %to
  %x1 = load float, ptr %f1
  %y1 = freeze float %x1
  store float %y1, ptr %t1
  %x2 = load float, ptr %f2
  %y2 = freeze float %x2
  store float %y2, ptr %t2
  br i1 %flag, label %exit, label %loop
exit:
  ret void
}

; An address is loaded between the stores.
define void @late_address(ptr %to, ptr %in, ptr %other, i1 %flag) #0 {
entry:
  %t1 = getelementptr float, ptr %to, i64 1
  %t2 = getelementptr float, ptr %to, i64 2
  %f1 = getelementptr float, ptr %in, i64 1
  %f2 = getelementptr float, ptr %in, i64 2
  br label %loop
loop:
  %x0 = load float, ptr %in
  store float %x0, ptr %to
  %any = load i64, ptr %other
  %zero = sub i64 %any, %any
  %late = getelementptr float, ptr %f1, i64 %zero
  %x1 = load float, ptr %late
  store float %x1, ptr %t1
  %x2 = load float, ptr %f2
  store float %x2, ptr %t2
  br i1 %flag, label %exit, label %loop
exit:
  ret void
}

; The phis take the stored values in another order.
; CHECK-LABEL: @rotated(
; CHECK: store <3 x float>
define void @rotated(ptr %to, ptr %in, ptr %other, i1 %flag) #0 {
entry:
  %t1 = getelementptr float, ptr %to, i64 1
  %t2 = getelementptr float, ptr %to, i64 2
  %f1 = getelementptr float, ptr %in, i64 1
  %f2 = getelementptr float, ptr %in, i64 2
  br label %loop
loop:
  %s0 = phi float [ 0.0, %entry ], [ %y1, %loop ]
  %s1 = phi float [ 0.0, %entry ], [ %y2, %loop ]
  %s2 = phi float [ 0.0, %entry ], [ %y0, %loop ]
  %x0 = load float, ptr %in
  %y0 = fadd float %x0, %s0
  store float %y0, ptr %to
  %x1 = load float, ptr %f1
  %y1 = fadd float %x1, %s1
  store float %y1, ptr %t1
  %x2 = load float, ptr %f2
  %y2 = fadd float %x2, %s2
  store float %y2, ptr %t2
  br i1 %flag, label %exit, label %loop
exit:
  ret void
}

; The stores are not in the latch.
; CHECK-LABEL: @before_latch(
; CHECK: store <3 x float>
define void @before_latch(ptr %to, ptr %in, ptr %other, i1 %flag) #0 {
entry:
  %t1 = getelementptr float, ptr %to, i64 1
  %t2 = getelementptr float, ptr %to, i64 2
  %f1 = getelementptr float, ptr %in, i64 1
  %f2 = getelementptr float, ptr %in, i64 2
  br label %loop
loop:
  %s0 = phi float [ 0.0, %entry ], [ %y0, %latch ]
  %s1 = phi float [ 0.0, %entry ], [ %y1, %latch ]
  %s2 = phi float [ 0.0, %entry ], [ %y2, %latch ]
  %x0 = load float, ptr %in
  %y0 = fadd float %x0, %s0
  store float %y0, ptr %to
  %x1 = load float, ptr %f1
  %y1 = fadd float %x1, %s1
  store float %y1, ptr %t1
  %x2 = load float, ptr %f2
  %y2 = fadd float %x2, %s2
  store float %y2, ptr %t2
  br i1 %flag, label %exit, label %latch
latch:
  br i1 %flag, label %exit, label %loop
exit:
  ret void
}

attributes #0 = { "target-features"="+sse2" }
