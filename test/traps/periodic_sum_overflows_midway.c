// RUN: %trap %s --passes 'closed-form'
/* The totals wrap, so halving or dividing after a wrapped product is wrong; some terms wrap in 32
   bits before they are widened; and the common period of two large moduli does not fit in 32 bits.
 */
#include "Inputs/trap.h"

#include <limits.h>

__attribute__((noinline)) uint32_t multiples(uint32_t n, uint32_t k) {
  uint32_t s = 0;
  for (uint32_t i = 0; i < n; i++)
    if (i % k == 0)
      s += i;
  return s;
}

__attribute__((noinline)) uint64_t odd_squares(uint32_t from, uint32_t n) {
  uint64_t s = 0;
  for (uint32_t i = from; i != from + n; i++)
    if (i & 1)
      s += i * i;
  return s;
}

__attribute__((noinline)) uint64_t either_divides(uint32_t from, uint32_t to, uint32_t p,
                                                  uint32_t q) {
  uint64_t s = 0;
  for (uint32_t i = from; i < to; i++)
    if (i % p == 0 || i % q == 0)
      s += i;
  return s;
}

__attribute__((noinline)) int64_t three_or_five(int from, int to) {
  int64_t s = 0;
  for (int i = from; i < to; i++)
    if (i % 3 == 0 || i % 5 == 0)
      s += i;
  return s;
}

int main(void) {
  SWEEP(int, n, SIZES, 65537, 200003) {
    mix(three_or_five(HIDE(0), n));
    if (n < 0)
      continue;
    SWEEP(uint32_t, k, 1, 2, 3, 65536, UINT32_MAX) mix(multiples(n, k));
    SWEEP(uint32_t, from, 0, 65530, 0xfffffff0) mix(odd_squares(from, n));
    SWEEP(uint32_t, from, 0, UINT32_MAX - n)
    SWEEP(uint32_t, p, 4, 65536) SWEEP(uint32_t, q, p, 6, 65537)
        mix(either_divides(from, from + n, p, q));
    mix(three_or_five(INT_MAX - n, HIDE(INT_MAX)));
    mix(three_or_five(HIDE(INT_MIN), INT_MIN + n));
    report("total", n);
  }
  return 0;
}
