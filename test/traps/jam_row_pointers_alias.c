// RUN: %trap %s --passes 'unroll-jam|nest'
/* Different row pointers may be the same row, or the same row shifted, or the shared input itself,
   so two rows cannot be advanced side by side. */
#include "Inputs/trap.h"

__attribute__((noinline)) void rank_one(uint32_t **row, const uint32_t *x, const uint32_t *y,
                                        int rows, int cols) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      row[i][j] = row[i][j] * 3 + x[i] * y[j];
}

__attribute__((noinline)) void apply(uint32_t *out, uint32_t *const *row, const uint32_t *x,
                                     int n) {
  for (int i = 0; i < n; i++) {
    uint32_t s = 0;
    for (int j = 0; j < n; j++)
      s += row[i][j] * x[j];
    out[i] = s;
  }
}

static uint32_t pool[260 * 260], x[270], y[270], *row[260];

int main(void) {
  SWEEP(int, n, DIMS) {
    SWEEP(int, layout, 0, 1, 2, 3, 4, 5, 6) {
      fill(pool, (n + 2) * 260);
      fill(x, 270);
      fill(y, 270);
      for (int i = 0; i < n; i++)
        row[i] = pool + (layout == 1 ? 0 : layout == 2 ? i : layout == 3 ? n - i : i * 260);
      if (n > 2 && layout == 4)
        row[n - 2] = row[n - 3] + 1;
      if (n > 2 && layout == 5)
        row[n / 2] = y + 1;
      if (n > 2 && layout == 6)
        row[n / 2] = x;
      rank_one(HIDE(row), HIDE(x), HIDE(y), n, n);
      mix_bytes(pool, (n + 2) * 260 * sizeof *pool);
      apply(HIDE(y), HIDE(row), HIDE(x), n);
      apply(HIDE(x), HIDE(row), HIDE(x), n);
      mix_bytes(x, sizeof x);
      mix_bytes(y, sizeof y);
    }
    report("rows", n);
  }
  return 0;
}
