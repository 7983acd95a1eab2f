// RUN: %same-results --passes=loopx-rotate %s %t | FileCheck %s
// RUN: %same-results '--passes=loop(loopx-rotate,indvars),verify<loops>,verify<domtree>' %s %t \
// RUN:   | FileCheck %s
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-rotate -S | FileCheck %s --check-prefix=IR
#include "sweep.h"

// IR-LABEL: @unknown_length(
// IR: icmp slt i32 0,
// IR: store
// IR: icmp slt
// IR-NEXT: br i1 {{.*}}!llvm.loop
KERNEL void unknown_length(int *a, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} moved the test to the bottom, with a copy on entry
  for (int i = 0; i < n; i++)
    a[i] = i;
}

// IR-LABEL: @known_positive(
// IR: icmp
// IR-NOT: icmp
// IR: store
KERNEL void known_positive(int *a, int n) {
  if (n > 3)
    // CHECK: :[[@LINE+1]]:{{.*}} the first trip is certain
    for (int i = 1; i < n; i++)
      a[i] += a[i - 1];
}

// The test has effects and several blocks; values swap, and leave from the test.
KERNEL unsigned drain(const int *p, int n, int *tests) {
  unsigned x = 1, y = 2, item;
  // CHECK: :[[@LINE+1]]:{{.*}} with a copy on entry
  while (item = *p++, ++*tests, n-- > 0 && item != 21) {
    unsigned t = x;
    x = y, y = t + item;
  }
  return x * 3 + y * 5 + item + n;
}

// The inner test leaves both loops.
KERNEL int nested(const int *a, int n) {
  int sum = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} the first trip is certain
  for (int i = 0; i < 4; i++)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} with a copy on entry
    for (int j = i;; j++) {
      if (j >= n)
        goto done;
      if (a[j] % 4 == i)
        break;
      sum += a[j];
    }
  sum = -sum;
done:
  return sum;
}

// CHECK-NOT: remark
KERNEL int at_the_bottom(unsigned x) {
  int digits = 0;
  do
    digits++;
  while (x /= 10);
  return digits;
}

DRIVER int main(void) {
  RANGE (n, -1, 12) {
    int a[14] = {0}, tests = 0;
    unknown_length(a, n), known_positive(a, n);
    note(drain(a, n, &tests)), note(tests), note(nested(a, n)), note(at_the_bottom(n));
  }
  report("rotated");
}
