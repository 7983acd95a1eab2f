/* Strip-mining and vectorisation: 102 elements, so a remainder is left over. */
// technique: Strip-mining | loopx-tile |
// technique: Unrolling by 4 | loopx-unroll<factor=4> |
// technique: Vectorisation | loopx-vectorize |
#include "harness.h"

KERNEL void times_seven(int *a, const int *b, int n) {
  for (int i = 0; i < n; ++i)
    a[i] = b[i] * 7;
}

void run(void) {
  int n = hide(102), *a = ints(n), *b = ints(n);
  TIMED(sized(200000, 4000000), times_seven(a, b, n));
  mix(a, n * sizeof *a);
}
