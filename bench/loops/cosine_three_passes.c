/* Three separate float sums over the same two arrays. Fusing them overlaps the
   three chains of additions without reordering any. */
#include "harness.h"

KERNEL float cosine_squared(const float *a, const float *b, int n) {
  float ab = 0, aa = 0, bb = 0;
  for (int i = 0; i < n; i++)
    ab += a[i] * b[i];
  for (int i = 0; i < n; i++)
    aa += a[i] * a[i];
  for (int i = 0; i < n; i++)
    bb += b[i] * b[i];
  return ab * ab / (aa * bb);
}

void run(void) {
  int n = trips(150, 2000);
  float *a = floats(n + 256), *b = floats(n);
  /* An empty input gives a NaN, whose sign is not defined. */
  TIMED_RESULTS(16000, __builtin_fabsf(cosine_squared(a + (rep & 255), b, n)));
}
