/* Divides every element by one run-time value. A multiplier and shift worked out
   before the loop replace the division, and the loop then vectorises. */
#include "harness.h"

KERNEL void divide_all(int *out, const int *in, int n, int d) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] / d;
}

void run(void) {
  int n = trips(300, 4000), *in = ints(n), *out = ints(n), divisor = hide(-617);
  for (int i = 0; i < n; i++)
    in[i] = in[i] * 2003 - 1000000;
  TIMED(12000, divide_all(out, in, n, divisor));
  mix(out, n * sizeof *out);
}
