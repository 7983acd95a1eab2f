/* FIR filter: the inner sum is ordered, and the outer loop is the one to vectorise. */
#include "harness.h"

KERNEL void fir(float *out, const float *in, const float *taps, size_t n, size_t count) {
  for (size_t i = 0; i + count <= n; i++) {
    float sum = 0;
    for (size_t k = 0; k < count; k++)
      sum += taps[k] * in[i + k];
    out[i] = sum;
  }
}

void run(void) {
  size_t n = sized(2000, 48000), count = hide(63);
  float *in = floats(n), *taps = floats(count), *out = floats(n);
  TIMED(35, fir(out, in, taps, n, count));
  mix(out, n * sizeof *out);
}
