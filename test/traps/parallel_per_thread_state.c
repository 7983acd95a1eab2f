// RUN: %trap %s --passes 'parallel'
/* Another thread has its own errno and its own copy of the thread-local scale and counter,
   and per-thread subtotals round differently from one running total. */
#include "Inputs/trap.h"

#include <errno.h>
#include <math.h>

_Thread_local uint32_t scale = 1, rejected;

__attribute__((noinline)) void rescale(uint32_t *restrict out, const uint32_t *restrict in, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = in[i] * scale;
    if (in[i] % 16 == 0)
      rejected++;
  }
}

__attribute__((noinline)) void roots(double *restrict out, const double *restrict in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = sqrt(in[i]) / (in[i] + 3);
}

__attribute__((noinline)) double energy(const double *in, int n) {
  double s = 0;
  for (int i = 0; i < n; i++)
    s += in[i] * in[i] / (1 + in[i] * in[i]);
  return s;
}

enum { MOST = 200003 };
static uint32_t in[MOST], out[MOST];
static double x[MOST], y[MOST];

int main(void) {
  fill(in, MOST);
  for (int i = 0; i < MOST; i++)
    x[i] = in[i] / 1e9;
  SWEEP(int, n, SIZES, MOST) {
    SWEEP(uint32_t, factor, 1, 7) {
      scale = factor;
      rescale(out, in, n);
      mix_bytes(out, n > 0 ? n * sizeof *out : 0);
      mix(rejected);
    }
    SWEEP(int, bad, -1, 0, n / 2, n - 1) {
      if (bad >= 0)
        x[bad] = -1;
      errno = 0;
      roots(y, x, n);
      mix(errno == EDOM);
      mix_reals(y, n);
      if (bad >= 0)
        x[bad] = 0.5;
    }
    mix_real(energy(HIDE(x), n));
    report("thread", n);
  }
  return 0;
}
