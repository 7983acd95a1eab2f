// RUN: %trap %s --passes 'tile|nest'
/* The transpose may overlap its source, and the sweep reads the upper-right neighbour after it was
   updated; rectangular tiles change which of those values are old and which are new. */
#include "Inputs/trap.h"

__attribute__((noinline)) void transpose(uint32_t *dst, const uint32_t *src, int rows, int cols) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      dst[j * rows + i] = src[i * cols + j];
}

__attribute__((noinline)) void relax(int n, uint32_t m[n][n], int steps) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        m[i][j] = m[i - 1][j + 1] * 3 + m[i + 1][j - 1] + m[i][j - 1] + m[i][j];
}

static uint32_t pool[2 * 260 * 260];

int main(void) {
  SWEEP(int, n, DIMS) {
    SWEEP(int, cols, n, n / 2 + 1) {
      int cells = n > 0 ? n * cols : 0;
      SWEEP(int, at, cells, 0, 1, cells / 2, cells - (cells > 0)) {
        fill(pool, 2 * cells + 1);
        transpose(pool + at, HIDE(pool), n, cols);
        mix_bytes(pool, (2 * cells + 1) * sizeof *pool);
      }
    }
    report("transpose", n);
    SWEEP(int, steps, 0, 1, 2, 9) {
      if (n > 0)
        relax(n, (void *)HIDE(pool), steps);
      mix_bytes(pool, (n * n + 1) * sizeof *pool);
    }
    report("sweep", n);
  }
  return 0;
}
