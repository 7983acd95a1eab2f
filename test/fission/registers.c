// Elements that stay in registers across a loop or a statement, and those that must not.
// RUN: %same-results --passes=loopx-fission %s %t -fno-strict-aliasing | FileCheck %s
#define SIZES_N 0, 1, 4, 9
#define SIZES_M 1, 2, 5
#define ELEMENTS(n, m) 32
#include "fence.h"

#include <errno.h>

// The statement on b is there to be split off, so that the rest is lowered anew.
#define FOR_ROWS(...)                                                                              \
  for (int row = 0; row < m; row++) {                                                              \
    b[row + 16]++;                                                                                 \
    __VA_ARGS__;                                                                                   \
  }
#define ELEMENT(...) FOR_ROWS(for (int i = 0; i < n; i++) { __VA_ARGS__; })

NEST(never_stored) {
  T *never = nowhere;
  // CHECK: :[[@LINE+1]]:3: split
  ELEMENT(if (a[i] > 1000) never[row] += i)
}

NEST(loop_never_entered) {
  T *never = nowhere;
  // CHECK: :[[@LINE+1]]:3: split
  FOR_ROWS(if (a[row] > 1000) for (int i = 0; i < n; i++) never[row] += i)
}

NEST(stored_only_at_even_rows) {
  T *even = m == 1 ? nowhere : c;
  // CHECK: :[[@LINE+1]]:3: split
  ELEMENT(if (2 * i == row + 1) even[row] += i)
}

NEST(first_store_is_the_rarer) {
  // CHECK: :[[@LINE+1]]:3: split
  ELEMENT(if (i >= 5) c[row] *= 3; c[row] += a[i])
}

NEST(read_always_stored_at_times) {
  // CHECK: :[[@LINE+1]]:3: split
  ELEMENT(a[i] += c[row]; if (a[i] & 1) c[row] = i)
}

NEST(element_reached_another_way) {
  // CHECK: :[[@LINE+1]]:3: split
  ELEMENT(c[row] += c[i])
}

NEST(loaded_before_the_loop) {
  // CHECK: :[[@LINE+1]]:3: split
  FOR_ROWS(c[0] += 1; for (int i = 0; i < n; i++) c[i] += c[0])
}

NEST(part_of_an_element_changes) {
  // CHECK: :[[@LINE+1]]:3: split
  FOR_ROWS(c[0] += row; ((char *)c)[1] = 1; c[0] *= 3)
}

NEST(scatter_between) {
  // CHECK: :[[@LINE+1]]:3: split
  FOR_ROWS(c[2] += 1; c[a[row] & 3] = 3; c[2] *= 5)
}

NEST(overwritten_at_times) {
  // CHECK: :[[@LINE+1]]:3: split
  FOR_ROWS(c[row] = c[row + 1] + 1; if (c[row] & 1) c[row] = c[row + 1])
}

NEST(errno_changes) {
  int *error = (int *)hide((long)&errno);
  double root = 0;
  T total = 0;
  // CHECK: :[[@LINE+1]]:3: split
  FOR_ROWS(*error = 0; root += sqrt(1.5 - row) > 0; total += *error)
  c[0] = total + root;
}

// The scalar is written twice, so no one copy of it will do for its readers.
NEST(scalar_changes_twice) {
  T last = 1;
  // CHECK: :[[@LINE+1]]:3: split
  FOR_ROWS(if (row == 1) last += 3; c[row] = last; if (row == 2) last *= 5; a[row] = last)
}
