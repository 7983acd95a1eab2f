// With skip=1 the inner pair is swapped: i, j, k becomes i, k, j.
// RUN: %same-results '--passes=loopx-interchange<skip=1>' %s %t | FileCheck %s
#include "nests.h"

NEST(product) {
  for (int i = 0; i < m; i++)
    // CHECK: :[[@LINE+1]]:5: interchanged
    for (int j = 0; j < n; j++) {
      T sum = 0;
      for (int k = 0; k < m; k++)
        sum += a[i * m + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// CHECK-NOT: remark
NEST(forbidden) {
  for (int i = 0; i < 2; i++)
#pragma clang loop distribute(disable)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < m; k++)
        c[k * n + j]++;
}
