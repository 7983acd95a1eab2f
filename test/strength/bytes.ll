; Every formula for division, on every pair of bytes, against the machine's own division.
;   for (i = 0; i < 256; i++) q[i] = x[i] / d, r[i] = x[i] % d;    unless that is -128 / -1
; The loops vectorise, so they use floating point unless a pragma forbids vectors.
; RUN: sed 's/VECTORS/i1 true/' %s > %t.real.ll
; RUN: sed 's/VECTORS/i1 false/' %s > %t.whole.ll
; DEFINE: %{fast} = %opt -mtriple=$(clang -dumpmachine) -S -o %t.ll
; DEFINE: %{run} = clang -w -O2 %t.ll %S/Inputs/compare-bytes.c -o %t && %t
; RUN: %{fast} -passes=loopx-strength %t.real.ll && %{run}
; RUN: FileCheck %s --check-prefixes=CHECK,REAL < %t.ll
; RUN: %{fast} -passes=loopx-strength %t.whole.ll && %{run}
; RUN: FileCheck %s --check-prefixes=CHECK,WIDE < %t.ll
; RUN: %{fast} -passes='loop(loopx-strength<word=8>)' %t.whole.ll && %{run}
; RUN: FileCheck %s --check-prefixes=CHECK,CORRECTED < %t.ll

; CHECK-LABEL: @fast_unsigned(
; REAL: fdiv double
; WIDE: udiv i16 -1,
; CORRECTED: udiv i8 -1,
; CHECK: loop:
; CHECK-NOT: {{div|rem}} i
; CHECK: ret void
define void @fast_unsigned(ptr %xs, i8 %d, ptr %qs, ptr %rs) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x.at = getelementptr i8, ptr %xs, i64 %i
  %q.at = getelementptr i8, ptr %qs, i64 %i
  %r.at = getelementptr i8, ptr %rs, i64 %i
  %x = load i8, ptr %x.at
  %q = udiv i8 %x, %d
  %r = urem i8 %x, %d
  store i8 %q, ptr %q.at
  store i8 %r, ptr %r.at
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 256
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: @fast_signed(
; CHECK: loop:
; CHECK-NOT: {{div|rem}} i
; CHECK: ret void
define void @fast_signed(ptr %xs, i8 %d, ptr %qs, ptr %rs) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x.at = getelementptr i8, ptr %xs, i64 %i
  %q.at = getelementptr i8, ptr %qs, i64 %i
  %r.at = getelementptr i8, ptr %rs, i64 %i
  %x = load i8, ptr %x.at
  %q = sdiv i8 %x, %d
  %r = srem i8 %x, %d
  store i8 %q, ptr %q.at
  store i8 %r, ptr %r.at
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 256
  br i1 %again, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.vectorize.enable", VECTORS}
