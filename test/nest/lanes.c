// Outer loops in lanes that need more than plain vectors: a skew, a mask, or bytes transposed.
// RUN: %same-results %s %t | FileCheck %s
// RUN: %clang -O3 --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm %s -o - \
// RUN:   -mllvm -loopx-include=some_columns | FileCheck %s --check-prefix=MASKED
// MASKED: @llvm.masked.store.v8f32
#define T float
#define SIZES_N 0, 5, 16, 17, 33, 70, 99
#define SIZES_M 0, 2, 35, 200, 211
#define ELEMENTS(n, m) (((n) + 2) * ((m) + 2))
#include "nests.h"

NEST(costly_wavefront) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}skewed and vectorised
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m - 1; j++)
      c[i * m + j] = (c[i * m + j - 1] + c[(i - 1) * m + j + 1] + 1) / (c[i * m + j - 1] + 3) / 1.5F;
}

NEST(some_columns) {
  for (int j = 0; j < m; j++)
    if (a[j] > 0.5F)
      for (int i = 1; i < n; i++)
        c[i * m + j] = c[(i - 1) * m + j] * 0.5F + b[i * m + j];
}

NEST(transposed_bytes) {
  unsigned char *to = (unsigned char *)c, *from = (unsigned char *)b;
  // CHECK: :[[@LINE+1]]:3: {{.*}}transposed a strided access in registers
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      to[j * n + i] = from[i * m + j];
}
