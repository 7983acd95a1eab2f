/* Full unrolling: ten elements are set by a loop. */
// technique: Full unrolling | loopx-unroll | 60%
#include "harness.h"

KERNEL void fill(int *a, int base) {
  for (int i = 0; i < 10; i++)
    a[i] = base + i;
}

void run(void) {
  int *a = ints(10);
  TIMED(sized(1000000, 20000000), fill(a, (int)rep));
  mix(a, 10 * sizeof *a);
}
