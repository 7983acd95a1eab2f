/* Squared distance between every pair from two sets of points. */
#include "harness.h"

KERNEL void distances(float *out, const float *a, const float *b, long n, long m, long dim) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      float d = 0;
      for (long k = 0; k < dim; k++) {
        float t = a[i * dim + k] - b[j * dim + k];
        d += t * t;
      }
      out[i * m + j] = d;
    }
}

void run(void) {
  long n = sized(90, 900), m = sized(100, 1000), dim = hide(96);
  float *a = floats(n * dim), *b = floats(m * dim), *out = floats(n * m);
  TIMED(sized(8, 1), distances(out, a, b, n, m, dim));
  mix(out, n * m * sizeof *out);
}
