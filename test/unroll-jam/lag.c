// A row that needs the next element of the row above can be jammed only at a slant.
// RUN: %same-results '--passes=loopx-unroll-jam<factor=3;lag=1>' %s %t | FileCheck %s
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-unroll-jam -pass-remarks-missed=loopx -disable-output \
// RUN:   2>&1 | FileCheck %s --check-prefix=STRAIGHT
// STRAIGHT: an iteration needs what the one before it has not yet finished; try the parameter lag
#include "nests.h"

NEST(relax) {
  // CHECK: :[[@LINE+1]]:3: skewed and jammed 3 iterations
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m - 1; j++)
      c[i * m + j] = c[(i - 1) * m + j + 1] * 3 + c[i * m + j - 1];
}

// CHECK-NOT: remark
NEST(needs_a_lag_of_two) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m - 2; j++)
      c[i * m + j] = c[(i - 1) * m + j + 2] + 1;
}

NEST(forbidden) {
#pragma nounroll_and_jam
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      c[i * m + j]++;
}
