// RUN: %trap %s --passes 'fuse'
/* The second loop needs the final value of a scalar or memory cell from the first, or its bound
   comes from it, or the two counts differ; both loops adding into one double also fixes the order.
 */
#include "Inputs/trap.h"

__attribute__((noinline)) void through_cell(uint32_t *restrict out, const uint32_t *restrict a,
                                            uint32_t *restrict cell, int n) {
  for (int i = 0; i < n; i++)
    *cell = *cell * 3 + a[i];
  for (int i = 0; i < n; i++)
    out[i] = a[i] - *cell;
}

__attribute__((noinline)) void last_store(uint32_t *restrict out, const uint32_t *restrict a,
                                          uint32_t *restrict cell, int n, uint32_t limit) {
  for (int i = 0; i < n; i++)
    if (a[i] > limit)
      *cell = a[i];
  for (int i = 0; i < n; i++)
    out[i] += *cell;
}

__attribute__((noinline)) double both_sums(const double *x, const double *y, int n) {
  double s = 0;
  for (int i = 0; i < n; i++)
    s += x[i];
  for (int i = 0; i < n; i++)
    s += y[i];
  return s;
}

__attribute__((noinline)) void own_bounds(uint32_t *a, uint32_t *b, const int *count, int n) {
  for (int i = 0; i < n; i++)
    a[i] = (a[i] + 7) & 1023;
  int m = *count;
  for (int i = 0; i < m; i++)
    b[i] += a[i];
}

static uint32_t a[4100], out[4100];
static double x[4100], y[4100];

int main(void) {
  fill_reals(x, 4100);
  fill_reals(y, 4100);
  SWEEP(int, n, SIZES) {
    fill(a, 4100);
    uint32_t cell = 1;
    through_cell(out, a, &cell, n);
    SWEEP(uint32_t, limit, 0, 0xf0000000, UINT32_MAX) last_store(out, a, &cell, n, limit);
    mix_real(both_sums(HIDE(x), HIDE(y), n));
    SWEEP(int, m, n, n - 1, n + 1, 0, -1) own_bounds(HIDE(a), HIDE(out), &m, n);
    if (n > 0)
      a[n - 1] = n, own_bounds(HIDE(a), HIDE(out), (int *)a + n - 1, n);
    mix(cell);
    mix_bytes(out, sizeof out);
    report("final", n);
  }
  return 0;
}
