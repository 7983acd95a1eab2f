// The last, partial vector of an expanded scalar lies within the buffer.
// RUN: env LOOPX_OPTIONS=-loopx-ignore-cost %same-results %s %t -O2 | FileCheck %s
// RUN: %clang -O3 --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm %s -o - \
// RUN:   -mllvm -loopx-include=many_columns | FileCheck %s --check-prefix=ROOM
// ROOM: alloca [308 x i32]
#define SIZES_N 1
#define SIZES_M 0, 1, 13, 37
#define ELEMENTS(n, m) (301 * ((m) + 1))
#include "nests.h"

NEST(few_columns) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int j = 0; j < 13; j++) {
    T s = c[j];
    for (int k = 0; k < m; k++)
      s = s * s + a[k * 13 + j];
    c[j] = s * b[j];
  }
}

NEST(many_columns) {
  for (int j = 0; j < 301; j++) {
    T s = 0;
    for (int k = 0; k < m; k++)
      s = s * 3 + a[k * 301 + j] * b[k];
    c[j] = s;
  }
}
