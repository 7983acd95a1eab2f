// A long chain that many stores share is not copied into each, and an invariant whose expression
// doubles at each step is walked once. A nest past a limit is declined.
// RUN: %clang -O2 -c %s -o %t.o -mllvm -loopx-ignore-cost -mllvm -loopx-growth=1000000 \
// RUN:   -Rpass=loopx-nest -Rpass-missed=loopx -fno-caret-diagnostics 2>&1 | FileCheck %s

#define TIMES_4(x) x x x x
#define TIMES_64(x) TIMES_4(TIMES_4(TIMES_4(x)))

void doubling(int n, const long *seed, long *y, const long *a) {
  // CHECK-DAG: [[@LINE+1]]:{{.*}}[-Rpass=loopx-nest]
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      long pitch = *seed;
      TIMES_64(pitch = (pitch * pitch) ^ (pitch >> 3);)
      y[j] += a[i * pitch + j];
    }
}

void chain(int n, float *y, const float *a) {
  // CHECK-DAG: [[@LINE+1]]:{{.*}}[-Rpass=loopx-nest]
  for (long j = 0; j < n; j++)
    for (long i = 0, k; i < n; i++) {
      float t = k = 0;
      TIMES_64(t = t * a[j + i + k] + t / 3; t = t * t + 1; y[(i * 64 + k++) * n + j] = t;)
    }
}

void too_long(int n, float *y, const float *a) {
  // CHECK-DAG: [[@LINE+1]]:{{.*}}the nest is past the limit of 256 loads and stores
  for (long j = 0; j < n; j++)
    for (long i = 0, k; i < n; i++) {
      k = 0;
      TIMES_64(TIMES_4(y[i + k] = a[j + k]; k++;))
    }
}
