// Loops that one plan leaves over or cuts into tiles, and that a later plan meets.
// RUN: %same-results --passes=loopx-nest %s %t | FileCheck %s
#define SIZES_N 0, 9, 19, 23, 35
#define SIZES_M 0, 11, 37
#define ELEMENTS(n, m) 9500
#include "nests.h"

// In the last seven rows the stores are a vector apart, so the left-over loop vectorises j. A last
// vector of eight rows would run that code for a row in which they are closer.
NEST(drifting_stores) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++) {
      c[i * 256 + 32 + j] = a[j] * a[j + 1] * a[j + 2];
      c[i * 256 + 32 + j + i - n + 15] = a[j] * a[i * 64 + j] + 1;
    }
    for (int k = 0; k < 70; k++)
      b[k * 64 + i] = a[k + i] * 3;
  }
}

// Likewise if the second store is not made in the last seven rows.
NEST(store_stops_early) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 40; j++) {
      c[i * 128 + j] = a[i * 64 + j];
      if (j + 40 * (i - n + 7) < 0)
        c[i * 128 + j + 1] = a[j] * a[j + 1] * a[j + 2] + 1;
    }
    for (int k = 0; k < 20; k++)
      b[k * 64 + i] = a[k + i] * 3;
  }
}

// Tiles of k that start at j cannot go outside j.
NEST(lower_triangle) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = j; k < n; k++)
        c[i * 64 + j] += a[i * 64 + k] * b[k * 64 + j];
}

// A loop that resumes cannot go innermost. An element that is used outside one vector loop cannot
// stay in that loop's registers.
NEST(upper_triangle) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k <= j; k++)
        c[i * 64 + j] += a[i * 64 + k] * b[k * 64 + j];
}

// A lane whose trips are over has to keep its sum.
NEST(lanes_end_in_turn) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int i = 0; i < m; i++)
    for (int j = i + 1; j < m; j++) {
      T sum = 0;
      for (int k = 0; k < j; k++)
        sum = sum * 3 + a[i * 64 + j] * b[i + j];
      c[i * 64 + j + 2] = sum;
    }
}

// Fission must not part a loop from the one that it resumes.
NEST(chain_stays_together) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int i = 0; i < 8; i++) {
    for (int j = 0; j < 8; j++) {
      c[i + 2] += a[i * 64 + j] * b[i * 64 + j];
      c[j * 64 + i + 2] = a[i * 64 + j] + 3 * a[j * 64 + i];
    }
    for (int j = 0; j < 37; j++)
      for (int k = 0; k < 8; k++) {
        c[k] = a[i * 64 + j] * b[i * 64 + k + 1];
        if (j < m - 2)
          c[i * 64 + j] += a[j + k] * b[j + i];
      }
  }
}

// A loop that resumes starts where the other stopped, whatever its bounds say.
NEST(chain_keeps_its_range) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int j = 0; j < n; j++) {
      sum = sum * 3 + a[j * 64 + i + 1] * b[j * 64 + i + 1];
      c[i] += a[j * 64 + i] + 3 * a[j * 64 + i];
    }
    c[i + 1] = sum;
    for (int j = i + 1; j < m; j++) {
      c[i + 2] += a[i] * b[j * 64 + i];
      c[i * 64 + j + 2] = a[i * 64 + j] + 3 * a[j * 64 + i + 1];
    }
  }
}

// The stores pass c[i][i] at a different j in each of the jammed rows.
NEST(crossing_in_jammed_rows) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}jammed
  for (int i = 0; i < m; i++)
    for (int j = 0; j < 8; j++)
      c[i * 64 + j] = c[i * 64 + 3] + c[i * 64 + i];
}

// What one mask has loaded lacks the lanes that another needs.
NEST(two_masks) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised
  for (int i = 0; i < m; i++) {
    T sum = 0;
    for (int j = 0; j < i; j++)
      sum = sum * 3 + a[i * 64 + j + 2] * b[i * 64 + j];
    c[i] = sum;
    for (int j = 0; j < m; j++) {
      if (j > i)
        c[i] += a[i * 64 + j] * b[i * 64 + j];
      c[i] += a[i * 64 + j] * b[j * 64 + i];
    }
  }
}
