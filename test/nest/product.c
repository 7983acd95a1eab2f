// Matrix products at sizes round the edges of register tiles, row blocks and packed panels.
// RUN: env LOOPX_OPTIONS=-loopx-l1-cache=4 %same-results %s %t | FileCheck %s
#define T double
#define SIZES_N 7, 8, 15, 16, 17, 37
#define SIZES_M 1, 11, 25
#define ELEMENTS(n, m) ((n) * 101 + 101 * (m))
#include "nests.h"

NEST(product) {
  int rows = n == 17 ? 101 : 2 * m - n / 3;
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised {{.*}} jammed {{.*}} packed operand
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++) {
      T sum = 0;
      for (int k = 0; k < m; k++)
        sum += a[i * m + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

NEST(product_with_transpose) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised {{.*}} jammed {{.*}} packed operand
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        c[i * n + j] += a[i * m + k] * b[j * m + k];
}
