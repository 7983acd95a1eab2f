// Euclid's algorithm becomes the binary one, for every pair of bytes and at the ends of the ranges.
// RUN: %same-results --passes=loopx-closed-form %s %t | FileCheck %s
// RUN: %same-results %s %t | grep closed-form | FileCheck %s
#include "sweep.h"

KERNEL int positive(int a, int b) {
  // CHECK: :[[@LINE+1]]:{{.*}} replaced Euclid's divisions
  while (b > 0) {
    int r = a % b;
    a = b, b = r;
  }
  return a * 3U + b;
}

KERNEL long any_sign(long a, long b) {
  // CHECK: :[[@LINE+1]]:{{.*}} replaced Euclid's divisions
  while (b) {
    a %= b;
    long t = a;
    a = b, b = t;
  }
  return a;
}

KERNEL uint64_t test_last(uint64_t a, uint64_t b) {
  uint64_t r;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced Euclid's divisions
  while ((r = a % b) != 0)
    a = b, b = r;
  return b;
}

// CHECK-NOT: remark
// The number of divisions is a result.
KERNEL unsigned counted(unsigned a, unsigned b) {
  unsigned steps = 0;
  for (unsigned r; b; a = b, b = r, steps++)
    r = a % b;
  return a + steps;
}

DRIVER static void try_pair(long a, long b) {
  note(positive(a, b)), note(any_sign(a, b)), note(b ? test_last(a, b) : 0), note(counted(a, b));
}

DRIVER int main(void) {
  RANGE (a, -40, 255)
    RANGE (b, -40, 255)
      try_pair(a, b);
  RANGE (i, 0, 20000)
    try_pair(next_random() >> i % 40 << i % 5, next_random() >> i % 37 << i % 3);
  report("gcd");
}
