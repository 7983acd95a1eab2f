// RUN: %same-results --passes=loopx-fuse %s %t -DT=float | FileCheck %s
#include "nests.h"

NEST(same_range) {
  // CHECK: :[[@LINE+1]]:3: fused 2 loops, after checking that the arrays do not overlap
  for (int i = 0; i < n; i++)
    c[i] = a[i] + 1;
  for (long i = 0; i < n; i++)
    b[i] = c[i] * 2;
}

NEST(shifted_and_peeled) {
  // CHECK: :[[@LINE+1]]:3: fused 2 loops
  for (int i = 0; i <= n; i++)
    c[i] = a[i] + 1;
  for (int i = 1; i < n - 2; i++)
    a[i] = c[i - 1] / c[i + 1];
}

NEST(independent_chains) {
  T dot = 0, first = 1, second = 1;
  // CHECK: :[[@LINE+1]]:3: fused 3 loops
  for (int i = 0; i < n; i++)
    dot += a[i] * b[i];
  for (int i = 0; i < n; i++)
    first += a[i] * a[i];
  for (int i = 0; i < n; i++)
    second += b[i] * b[i];
  c[0] = dot / (first * second);
}

NEST(whole_nests) {
  // CHECK: :[[@LINE+1]]:3: fused
  for (int i = 1; i < n - 1; i++)
    for (int j = 0; j < m; j++)
      c[i * m + j] = a[(i - 1) * m + j] + a[(i + 1) * m + j];
  for (int i = 1; i < n - 1; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] = c[i * m + j];
}

NEST(inside_a_triangle) {
  for (int i = 0; i < n; i++) {
    // CHECK: :[[@LINE+1]]:5: fused 2 loops
    for (int j = 0; j < i; j++)
      c[i * n + j] += a[j];
    for (int j = 0; j <= i; j++)
      b[j] += c[i * n + j];
  }
}

// CHECK-NOT: remark
NEST(reads_backwards) {
  for (int i = 0; i < n; i++)
    c[i] = a[i] + 1;
  for (int i = 0; i < n; i++)
    b[i] = c[n - 1 - i];
}

NEST(needs_the_total) {
  T total = 1;
  for (int i = 0; i < n; i++)
    total += a[i];
  for (int i = 0; i < n; i++)
    c[i] /= total;
}

NEST(one_sum_in_order) {
  T total = 0;
  for (int i = 0; i < n; i++)
    total += a[i];
  for (int i = 0; i < n; i++)
    total += b[i];
  c[0] = total;
}

NEST(unrelated_ranges) {
  for (int i = 0; i < n; i++)
    c[i] += 1;
  for (int i = 0; i < m; i++)
    b[i] += 1;
}

NEST(forbidden) {
  for (int i = 0; i < n; i++)
    c[i] += 1;
#pragma clang loop distribute(disable)
  for (int i = 0; i < n; i++)
    b[i] += 1;
}
