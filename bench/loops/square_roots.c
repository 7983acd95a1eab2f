/* Takes the square root of every element; errno keeps the loop scalar. Vector roots,
   with a scalar path for negative input, win. */
#include "harness.h"
#include <math.h>

KERNEL void roots(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = sqrtf(in[i]);
}

void run(void) {
  int n = trips(300, 4000);
  float *in = floats(n), *out = floats(n);
  for (int i = 0; i < n; i++)
    in[i] = (in[i] + 1) * 7000;
  TIMED(14000, roots(out, in, n));
  mix(out, n * sizeof *out);
}
