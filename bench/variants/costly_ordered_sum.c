/* An ordered sum whose terms cost more than adding them. */
#include "harness.h"

KERNEL float potential(const float *x, const float *y, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] / (y[i] * y[i] + 1) + y[i] / (x[i] * x[i] + 2);
  return sum;
}

void run(void) {
  int n = trips(200, 2000);
  float *x = floats(n), *y = floats(n);
  TIMED_RESULTS(15000, potential(x, y, n));
}
