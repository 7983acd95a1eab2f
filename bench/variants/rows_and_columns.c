/* One counter stands for a row and a column, found by division. */
#include "harness.h"

KERNEL void add_bias(float *out, const float *row, const float *column, int n, int width) {
  for (int i = 0; i < n; i++)
    out[i] = row[i / width] + column[i % width];
}

void run(void) {
  int n = trips(400, 4000), width = hide(100);
  float *out = floats(n), *row = floats(n), *column = floats(width);
  TIMED(8000, add_bias(out, row, column, n, width));
  mix(out, n * sizeof *out);
}
