// A stored value is passed to the next iteration in a register only if that would load the same.
// RUN: %same-results --passes=loopx-unroll-jam %s %t -fno-strict-aliasing | FileCheck %s
#define SIZES_N 0, 1, 6
#define SIZES_M 4, 5
#define ELEMENTS(n, m) 128
#include "fence.h"

#define FOR_CELLS(...)                                                                             \
  for (int row = 0; row < m; row++)                                                                \
    for (int i = 16 * row; i < 16 * row + n; i++) {                                                \
      __VA_ARGS__;                                                                                 \
    }

NEST(stored_again) {
  // CHECK: :[[@LINE+1]]:3: jammed
  FOR_CELLS(c[i + 1] = c[i] + 1; if (a[i] & 1) c[i + 1] = 0)
}

NEST(loaded_after_the_store) {
  // CHECK: :[[@LINE+1]]:3: jammed
  FOR_CELLS(c[i + 1] = c[i] + a[i]; b[i] = c[i])
}

NEST(stored_at_times) {
  // CHECK: :[[@LINE+1]]:3: jammed
  FOR_CELLS(b[i] = c[i]; if (a[i] & 1) c[i + 1] = a[i])
}

NEST(first_load_skipped) {
  T *first = fenced;
  // CHECK: :[[@LINE+1]]:3: jammed
  FOR_CELLS(if (i > 0) c[i] = first[i - 1]; first[i] = a[i])
}

NEST(no_trips) {
  T *cells = n ? c : nowhere;
  // CHECK: :[[@LINE+1]]:3: jammed
  for (int row = 0; row < m; row++)
    for (int i = 0; i < row + 2 * n - 5; i++)
      cells[16 * row + i + 1] = cells[16 * row + i] + 1;
}

// The rows' elements overlap, so they cannot each have a register.
typedef T Loose __attribute__((aligned(1)));
NEST(overlapping_elements) {
  // CHECK: :[[@LINE+1]]:3: jammed
  FOR_CELLS(if (i == 16 * row) *(Loose *)((char *)c + 2 * row) += 0x01010101; b[i]++)
}
