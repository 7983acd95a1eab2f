/* Applies whichever of six options are switched on to every sample. Unswitching wins. */
#include "harness.h"

KERNEL void process(float *out, const float *in, int n, unsigned flags, float k) {
  for (int i = 0; i < n; i++) {
    float v = in[i];
    if (flags & 1)
      v = -v;
    if (flags & 2)
      v *= k;
    if (flags & 4)
      v = v / (1 + v * v);
    if (flags & 8)
      v += k;
    if (flags & 16)
      v = k / (2 + v * v);
    if (flags & 32)
      v *= v;
    out[i] = v;
  }
}

void run(void) {
  int n = trips(200, 3000), flags = hide(10);
  float *in = floats(n), *out = floats(n), k = hide(3) / 2.0f;
  TIMED(120000, process(out, in, n, flags, k));
  mix(out, n * sizeof *out);
}
