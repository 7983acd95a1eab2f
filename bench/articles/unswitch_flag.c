/* Unswitching: a flag that never changes is tested in every iteration. */
// technique: Unswitching | loopx-unswitch | about 20%
#include "harness.h"

KERNEL void add_and_clear(unsigned *x, unsigned *y, int n, int w) {
  for (int i = 0; i < n; i++) {
    x[i] = x[i] + y[i];
    if (w)
      y[i] = 0;
  }
}

void run(void) {
  int n = hide(1000);
  unsigned *x = (unsigned *)ints(n), *y = (unsigned *)ints(n);
  for (int w = 0; w < hide(2); w++)
    TIMED(sized(10000, 200000), add_and_clear(x, y, n, w));
  mix(x, n * sizeof *x);
}
