// RUN: %trap %s --passes 'licm'
/* The invariant quotient and load are reached only for some data. When they are not reached the
   divisor is 0, the division is INT_MIN / -1, or the pointer is null, so evaluating them before the
   loop crashes. */
#include "Inputs/trap.h"

#include <limits.h>

__attribute__((noinline)) uint32_t weigh(const uint32_t *a, int n, uint32_t limit, int num, int den,
                                         const uint32_t *extra) {
  uint32_t s = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] > limit)
      s += (uint32_t)(num / den) * a[i] + *extra;
    else
      s ^= a[i];
  }
  return s;
}

__attribute__((noinline)) uint32_t until_stop(const uint32_t *a, int n, uint32_t stop,
                                              uint32_t total, uint32_t parts) {
  uint32_t s = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] == stop)
      break;
    if ((uint32_t)i >= total / parts)
      break;
    s += a[i] * (total % parts + 1);
  }
  return s;
}

static uint32_t a[4100];

int main(void) {
  fill(a, 4100);
  uint32_t *none = HIDE((uint32_t *)0);
  SWEEP(int, n, SIZES) {
    SWEEP(int, num, 1000003, INT_MIN) {
      SWEEP(int, den, 1, 7, -9) mix(weigh(a, n, HIDE(1u << 30), num, den, HIDE(a + 5)));
      SWEEP(int, den, 0, -1, 3) mix(weigh(a, n, HIDE(UINT32_MAX), num, den, none));
    }
    SWEEP(uint32_t, parts, 1, 7, 5000) mix(until_stop(a, n, a[3000], HIDE(20011u), parts));
    mix(until_stop(a, n, a[0], HIDE(20011u), HIDE(0u)));
    report("untaken", n);
  }
  return 0;
}
