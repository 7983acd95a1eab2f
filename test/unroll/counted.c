// Counted loops: whole, by a factor that divides the count, and with a remainder. The 8-bit counter
// meets every start and end.
// RUN: %same-results '--passes=instcombine<no-verify-fixpoint>,loopx-unroll<factor=5>' %s %t \
// RUN:   | FileCheck %s
// RUN: %same-results '--passes=loopx-rotate,loopx-unroll<factor=5>' %s %t | grep unrolled \
// RUN:   | FileCheck %s
// RUN: %emit-ir %s | %opt -passes='sroa,loopx-rotate,loopx-unroll<factor=5>' -S -o %t.ll
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %opt -passes=loopx-unroll -pass-remarks=loopx -disable-output %t.ll 2>&1 | count 0
#include "sweep.h"

KERNEL void visit(long x) { note(x); }

// IR-LABEL: @five(
// IR-COUNT-5: call void @visit(i64 noundef {{[0-4]}})
// IR-NEXT: ret void
KERNEL void five(void) {
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled all 5 trips
  for (int i = 0; i < 5; i++)
    visit(i);
}

// Five calls and one branch, and no remainder.
// IR-LABEL: @hundred(
// IR-COUNT-5: call void @visit
// IR-NOT: call
// IR: ret void
KERNEL void hundred(void) {
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled 5 times, with the original loop for any remainder
  for (int i = 0; i < 100; i++)
    visit(i);
}

// IR-LABEL: @narrow(
// IR-COUNT-6: call void @visit
KERNEL int narrow(uint8_t i, uint8_t end) {
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled 5 times
  do
    visit(i);
  while (++i != end);
  return i;
}

// The second exit stays in each copy, and the values rotate.
KERNEL unsigned juggle(const int *a, long n, int stop) {
  unsigned x = 1, y = 2;
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled 5 times, with the original
  for (const int *p = a + n; p != a;) {
    unsigned t = x;
    x = y;
    if (*--p == stop)
      return t - x;
    y = t * 3 + *p;
  }
  return x * 7 + y;
}

// CHECK-NOT: remark
KERNEL void forbidden(int n) {
#pragma nounroll
  for (int i = 0; i < n; i++)
    visit(i);
}

DRIVER int main(void) {
  int a[40];
  five(), hundred(), forbidden(9);
  RANGE (i, 0, 255)
    RANGE (end, 0, 255)
      note(narrow(i, end));
  RANGE (i, 0, 39)
    a[i] = i;
  RANGE (n, 0, 40)
    RANGE (stop, -1, n)
      note(juggle(a, n, stop));
  report("counted");
}
