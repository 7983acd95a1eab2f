/* While-loop unrolling: a quotient found by repeated subtraction. */
// technique: While unrolling by 2 | loopx-unroll<factor=2> | 2x
// technique: While unrolling by 4 | loopx-unroll<factor=4> | 4x
// technique: Closed form | loopx-closed-form |
#include "harness.h"

KERNEL int quotient(int a, int b, int *remainder) {
  int q = 0;
  while (a >= b) {
    a = a - b;
    q = q + 1;
  }
  *remainder = a;
  return q;
}

void run(void) {
  int *v = ints(4096), remainder;
  unsigned sum = 0;
  TIMED(sized(10000, 200000),
        sum += quotient(v[rep & 4095] * 100, v[(rep + 1) & 4095] + 1, &remainder);
        sum += remainder);
  mix(&sum, sizeof sum);
}
