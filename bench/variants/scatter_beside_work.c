/* A histogram update keeps the rest of the loop scalar. */
#include "harness.h"

KERNEL void normalise(float *out, unsigned *counts, const float *in, const int *bin, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = in[i] / (in[i] * in[i] + 1) + 1 / (in[i] + 2);
    counts[bin[i]]++;
  }
}

void run(void) {
  int n = trips(200, 2000), *bin = ints(n);
  unsigned *counts = (unsigned *)ints(1000);
  float *in = floats(n), *out = floats(n);
  TIMED(15000, normalise(out, counts, in, bin, n));
  mix(out, n * sizeof *out);
  mix(counts, 1000 * sizeof *counts);
}
