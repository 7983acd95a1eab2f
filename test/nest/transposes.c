// Strided accesses that cannot be gathered over several trips, beside one that can.
// RUN: %same-results --passes=loopx-nest %s %t | FileCheck %s
#define SIZES_N 0, 8, 21
#define SIZES_M 0, 4, 11
#define ELEMENTS(n, m) 1024
#include "nests.h"

// The sum keeps the vectors off the inner loop.
#define FOR_CELLS(...)                                                                             \
  for (int i = 0; i < n; i++) {                                                                    \
    T sum = 0;                                                                                     \
    for (int j = 0; j < m; j++) {                                                                  \
      sum = sum * 3 + a[i * 32 + j];                                                               \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    c[i] = sum;                                                                                    \
  }

NEST(stored_in_some_columns) {
  // CHECK: :[[@LINE+2]]:3: {{.*}}vectorised
#pragma nounroll_and_jam
  FOR_CELLS(if (j * j & 4) b[i * 32 + j + 1] = sum)
}

NEST(store_is_read_next) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  FOR_CELLS(b[i * 32 + j + 2] = sum; sum += b[i * 32 + j])
}

NEST(stores_overlap) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 8; j++)
      b[i + 2 * j] = (a[i * 32 + j] * 3 + a[i * 32 + j + 8]) * a[i * 32 + j + 16];
}

// The lanes differ in their trips.
NEST(ragged_rows) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      b[j * 32 + i] = a[i * 32 + j];
}

// The vectors along i, which come second, cannot pass the tiles of j, which start at i.
NEST(window) {
  // CHECK: :[[@LINE+2]]:3: {{.*}}vectorised
#pragma nounroll_and_jam
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int j = i; j < i + 960; j++)
      c[j] += a[j] * 3;
    for (int k = 0; k < 20; k++)
      sum = sum * 3 + a[i + k];
    b[i] = sum;
  }
}

// Nor can they cut the range of a loop that another resumes.
NEST(triangle) {
  // CHECK: :[[@LINE+2]]:3: {{.*}}vectorised
#pragma nounroll_and_jam
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int j = 0; j < i + 900; j++)
      c[j] += a[j] * 3;
    for (int k = 0; k < 20; k++)
      sum = sum * 3 + a[i + k];
    b[i] = sum;
  }
}
