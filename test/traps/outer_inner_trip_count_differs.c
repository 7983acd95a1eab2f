// RUN: %trap %s --passes 'vectorize|unroll-jam'
/* Each outer round has its own inner count. Lanes that have finished must keep their values and
   must not load: empty rows are null, and the last row ends at an inaccessible page. */
#include "Inputs/trap.h"

#include <math.h>

__attribute__((noinline)) void escape_time(int *steps, double *last, const double *c, int n,
                                           int most) {
  for (int p = 0; p < n; p++) {
    double z = 0;
    int k = 0;
    while (k < most && z * z <= 4.0) {
      z = z * z + c[p];
      k++;
    }
    steps[p] = k;
    last[p] = z;
  }
}

__attribute__((noinline)) void row_hashes(uint32_t *restrict out, const uint32_t *const *rows,
                                          const int *length, int n) {
  for (int r = 0; r < n; r++) {
    uint32_t s = 1;
    for (int k = 0; k < length[r]; k++)
      s = s * 5 + rows[r][k];
    out[r] = s;
  }
}

static int steps[4100], length[4100];
static double last[4100], c[4100];
static uint32_t out[4100];
static const uint32_t *rows[4100];

int main(void) {
  uint32_t *data = guarded();
  fill(data, SPAN / 4);
  for (int i = 0; i < 4100; i++)
    c[i] = i % 37 == 5 ? NAN : (rnd() % 3000) / 1000.0 - 2.2;
  SWEEP(int, n, SIZES) {
    SWEEP(int, most, -1, 0, 1, 9, 200) {
      escape_time(HIDE(steps), HIDE(last), HIDE(c), n, most);
      mix_bytes(steps, sizeof steps);
      mix_reals(last, n);
    }
    SWEEP(int, ragged, 0, 1) {
      for (int r = 0; r < n; r++) {
        length[r] = !ragged ? 200 : r % 5 == 3 ? -(r & 1) : (int)(rnd() % 200);
        rows[r] = length[r] > 0 ? data + SPAN / 4 - length[r] : 0;
      }
      row_hashes(out, HIDE(rows), HIDE(length), n);
      mix_bytes(out, sizeof out);
    }
    report("ragged", n);
  }
  return 0;
}
