/* Fission: one statement carries a recurrence and keeps the other from running in parallel. */
// technique: Fission | loopx-fission | may hurt locality
#include "harness.h"

KERNEL void scan_and_norm(unsigned *offset, const unsigned *size, float *out, const float *x,
                          const float *y, int n) {
  for (int i = 1; i < n; i++) {
    offset[i] = offset[i - 1] + size[i];
    out[i] = x[i] / (y[i] * y[i] + 1.0f) + y[i] / (x[i] * x[i] + 2.0f);
  }
}

void run(void) {
  int n = sized(200, 2000);
  unsigned *offset = (unsigned *)ints(n), *size = (unsigned *)ints(n);
  float *out = floats(n), *x = floats(n), *y = floats(n);
  TIMED(12000, scan_and_norm(offset, size, out, x, y, n));
  mix(offset, n * sizeof *offset);
  mix(out, n * sizeof *out);
}
