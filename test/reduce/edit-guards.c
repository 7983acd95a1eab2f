// Inputs on which an edit that loosens a loop would be wrong.
// RUN: env LOOPX_OPTIONS='-loopx-ignore-cost -loopx-disable=loopx-specialize' \
// RUN:   %same-results --passes=loopx %s %t | FileCheck %s
#include "sweep.h"

// The sums stop being exact at 2^24.
// CHECK: floating-point counter
KERNEL float stalls(long n) {
  float x = 16750000;
  for (long i = 0; i < n; i++)
    x += 1;
  return x;
}

// The element before cannot be loaded again, since the loop has overwritten it,
KERNEL void in_place(int *restrict out, int *a, long rows, long n) {
  for (long row = 0; row < rows; row++) {
    int before = a[row * n];
    for (long i = 1; i < n; i++) {
      a[row * n + i - 1] = 1;
      out[row * n + i] = a[row * n + i] - before;
      before = a[row * n + i];
    }
  }
}

// or a statement ahead of the loop has.
KERNEL void cleared(int *restrict out, int *a, long rows, long n) {
  for (long row = 0; row < rows; row++) {
    int before = a[row * n];
    a[row * n] = 0;
    for (long i = 1; i < n; i++) {
      out[row * n + i] = a[row * n + i] - before;
      before = a[row * n + i];
    }
  }
}

DRIVER int main(void) {
  note(stalls(20000)), note(stalls(30000));
  int *a = ints(200), *out = ints(200);
  in_place(out, a, 2, 40);
  cleared(out + 80, a + 80, 3, 40);
  RANGE (i, 0, 199)
    note(a[i]), note(out[i]);
  report("edits");
}
