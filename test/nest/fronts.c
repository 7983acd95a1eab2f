// Tiling across time steps, at sizes and under conditions that the cost model would turn away.
// RUN: %same-results --passes=loopx-nest %s %t | FileCheck %s
#define SIZES_N 0, 1, 2, 3, 9
#define SIZES_M 1, 25
#define ELEMENTS(n, m) 128
#include "nests.h"

// With one or two columns there are no rows, but the boundary is still set.
NEST(boundary_alone) {
  // CHECK: :[[@LINE+1]]:3: tiled across time steps
  for (int t = 0; t < m; t++) {
    for (int j = 0; j < n; j++)
      c[j] += b[t];
    for (int i = 3; i < n; i++)
      for (int j = 0; j < n; j++)
        c[(i - 2) * n + j] -= a[i * n + j];
  }
}

// The condition's border cuts through a tile of steps.
NEST(moving_front) {
  // CHECK: :[[@LINE+1]]:3: tiled across time steps
  for (int t = 0; t < m; t++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (i + t >= 5)
          c[i * n + j] += a[i * n + j];
}

// Each step of a tile has its own quotient.
NEST(scalar_of_each_step) {
  // CHECK: :[[@LINE+1]]:3: tiled across time steps
  for (int t = 0; t < m; t++) {
    T factor = 1000 / (t + 1);
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + j] * factor;
  }
}

// The second sweep has to trail the first.
NEST(reads_two_rows_ahead) {
  // CHECK: :[[@LINE+1]]:3: tiled across time steps
  for (int t = 0; t < m; t++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        c[i * n + j] = a[i * n + j] + 1;
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        a[i * n + j] = c[(i + 2) * n + j] * 3;
  }
}

NEST(second_sweep_at_times) {
  // CHECK-NOT: time steps
  for (int t = 0; t < m; t++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + j];
    if (t * t % 3)
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
          a[i * n + j] += 1;
  }
}
