// RUN: %trap %s --passes 'rotate'
/* The test runs once more than the body and changes state that is read afterwards; the body may run
   zero times. Values leaving through the test are those of the last test, not of the last body. */
#include "Inputs/trap.h"

__attribute__((noinline)) uint32_t drain(const uint32_t *p, int n, uint32_t stop, int *tests,
                                         uint32_t *last) {
  uint32_t s = 0, cur = 0, before = 7;
  while (cur = *p++, ++*tests, n-- > 0 && cur != stop) {
    s += cur ^ before;
    before = cur;
  }
  last[0] = cur;
  last[1] = before;
  last[2] = (uint32_t)n;
  return s;
}

__attribute__((noinline)) uint32_t count_down(const uint32_t *a, uint32_t n, uint32_t *left) {
  uint32_t x = 1, y = 2;
  while (n--) {
    uint32_t t = x;
    x = y;
    y = t + a[n];
    __asm__ volatile("" : "+r"(y));
  }
  *left = n;
  return x * 3 + y;
}

static uint32_t a[4101];

int main(void) {
  fill(a, 4101);
  SWEEP(int, n, SIZES) {
    uint32_t last[3];
    SWEEP(int, at, 0, 1, 2, 8, 32, 999, 4100) {
      int tests = 0;
      mix(drain(HIDE(a), n, a[at], &tests, last));
      mix(tests);
      mix_bytes(last, sizeof last);
    }
    if (n >= 0)
      mix(count_down(HIDE(a), n, last));
    mix(last[0]);
    report("test", n);
  }
  return 0;
}
