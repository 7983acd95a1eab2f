// The floating-point terms are small whole numbers, so every order gives the same result.
// RUN: %same-results '--passes=loopx-accumulate<count=3>' %s %t | FileCheck %s
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-accumulate -S | FileCheck %s --check-prefix=IR
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-accumulate -pass-remarks-missed=loopx -o %t.bc 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISSED
// RUN: %same-results %s %t | grep loopx-accumulate | FileCheck %s --check-prefix=PAYS
#include "sweep.h"

// Partial sums overflow although the running sum does not, so the flags go.
// IR-LABEL: @sum(
// IR: repeat:
// IR-COUNT-4: phi i32 [ 0,
// IR: load
// IR-NEXT: add i32
KERNEL int sum(const int *a, int n) {
  int total = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} split 1 accumulator 3 ways
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

KERNEL unsigned several(const int *a, int n, int stop) {
  unsigned product = 3, mask = ~0U, bits = 5;
  uint8_t difference = 7;
  int least = 100;
  // CHECK: :[[@LINE+1]]:{{.*}} split 5 accumulators 3 ways
  for (int i = 0; i < n; i++) {
    product *= a[i] | 1;
    if (a[i] % 64 == stop)
      break;
    if (a[i] & 2)
      difference -= a[i];
    mask &= ~(1U << (a[i] & 31)), bits ^= a[i];
    least = __builtin_elementwise_min(least, a[i]);
  }
  return product + 3 * mask + 5 * bits + 7 * difference + least;
}

KERNEL float until_zero(const float *a) {
#pragma clang fp reassociate(on)
  float total = 1;
  // PAYS: :[[@LINE+2]]:{{.*}} split 1 accumulator 2 ways
  // CHECK: :[[@LINE+1]]:{{.*}} split 1 accumulator 3 ways
  for (; *a != 0; a++)
    total += *a;
  return total;
}

// CHECK-NOT: remark
// PAYS-NOT: remark

// MISSED: another order would round{{.*}}-fassociative-math
KERNEL float ordered(const float *a, int n) {
  float total = 0;
  for (int i = 0; i < n; i++)
    total += a[i] * 0.1F;
  return total;
}

// One is stored as it runs, one changes sign, and one is a trip late.
KERNEL unsigned not_sums(const int *a, unsigned *out, int n) {
  unsigned running = 0, flipping = 0, late = 0, before = 0;
  for (int i = 0; i < n; i++) {
    out[i] = running += a[i];
    flipping = a[i] - flipping;
    before = late, late += a[i];
  }
  return running + 3 * flipping + 5 * before;
}

DRIVER int main(void) {
  int a[20];
  unsigned out[20];
  float reals[21] = {0};
  RANGE (n, 0, 19) {
    RANGE (stop, -1, n)
      note(several(a, n, stop));
    note(sum(a, n)), note(not_sums(a, out, n));
    note(until_zero(reals)), note(ordered(reals, n) * 1e6);
    a[n] = n % 2 ? n - (1 << 30) : n + (1 << 30), reals[n] = n + 1;
  }
  report("sums");
}
