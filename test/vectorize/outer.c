// The lanes are iterations of the outer loop, so each inner sum keeps its order.
// RUN: %same-results '--passes=loopx-vectorize<outer=1>' %s %t -DT=float | FileCheck %s
#include "nests.h"

NEST(contiguous) {
  // CHECK: :[[@LINE+1]]:3: vectorised the loop
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int k = 0; k < m; k++)
      sum += b[k] * a[i + k];
    c[i] = sum;
  }
}

NEST(reversed) {
  // CHECK: :[[@LINE+1]]:3: vectorised the loop
  for (int i = n - 1; i >= 0; i--)
    for (int k = 0; k < m; k++)
      c[i] = c[i] / 2 + a[k * n + i];
}

NEST(strided) {
  // CHECK: :[[@LINE+1]]:3: vectorised the loop
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int k = 0; k < m; k++)
      sum += a[i * m + k];
    c[2 * i] = sum;
  }
}

NEST(masked) {
  // CHECK: :[[@LINE+1]]:3: vectorised the loop
  for (int i = 0; i < n; i++)
    for (int k = 0; k < m; k++)
      if (a[k * n + i] > b[k])
        c[i] = c[i] / 2 + b[k];
}

NEST(triangular) {
  // CHECK: :[[@LINE+1]]:3: vectorised the loop
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int k = 0; k <= i; k++)
      sum += b[k] * a[i - k];
    c[i] = sum;
  }
}

// Each row needs all of the row before it.
// CHECK-NOT: remark
NEST(dependent_rows) {
  for (int i = 1; i < n; i++)
    for (int k = 0; k < m; k++)
      c[i * m + k] = c[i * m - 1 - k] + 1;
}
