// Loops that have work only at some bits, for every byte at both ends of the word.
// RUN: %same-results --passes=loopx-closed-form %s %t | FileCheck %s
// RUN: %same-results %s %t | grep closed-form | FileCheck %s
#include "sweep.h"

KERNEL void use(int value) { note(value); }

KERNEL int until_empty(uint64_t w) {
  int i = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} went straight from each bit that has work to the next
  for (; w; w >>= 1, i += 3)
    if (w & 1)
      use(i);
  return i;
}

// The work changes a count, and may leave the loop.
KERNEL int list(uint32_t w, int bits, int *out) {
  int count = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} went straight
  for (int b = 0; b < bits; b++)
    if (w >> b & 1) {
      if (count == 6)
        return -b;
      out[count++] = b;
    }
  return count;
}

KERNEL void clear_downwards(uint32_t w, int from) {
  // CHECK: :[[@LINE+1]]:{{.*}} went straight
  for (int b = from - 1; b >= 0; b--)
    if (!(w & 1U << b))
      use(b);
}

// CHECK-NOT: remark
// Every trip squares.
KERNEL void squares(uint32_t w, unsigned x) {
  for (; w; w >>= 1, x *= x)
    if (w & 1)
      use(x);
}

DRIVER int main(void) {
  int out[6] = {0};
  RANGE (byte, 0, 255)
    EACH (w, byte, ~byte, byte << 24, ~(byte << 24), next_random()) {
      note(until_empty(w)), squares(w, 3);
      RANGE (n, 0, 32)
        note(list(w, n, out)), note(out[n % 6]), clear_downwards(w, n);
    }
  report("visits");
}
