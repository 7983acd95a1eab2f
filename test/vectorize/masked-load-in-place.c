// A masked load must stay ahead of the store, though the select that uses it comes after.
// RUN: %same-results %s %t | FileCheck %s
#include <stdio.h>

__attribute__((noinline)) double update(double key, double *to, double *from, double *by) {
  double total = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorised
  for (int i = 0; i < 32; i++) {
    total -= by[2 * i] < key ? from[i] : by[i] - key;
    to[i] += i * (by[i] * i);
  }
  return total;
}

double items[32], factors[64];

int main(void) {
  for (int i = 0; i < 64; i++)
    items[i / 2] = i, factors[i] = i % 5;
  volatile double key = 3;
  printf("%g\n", update(key, items, items, factors));
}
