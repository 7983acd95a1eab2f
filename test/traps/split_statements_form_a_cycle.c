// RUN: %trap %s --passes 'fission'
/* The simple statement looks separable from the recurrence, but overlapping arrays feed one into
   the other. The two fills cannot become two separate fills when they overlap, nor when a saved
   value is needed later. */
#include "Inputs/trap.h"

__attribute__((noinline)) void recur_and_map(uint32_t *a, const uint32_t *b, uint32_t *c,
                                             const uint32_t *d, int n) {
  for (int i = 0; i < n; i++) {
    a[i + 1] = a[i] * 3 + b[i];
    c[i] = d[i] * 7 + 1;
  }
}

__attribute__((noinline)) void two_fills(uint32_t *x, uint32_t *y, int n) {
  for (int i = 0; i < n; i++) {
    x[i] = 0;
    y[i] = UINT32_MAX;
  }
}

__attribute__((noinline)) uint32_t saved_value(uint32_t *restrict a, uint32_t *restrict c, int n) {
  uint32_t old = 0;
  for (int i = 0; i < n; i++) {
    old = a[i + 1];
    a[i + 1] = a[i] * 3 + old;
    c[i] = old * 7 + c[i];
  }
  return old;
}

static uint32_t A[4200], B[4200], C[4200], D[4200];
static void check(int n) {
  uint32_t *all[] = {A, B, C, D};
  for (int k = 0; k < 4; k++)
    mix_bytes(all[k], (n + 80) * sizeof *A), fill(all[k], n + 80);
}

int main(void) {
  SWEEP(int, n, SIZES) {
    uint32_t *a = HIDE(A + 40), *b = HIDE(B + 40), *c = HIDE(C + 40), *d = HIDE(D + 40);
    check(n);
    SWEEP(int, shift, -33, -2, -1, 0, 1, 2, 8, 33) {
      recur_and_map(a, b, c, d, n);
      recur_and_map(a, b, b + shift, d, n);
      check(n);
      recur_and_map(a, b, c, a + shift, n);
      check(n);
      recur_and_map(a, b, a + shift, d, n);
      two_fills(c, c + shift, n);
      check(n);
    }
    report("cycle", n);
    mix(saved_value(a, c, n));
    check(n);
    report("saved", n);
  }
  return 0;
}
