// Lanes that the program skips leave no trace, and values kept in registers are the latest.
// DEFINE: %{outer} = loopx-vectorize<outer=3>,loopx-vectorize<outer=2>,loopx-vectorize<outer=1>
// RUN: %same-results --passes='%{outer},loopx-vectorize' %s %t -fno-strict-aliasing > %t.out
// RUN: FileCheck %s < %t.out
// RUN: %emit-ir -gline-tables-only -march=x86-64-v3 %s | %opt -passes='sroa,%{outer}' \
// RUN:   -pass-remarks=loopx -disable-output 2>&1 | FileCheck %s --check-prefix=MASKS
#define SIZES_N 0, 7, 8, 9, 17, 33, 40
#define SIZES_M 0, 1, 5
#define ELEMENTS(n, m) (2 * (n) * (n) + 25 * (n) + 64)
#include "fence.h"

#include <errno.h>

NEST(no_lane_reads) {
  T *never = nowhere;
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++)
    if (a[i] > 1000)
      c[i] = *never;
}

NEST(skipped_lanes_divide_by_zero) {
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++)
    if (a[i] & 3)
      c[i] = b[i] / (a[i] & 3);
}

NEST(skipped_lanes_are_negative) {
  errno = 0;
  float out[64];
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++) {
    float x = (float)i - 3;
    out[i] = x * x * x > 0 ? sqrtf(x) : 0;
  }
  c[0] = errno + (n ? out[n - 1] : 0);
}

NEST(masked_load_then_whole_load) {
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++) {
    T some = b[i] & 1 ? a[i] : 1;
    c[i] = some * a[i];
  }
}

NEST(last_lane_that_stores) {
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++)
    if (a[i] & 1)
      c[0] = a[i];
}

NEST(scalar_set_in_two_parts) {
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++)
    c[i] = i < m ? a[i] : b[i];
}

// The first lane's neighbour cannot be read.
NEST(masked_load_behind_a_store) {
  T *first = fenced;
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++) {
    first[i] = a[i];
    if (i > 0)
      c[i] = first[i - 1];
  }
}

// The masked store follows the inner loop with no branch round it, and its other lanes are stale.
NEST(whole_load_behind_a_masked_store) {
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 20; j++) {
      b[i] = b[i] * 3 + a[j * n + i];
      if (i >= 3)
        c[i + 1] = c[i + 1] * 5 + a[j * n + i];
    }
    b[i] += c[i];
  }
}

NEST(load_behind_a_store_going_down) {
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = n; i > 0; i--) {
    c[i] = a[i];
    b[i] = c[i + 1];
  }
}

// The gaps after the last lane that runs cannot be read.
NEST(masked_load_with_gaps) {
  T *last = fenced_end - 2 * m;
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++)
    if (i < m)
      c[i] = last[2 * i];
}

NEST(part_of_an_element_changes) {
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++) {
    a[i] = c[i];
    ((char *)&c[i])[1] = 1;
    b[i] = c[i];
  }
}

// In place, the first store is read.
NEST(store_read_through_twin) {
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++) {
    c[i] = 1;
    c[i] = a[i] + 2;
  }
}

// Over 32 lanes the condition moves by more than a byte can hold.
NEST(steep_condition) {
  unsigned char *bytes = (unsigned char *)c;
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++)
    if (9 * i < 40 * m)
      bytes[i]++;
}

// These loads are overwritten by the next iteration, but cannot simply come first.
NEST(load_after_its_store) {
  for (int i = 0; i < n; i++) {
    c[i] = a[i];
    c[i + 1] = b[i];
    b[i] = (c[i + 1] * 3 + i) * 5 + a[i];
  }
}

NEST(load_after_its_condition) {
  for (int i = 0; i < n; i++) {
    c[i] = a[i];
    if (b[i] & 1)
      a[i] = (c[i + 1] * 3 + i) * 5;
  }
}

// All lanes store to one element, which a statement without a vector form then loads.
NEST(scalar_load_of_the_last_lane) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      c[j] = (a[i] * 3 + j) * 5 % 64 + a[i + j] % 7 * 3 + 1;
      if (i == n - 1)
        b[j] = __builtin_powif(2, c[j] & 7);
    }
}

NEST(row_pointer_of_each_lane) {
  T *rows[64], out[64];
  memset(out, 0, sizeof out);
#pragma clang loop vectorize(disable)
  for (int i = 0; i < n; i++)
    rows[i] = b[i] & 1 ? a + i : nowhere;
  // CHECK: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++)
    if (b[i] & 1)
      out[i] = rows[i][0] + rows[i][1];
  memcpy(c, out, sizeof out);
}

// Only some lanes run the inner loop.
NEST(inner_loop_under_mask) {
  // MASKS: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++)
    if (a[i] & 1)
      for (int j = 0; j < m; j++)
        c[j * n + i] += 3;
}

// The last lane's condition waits for the statement after the inner loop.
NEST(condition_known_late) {
  // MASKS: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++) {
    if (a[i + 1 < n ? i + 1 : n - 1] & 1)
      for (int j = 0; j < m; j++)
        if (i < n - 1)
          c[j * n + i] += 3;
    a[i + 1] = b[i];
  }
}

// A value that is passed down a column is not loaded for the lanes that skip the loop.
NEST(columns_past_the_end) {
  T *corner = fenced_end - 3;
  for (int i = 0; i < n; i++)
    if (i * i < 9)
      for (int j = 0; j < m; j++)
        corner[i - 64 * (j + 1)] = corner[i - 64 * j] + 1;
}

// The sums of the lanes that have finished are kept.
NEST(ragged_sums) {
  // MASKS: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < m; k++)
        sum = sum * 3 + a[j + k];
    c[i] = sum;
  }
}

// No lane runs for the j at which the divisor is 0.
NEST(no_lane_in_range) {
  // MASKS: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n + 20; j++)
      if (j == i + 20)
        for (int k = 0; k < m; k++)
          for (int l = 0; l < m; l++)
            c[(k * m + l) * n + i] += 1000 / (j / 20);
}

NEST(no_lane_at_odd_steps) {
  // MASKS: :[[@LINE+1]]:3: vectorised
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 2 * n; j++)
      if (j == 2 * i)
        for (int k = 0; k < m; k++)
          for (int l = 0; l < m; l++)
            c[(k * m + l) * n + i] += 1000 / (1 - j % 2);
}
