/* Adds the samples a fixed distance before and after, testing for the edges each
   time. Splitting the index range leaves a test-free middle. */
#include "harness.h"

KERNEL void echo(int16_t *out, const int16_t *in, int n, int delay) {
  for (int i = 0; i < n; i++) {
    int v = in[i];
    if (i >= delay)
      v += in[i - delay];
    if (i + delay < n)
      v += in[i + delay];
    out[i] = (int16_t)v;
  }
}

void run(void) {
  int n = trips(300, 4000), delay = hide(37);
  int16_t *in = (int16_t *)bytes(2 * n), *out = (int16_t *)bytes(2 * n);
  TIMED(28000, echo(out, in, n, delay));
  mix(out, n * sizeof *out);
}
