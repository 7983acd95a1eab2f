// A last vector that repeats iterations must not reach back before the loop's first one.
// RUN: %same-results %s %t | FileCheck %s
#define SIZES_N 0, 3, 9, 17, 35, 70
#define SIZES_M 0, 3, 13, 37
#define ELEMENTS(n, m) (80 * ((m) + 1))
#include "nests.h"

NEST(last_columns) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int j = 0; j < n; j++)
    if (j >= n - 5)
      for (int k = 0; k < m; k++)
        c[k * 80 + j] = a[k] * b[j] + 1;
}
