// RUN: %trap %s --passes 'strength'
/* Divisor 1, divisors above half the range, and dividends wider than the divisor break the usual
   reciprocal. The guarded division has divisor 0 when no element is selected. */
#include "Inputs/trap.h"

static uint64_t rnd64(void) {
  uint64_t high = rnd();
  return high << 32 | rnd();
}

__attribute__((noinline)) void divide32(uint32_t *q, const uint32_t *a, int n, uint32_t d) {
  for (int i = 0; i < n; i++)
    q[i] = a[i] / d;
}

__attribute__((noinline)) uint64_t divide64(const uint64_t *a, int n, uint64_t d) {
  uint64_t s = 0;
  for (int i = 0; i < n; i++)
    s += a[i] / d * 1000003 + a[i] % d;
  return s;
}

__attribute__((noinline)) uint64_t product_mod(const uint64_t *a, int n, uint64_t m) {
  uint64_t p = 3;
  for (int i = 0; i < n; i++)
    p = (uint64_t)(((unsigned __int128)p * a[i] + a[i]) % m);
  return p;
}

__attribute__((noinline)) uint64_t selected_mod(const uint64_t *a, int n, uint64_t above,
                                                uint32_t d) {
  uint64_t s = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > above)
      s += a[i] % d;
  return s;
}

static uint32_t a[4100], q[4100];
static uint64_t w[4100];

int main(void) {
  SWEEP(int, n, SIZES) {
    SWEEP(uint32_t, d, 1, 2, 3, 7, 19, 65535, 0x7fffffff, 0x80000000, 0x80000001, 0xfffffffe,
          0xffffffff) {
      for (int i = 0; i < n; i++)
        a[i] = i % 3 == 0 ? UINT32_MAX - i / 3 : i % 3 == 1 ? UINT32_MAX / d * d - (i & 1) : rnd();
      divide32(HIDE(q), HIDE(a), n, d);
      mix_bytes(q, sizeof q);
    }
    SWEEP(uint64_t, d, 1, 2, 7, 0xffffffff, 0x100000000, 0x100000001, INT64_MAX, 1ull << 63,
          (1ull << 63) + 1, UINT64_MAX) {
      for (int i = 0; i < n; i++)
        w[i] = i % 3 == 0   ? UINT64_MAX - i / 3
               : i % 3 == 1 ? UINT64_MAX / d * d - (i & 1)
                            : rnd64();
      mix(divide64(HIDE(w), n, d));
      mix(product_mod(HIDE(w), n, d));
      mix(selected_mod(w, n, (uint32_t)d ? d : UINT64_MAX, (uint32_t)d));
    }
    report("unsigned", n);
  }
  return 0;
}
