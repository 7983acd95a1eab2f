// RUN: %trap %s --passes 'tile|nest'
/* The result may be one of the operands or overlap one by a single element, and each element's
   terms must be added in order, not as per-tile subtotals. */
#include "Inputs/trap.h"

__attribute__((noinline)) void multiply(double *c, const double *a, const double *b, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

static double pool[4 * 200 * 200];

int main(void) {
  SWEEP(int, n, -1, 0, 1, 2, 3, 7, 8, 9, 31, 32, 33, 70, 200) {
    int cells = n > 0 ? n * n : 0;
    double *a = HIDE(pool), *b = a + cells;
    SWEEP(int, at, 2 * cells, 0, cells, 2 * cells - (cells > 0), cells / 2 + n / 2) {
      if (n > 100 && at != 2 * cells && at != cells)
        continue;
      fill_reals(pool, 3 * cells);
      multiply(pool + at, a, b, n);
      mix_reals(pool, 3 * cells);
    }
    report("product", n);
  }
  return 0;
}
