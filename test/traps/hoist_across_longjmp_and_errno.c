// RUN: %trap %s --passes 'licm'
/* A longjmp leaves the loop without passing its exit, so a store moved after the loop is lost.
   The invariant sqrt sets errno on every round, and must not set it when no round reaches it. */
#include "Inputs/trap.h"

#include <errno.h>
#include <math.h>
#include <setjmp.h>

static jmp_buf escape;
static uint32_t total;

__attribute__((noinline)) void give_up(void) { longjmp(escape, 1); }

__attribute__((noinline)) void add_all(const uint32_t *a, int n, uint32_t poison) {
  for (int i = 0; i < n; i++) {
    total += a[i];
    if (a[i] == poison)
      give_up();
  }
}

__attribute__((noinline)) int scale_by_root(double *a, int n, double x) {
  int errors = 0;
  for (int i = 0; i < n; i++) {
    errno = 0;
    a[i] = a[i] * sqrt(x);
    errors += errno == EDOM;
  }
  return errors;
}

__attribute__((noinline)) void attempt(const uint32_t *a, int n, uint32_t poison) {
  if (!setjmp(escape))
    add_all(a, n, poison);
}

static uint32_t a[4100];
static double d[4100];

int main(void) {
  fill(a, 4100);
  SWEEP(int, n, SIZES) {
    SWEEP(int, at, 0, 1, 8, 30, 999, 4098, 4099) {
      attempt(HIDE(a), n, a[at]);
      mix(total);
    }
    SWEEP(double, x, 2.0, -0.0, -1.0) {
      fill_reals(d, 4100);
      errno = 0;
      int errors = scale_by_root(HIDE(d), n, x);
      mix(errno == EDOM);
      mix(errors);
      mix_reals(d, n);
    }
    report("escape", n);
  }
  return 0;
}
