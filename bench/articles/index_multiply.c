/* Strength reduction: the multiplication in the value, and the one hidden in the address. */
// technique: Strength reduction | loopx-strength |
// technique: Inversion | loopx-rotate | two jumps fewer
#include "harness.h"

KERNEL void commissions(int *out, int n, int step) {
  for (int i = 0; i < n; i++)
    out[i] = (i + 1) * step;
}

void run(void) {
  int n = sized(200, 4000), *out = ints(n);
  TIMED(200000, commissions(out, n, (int)(rep & 1023)));
  mix(out, n * sizeof *out);
}
