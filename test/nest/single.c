// What the planner does for single loops that LLVM leaves scalar, or ends slowly.
// RUN: %same-results %s %t | FileCheck %s
#define T float
#define SIZES_N 0, 1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 64, 65, 102, 131
#define SIZES_M 0, 3, 40
#define ELEMENTS(n, m) (5 * (n) + (m) + 8)
#include "nests.h"

// The last vector overlaps the one before, except in place.
NEST(map) {
  // CHECK-DAG: :[[@LINE+1]]:3: {{.*}}vectorised the loop
  for (int i = 0; i < n; i++)
    c[i] = a[i] * 7;
}

// Unrolled by hand.
NEST(rolled_up) {
  // CHECK-DAG: :[[@LINE+1]]:3: {{.*}}vectorised the loop
  for (int i = 0; i < n; i++) {
    c[5 * i] += 3 * b[5 * i];
    c[5 * i + 1] += 3 * b[5 * i + 1];
    c[5 * i + 2] += 3 * b[5 * i + 2];
    c[5 * i + 3] += 3 * b[5 * i + 3];
    c[5 * i + 4] += 3 * b[5 * i + 4];
  }
}

// Not copies of one statement: the last reads another place.
NEST(nearly_unrolled) {
  for (int i = 0; i < n; i++) {
    c[3 * i] += 3 * b[3 * i];
    c[3 * i + 1] += 3 * b[3 * i + 1];
    c[3 * i + 2] += 3 * b[3 * i + 3];
  }
}

// The stores cross the loads in the middle.
NEST(from_both_ends) {
  // CHECK-DAG: :[[@LINE+1]]:3: {{.*}}vectorised the loop
  for (int i = 0; i < n; i++)
    c[i] = c[n - 1 - i] * b[i] + 1;
}

// The second statement goes first, and the first takes its lanes from that store.
NEST(one_behind) {
  // CHECK-DAG: :[[@LINE+1]]:3: {{.*}}vectorised the loop
  for (int i = 2; i < n; i++) {
    c[i] = b[i - 2] / 3;
    b[i] = c[i + 1] / a[i];
  }
}
