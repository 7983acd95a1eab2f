// A counter whose step is so large that a multiple of it is past what a polynomial can hold.
// RUN: %same-results %s %t | FileCheck %s
#define T uint64_t
#define SIZES_N 0, 5, 35, 70
#define SIZES_M 0, 13, 37
#define ELEMENTS(n, m) (80 * ((m) + 1))
#include "nests.h"

static inline void columns(int n, int m, T *c, T *a, int shift) {
  T x = 5;
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (long j = 0; j < n; j++) {
    T s = x;
    x += ((T)1 << shift) + 1;
    for (long k = 0; k < m; k++)
      s = s * s + a[k * 80 + j];
    c[j] = s ^ x;
  }
}

NEST(modest_step) { columns(n, m, c, a, 30); }
NEST(overflows_in_a_lane) { columns(n, m, c, a, 49); }

NEST(overflows_in_a_fusion) {
  T x = 1;
  for (long i = 0; i < n * m; i++)
    b[i] = a[i] * 3;
  for (long i = 0; i < n * m; i++) {
    c[i] = (b[i + 4] ^ x) >> 7;
    x += ((T)1 << 51) + 1;
  }
}
