// Blocks of 8, so that the sizes cross them.
// RUN: %same-results '--passes=loopx-fission<block=8>' %s %t | FileCheck %s
#include "nests.h"

NEST(beside_a_recurrence) {
  // CHECK: :[[@LINE+1]]:3: split the loop into 2, after
  for (int i = 1; i < n; i++) {
    c[i] += c[i - 1];
    b[i] = a[i] * 3;
  }
}

// With c == a this would be a cycle, so that call must take the original loop.
NEST(reordered) {
  // CHECK: :[[@LINE+1]]:3: split the loop into 2, after
  for (int i = 1; i < n; i++) {
    c[i] = b[i - 1];
    b[i] = a[i];
  }
}

NEST(running_total) {
  T total = 0;
  // CHECK: :[[@LINE+1]]:3: split the loop into {{.}}, with scalars expanded
  for (int i = 0; i < n; i++) {
    total += a[i];
    c[i] = 1000 / total;
  }
  b[0] = total;
}

// The first statement changes what the condition read.
NEST(under_a_condition) {
  // CHECK: :[[@LINE+1]]:3: split the loop into {{.}}, with scalars expanded
  for (int i = 0; i < n; i++)
    if (c[i] & 1) {
      c[i] = a[i];
      b[i]++;
    }
}

NEST(outer_loop) {
  // CHECK: :[[@LINE+1]]:3: split the loop into 3
  for (int i = 0; i < n; i++) {
    b[i] = i;
    for (int j = 0; j <= i; j++)
      b[i] += a[i * n + j];
    for (int j = 0; j < m; j++)
      c[j] += b[i];
  }
}

// CHECK-NOT: remark
NEST(one_cycle) {
  for (int i = 1; i < n; i++) {
    c[i] = b[i - 1];
    b[i] = c[i] + 1;
  }
}

NEST(forbidden) {
#pragma clang loop distribute(disable)
  for (int i = 1; i < n; i++) {
    c[i] += c[i - 1];
    b[i] = a[i] * 3;
  }
}
