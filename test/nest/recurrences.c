// Nests whose iterations depend on one another.
// RUN: %same-results %s %t | FileCheck %s
#define T double
#define SIZES_N 0, 3, 8, 9, 17, 26, 43
#define SIZES_M 2, 59
#define ELEMENTS(n, m) ((n) * ((n) > (m) ? (n) : (m)) + 64)
#include "nests.h"

NEST(wavefront) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}{{skewed|wavefront}}
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      c[i * m + j] =
          (c[(i - 1) * m + j + 1] + c[i * m + j - 1] + c[i * m + j + 1] + c[(i + 1) * m + j]) / 5;
}

NEST(forward_substitution) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}{{vectorised|jammed}}
  for (int i = 0; i < n; i++) {
    T rest = b[i];
    for (int j = 0; j < i; j++)
      rest -= a[i * n + j] * c[j];
    c[i] = rest / (a[i * n + i] + n);
  }
}

NEST(shortest_paths) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        T through = c[i * n + k] + c[k * n + j];
        c[i * n + j] = through < c[i * n + j] ? through : c[i * n + j];
      }
}

NEST(three_sums) {
  T dot = 0, first = 1, second = 1;
  // CHECK: :[[@LINE+1]]:3: {{.*}}fused loops
  for (int i = 0; i < n; i++)
    dot += a[i] * b[i];
  for (int i = 0; i < n; i++)
    first += a[i] * a[i];
  for (int i = 0; i < n; i++)
    second += b[i] * b[i];
  c[0] = dot / (first * second);
}

// Every element waits for the one before it, so no order is faster.
// CHECK-NOT: :[[@LINE+3]]:3: {{.*}}loopx-nest
NEST(one_chain) {
  T value = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      c[i * m + j] = value = value / 2 + a[i * m + j];
}
