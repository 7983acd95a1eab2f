// RUN: %trap %s --passes 'closed-form|unroll'
/* The count is narrower than the quotient, the value wraps past zero before it meets the test, the
   operands need 128 bits, or every subtraction rounds, so a single division gives another answer.
 */
#include "Inputs/trap.h"

#include <math.h>

__attribute__((noinline)) uint32_t narrow_count(uint32_t a, uint32_t b) {
  unsigned char q = 0;
  while (a >= b)
    a -= b, q++;
  return q * 65537u + a;
}

__attribute__((noinline)) uint32_t until_zero(uint16_t a, uint16_t b) {
  uint32_t q = 0;
  while (a != 0)
    a -= b, q++;
  return q;
}

__attribute__((noinline)) uint64_t at_least_once(uint32_t a, uint32_t b) {
  uint32_t q = 0;
  do
    a -= b, q++;
  while (a >= b);
  return (uint64_t)q << 32 | a;
}

__attribute__((noinline)) uint64_t very_wide(unsigned __int128 a, unsigned __int128 b) {
  uint64_t q = 0;
  while (a >= b)
    a -= b, q++;
  return q * 31 + (uint64_t)(a >> 64) * 7 + (uint64_t)a;
}

__attribute__((noinline)) double wrap_angle(double a, double turn) {
  while (a >= turn)
    a -= turn;
  return a;
}

int main(void) {
  SWEEP(int, n, SIZES) {
    if (n < 0)
      continue;
    SWEEP(uint32_t, b, 1, 3, UINT32_MAX) mix(narrow_count(n, b));
    SWEEP(uint16_t, b, 1, 3, 255, 65535) mix(until_zero((uint16_t)n, b));
    SWEEP(uint32_t, b, 1 << 20, 0x80000001, UINT32_MAX)
    SWEEP(uint32_t, a, n, b, UINT32_MAX - n) mix(at_least_once(a, b));
    SWEEP(int, shift, 0, 40, 63, 64, 110)
    mix(very_wide(((unsigned __int128)n * 7 << shift) + 5, ((unsigned __int128)3 << shift) + 1));
    SWEEP(double, turn, 1.0, 0.1, 6.283185307179586, INFINITY, NAN)
    SWEEP(double, a, n, -0.0, -n) mix_real(wrap_angle(a, turn));
    report("wrap", n);
  }
  return 0;
}
