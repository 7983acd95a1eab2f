// RUN: %trap %s --passes 'search'
/* The limit is larger than the readable memory and the match is the last readable element, so
   reading a block ahead faults. Aligning one of two compared pointers does not align the other. */
#include "Inputs/trap.h"

#include <limits.h>

__attribute__((noinline)) long find_word(const uint32_t *p, long limit, uint32_t key) {
  for (long i = 0; i < limit; i++)
    if (p[i] == key)
      return i;
  return -1;
}

__attribute__((noinline)) long mismatch(const unsigned char *a, const unsigned char *b,
                                        size_t limit) {
  size_t i = 0;
  while (i < limit && a[i] == b[i])
    i++;
  return (long)i;
}

__attribute__((noinline)) long find_backward(const unsigned char *p, unsigned char low) {
  long i = 0;
  while (p[-i] >= low)
    i++;
  return i;
}

__attribute__((noinline)) long both_set(const uint32_t *a, const uint32_t *b, long limit) {
  for (long i = 0; i < limit; i++)
    if (a[i] == 0 || b[i] == 0)
      return i;
  return -1;
}

int main(void) {
  unsigned char *x = guarded(), *y = guarded();
  uint32_t *wend = (uint32_t *)guarded() + SPAN / 4, *vend = (uint32_t *)guarded() + SPAN / 4;
  for (int i = 1; i <= 4200; i++)
    wend[-i] = i - 1, vend[-i] = 1;
  memset(x, 'a', SPAN);
  memset(y, 'a', SPAN);
  x[0] = x[SPAN - 1] = 1;
  SWEEP(int, n, SIZES) {
    if (n < 0)
      continue;
    mix(find_word(wend - n, n, HIDE(99999u)));
    SWEEP(long, limit, n + 1, n + 2, n + 64, LONG_MAX) {
      mix(find_word(wend - n - 1, limit, HIDE(0u)));
      mix(both_set(wend - n - 1, vend - n, limit));
      for (int skew = 0; skew < 34; skew++) {
        mix(mismatch(x + SPAN - 1 - n, y + skew, limit));
        mix(mismatch(y + skew, x + SPAN - 1 - n, limit == LONG_MAX ? SIZE_MAX : (size_t)limit));
      }
    }
    mix(find_backward(x + n, HIDE(' ')));
    report("edge", n);
  }
  return 0;
}
