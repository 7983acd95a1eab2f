// RUN: %trap %s --passes 'strength|split'
/* A counter that resets at k does not follow i % k when i or k is negative, the start is not 0, or
   the step exceeds k. With k == 0 the remainder is never evaluated. */
#include "Inputs/trap.h"

#include <limits.h>

__attribute__((noinline)) void phases(int *out, int first, int last, int k) {
  for (int i = first; i < last; i++)
    out[i - first] = i % k;
}

__attribute__((noinline)) uint32_t stepped(int first, int n, int step, int k) {
  uint32_t s = 0;
  for (int t = 0, i = first; t < n; t++, i += step)
    s = s * 31 + (uint32_t)(i % k) + (uint32_t)(i / k) * 7;
  return s;
}

__attribute__((noinline)) uint32_t every_kth(const uint32_t *a, int n, int k) {
  uint32_t s = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] % 3 == 0)
      continue;
    if (k != 0 && i % k == 0)
      s += a[i];
    s ^= (uint32_t)i;
  }
  return s;
}

static int out[4100];
static uint32_t a[4100];

int main(void) {
  fill(a, 4100);
  SWEEP(int, n, SIZES) {
    SWEEP(int, k, 1, -1, 2, 7, -7, 32, 5000, INT_MAX, INT_MIN) {
      SWEEP(int, first, 0, 5, 7, -1, -20, -5000, INT_MAX - 4099, INT_MIN + 4) {
        phases(HIDE(out), first, first + n, k);
        mix_bytes(out, n > 0 ? n * sizeof *out : 0);
      }
      SWEEP(int, first, 0, 40, -40)
      SWEEP(int, step, 0, 1, -1, 3, 7, 100) mix(stepped(first, n, step, k));
      mix(every_kth(HIDE(a), n, k));
    }
    mix(every_kth(HIDE(a), n, HIDE(0)));
    if (n <= 0)
      phases(out, 0, n, HIDE(0));
    report("phase", n);
  }
  return 0;
}
