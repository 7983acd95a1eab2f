/* Nests whose two outer loops may be swapped, tiled and jammed. A line that begins with CHECK
   expects the remark DONE there. */
#include "nests.h"

NEST(perfect) {
  // CHECK: :[[@LINE+1]]:3: [[DONE]]
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      c[i * m + j] += a[i * m + j] * j;
}

NEST(accumulator) {
  // CHECK: :[[@LINE+1]]:3: [[DONE]]
  for (int i = 0; i < n; i++) {
    T sum = b[i];
    for (int j = 0; j < m; j++)
      sum = sum * 3 + a[i * m + j];
    c[i] = sum;
  }
}

NEST(product) {
  // CHECK: :[[@LINE+1]]:3: [[DONE]]
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      c[i * m + j] *= 2;
    for (int k = 0; k < m; k++)
      for (int j = 0; j < m; j++)
        c[i * m + j] += a[i * m + k] * b[k * m + j];
  }
}

NEST(lower_triangle) {
  // CHECK: :[[@LINE+1]]:3: [[DONE]]
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      c[j] = c[j] * 3 + a[i * n + j];
}

NEST(upper_triangle_backwards) {
  // CHECK: :[[@LINE+1]]:3: [[DONE]]
  for (int i = n - 1; i >= 0; i--)
    for (int j = n - 1; j > i; j--)
      c[i] = c[i] * 3 + a[j * n + i];
}

// Distances (1, 0) and (0, 1).
NEST(wavefront) {
  // CHECK: :[[@LINE+1]]:3: [[DONE]]
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++)
      c[i * m + j] = c[(i - 1) * m + j] * 3 + c[i * m + j - 1];
}

NEST(conditional_rows) {
  // CHECK: :[[@LINE+1]]:3: [[DONE]]
  for (int i = 0; i < n; i++)
    if (b[i] & 1)
      for (int j = 0; j < m; j++)
        c[j * n + i] += a[j];
}

NEST(integer_sums) {
  T sum = 1, parity = 0;
  // CHECK: :[[@LINE+1]]:3: [[DONE]]
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      parity ^= b[i] * j;
      if (a[i * m + j] > 50)
        sum -= a[i * m + j];
    }
  c[0] = sum, c[1] = parity;
}

// Distance (1, -1).
NEST(against_the_grain) {
  // CHECK-NOT: :[[@LINE+1]]:3:
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m - 1; j++)
      c[i * m + j] = c[(i - 1) * m + j + 1] + 1;
}

// None of these is a sum whose order is free.
NEST(mixed_operations) {
  T hash = 0;
  // CHECK-NOT: :[[@LINE+1]]:3:
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      hash = hash * 3 + a[i * m + j];
  c[0] = hash;
}

NEST(running_sum) {
  T sum = 0;
  // CHECK-NOT: :[[@LINE+1]]:3:
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      c[i * m + j] = sum += a[i * m + j];
}

NEST(alternating_sum) {
  T sum = 0;
  // CHECK-NOT: :[[@LINE+1]]:3:
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      sum = a[i * m + j] - sum;
  c[0] = sum;
}

NEST(rounded_sum) {
  float sum = 0;
  // CHECK-NOT: :[[@LINE+1]]:3:
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      sum += a[i * m + j] * 1e4F / 7;
  c[0] = sum;
}
