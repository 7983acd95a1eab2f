/* Matrix product on flat arrays, with a scalar accumulator. */
#include "harness.h"

KERNEL void matmul(double *c, const double *a, const double *b, int n, int m, int p) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < p; j++) {
      double sum = 0;
      for (int k = 0; k < m; k++)
        sum += a[i * m + k] * b[k * p + j];
      c[i * p + j] = sum;
    }
}

void run(void) {
  int n = sized(61, 410), m = sized(65, 450), p = sized(67, 470);
  double *a = doubles(n * m), *b = doubles(m * p), *c = doubles(n * p);
  TIMED(sized(20, 1), matmul(c, a, b, n, m, p));
  mix(c, n * p * sizeof *c);
}
