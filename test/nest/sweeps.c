// Tiling across time steps. A small cache makes the steps of a tile few, so that tiles turn over.
// RUN: %same-results %s %t | FileCheck %s
// RUN: env LOOPX_OPTIONS=-loopx-l2-cache=48 %same-results %s %t | FileCheck %s
#define T double
#define SIZES_N 0, 3, 49, 50, 66, 67, 83
#define SIZES_M 0, 1, 2, 3, 13, 25
#define ELEMENTS(n, m) (((n) + 1) * ((n) + 1) + (m))
#include "nests.h"

NEST(two_grids) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}tiled across time steps
  for (int t = 0; t < m; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        c[i * n + j] = (a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j - 1]) * 0.3;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i * n + j] = (c[(i - 1) * n + j] + c[(i + 1) * n + j] + c[i * n + j + 1]) * 0.3;
  }
}

NEST(boundary_and_uneven_sweeps) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}tiled across time steps
  for (int t = 0; t < m; t++) {
    for (int j = 0; j < n; j++)
      c[j] = b[t] + j;
    for (int i = 1; i < n; i++)
      for (int j = 0; j < n; j++)
        c[i * n + j] -= (a[i * n + j] - a[(i - 1) * n + j]) * 0.5;
    for (int i = 0; i < n - 2; i++)
      for (int j = 0; j < n; j++)
        a[i * n + j] -= (c[(i + 2) * n + j] - c[i * n + j]) * 0.25;
  }
}

// The second sweep starts from the far end, so it needs all of the first.
NEST(mirrored) {
  // CHECK-NOT: :[[@LINE+1]]:3: {{.*}}time steps
  for (int t = 0; t < m; t++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        c[i * n + j] = a[i * n + j] * 0.5 + 1;
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        a[i * n + j] = c[(n - 1 - i) * n + j] * 0.5;
  }
}
