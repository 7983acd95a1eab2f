// The body of the user's own OpenMP loop is optimised, and what it calls starts no further team.
// REQUIRES: libomp
// RUN: %clang -O3 -mllvm -loopx-parallel %libomp -Rpass=loopx -Wl,--wrap=GOMP_parallel %s -o %t \
// RUN:   2>&1 | FileCheck %s --implicit-check-not=shared
// RUN: env OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive %t | FileCheck %s --check-prefix=OUTPUT
// OUTPUT: 0 forks inside, 1 outside, equal 1
#include "sweep.h"

static int forks;
void __real_GOMP_parallel(void *worker, void *data, unsigned threads, unsigned flags);
void __wrap_GOMP_parallel(void *worker, void *data, unsigned threads, unsigned flags) {
  forks++;
  __real_GOMP_parallel(worker, data, threads, flags);
}

#define ROW_OF_PRODUCT                                                                             \
  for (int j = 0; j < n; j++) {                                                                    \
    float sum = 0;                                                                                 \
    for (int k = 0; k < n; k++)                                                                    \
      sum += a[i * n + k] * b[k * n + j];                                                          \
    c[i * n + j] = sum;                                                                            \
  }

KERNEL void own(int n, float *c, const float *a, const float *b) {
  // CHECK-DAG: own-regions.c:[[@LINE+1]]:{{.*}} vectorised {{.*}} jammed
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    ROW_OF_PRODUCT
}

KERNEL void plain(int n, float *c, const float *a, const float *b) {
  // CHECK-DAG: own-regions.c:[[@LINE+1]]:{{.*}} shared the iterations
  for (int i = 0; i < n; i++)
    ROW_OF_PRODUCT
}

DRIVER int main(void) {
  enum { N = 99, SIZE = N * N };
  float *a = floats(SIZE), *b = floats(SIZE), *c = floats(4 * SIZE);
#pragma omp parallel for
  for (int i = 0; i < 2; i++)
    plain(N, c + i * SIZE, a, b);
  int inside = forks;
  plain(N, c + 2 * SIZE, a, b);
  own(N, c + 3 * SIZE, a, b);
  printf("%d forks inside, %d outside, equal %d\n", inside, forks - inside,
         !memcmp(c, c + SIZE, 3 * SIZE * sizeof *c));
}
