// Scans whose start or length is known only at run time, for every byte at both ends of the word and
// for every start or length.
// RUN: %same-results --passes=loopx-closed-form %s %t | FileCheck %s
// RUN: %same-results %s %t | grep closed-form | FileCheck %s
#include "sweep.h"

KERNEL int next_set(uint32_t w, int from) {
  // CHECK: :[[@LINE+1]]:{{.*}} reading bits one by one
  for (int b = from; b < 32; b++)
    if (w >> b & 1)
      return b;
  return -1;
}

KERNEL int previous_clear(uint32_t w, int from) {
  int b = from - 1;
  // CHECK: :[[@LINE+1]]:{{.*}} reading bits one by one
  while (b >= 0 && w & 1U << b)
    b--;
  return b;
}

KERNEL int skip_ones(int32_t w, int limit) {
  int n = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} reading bits one by one
  for (; n < 2 * limit && w & 4; n++)
    w >>= 1;
  return n ^ w;
}

KERNEL uint32_t align_left(uint32_t w, int limit) {
  // CHECK: :[[@LINE+1]]:{{.*}} reading bits one by one
  for (; limit > 0 && !(w & 1U << 29); limit--)
    w <<= 1;
  return w + limit;
}

KERNEL int count_low(uint32_t w, int bits) {
  int count = 3;
  // CHECK: :[[@LINE+1]]:{{.*}} reading bits one by one
  for (int b = 0; b < bits; b++)
    count += w >> b & 1;
  return count;
}

KERNEL uint32_t reverse(uint32_t w, int bits) {
  uint32_t reversed = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} reading bits one by one
  for (int b = 0; b < 2 * bits; b++, w >>= 1)
    reversed = reversed << 1 | (w & 1);
  return reversed;
}

// CHECK-NOT: remark
// Every second bit.
KERNEL int next_even(uint32_t w, int from) {
  while (from < 32 && !(w >> from & 1))
    from += 2;
  return from;
}

DRIVER int main(void) {
  RANGE (byte, 0, 255)
    EACH (w, byte, ~byte, byte << 24, ~(byte << 24), next_random())
      RANGE (n, 0, 32) {
        note(next_set(w, n)), note(previous_clear(w, n)), note(skip_ones(w, n));
        note(align_left(w, n)), note(count_low(w, n)), note(reverse(w, n)), note(next_even(w, n));
      }
  report("bits");
}
