/* Many 3x3 and 4x4 products with run-time sizes: guards and tiles must cost next to nothing here.
 */
#include "harness.h"

KERNEL void matmul(float *c, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

void run(void) {
  float *a = floats(16), *b = floats(16), *c = floats(16);
  TIMED(sized(100000, 1200000), matmul(c, a, b, hide(3 + (rep & 1))));
  mix(c, 16 * sizeof *c);
}
