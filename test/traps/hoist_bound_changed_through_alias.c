// RUN: %trap %s --passes 'licm'
/* The stores can land on the loop bound, on the bias, or on part of the key, so none of those loads
   is invariant. The bound can also grow, which defeats an overlap check sized from its first value.
 */
#include "Inputs/trap.h"

__attribute__((noinline)) void add_bias(int *dst, const int *src, const int *count,
                                        const int *bias) {
  for (int i = 0; i < *count; i++)
    dst[i] = (src[i] + *bias * 3) & 4095;
}

__attribute__((noinline)) void stamp(unsigned char *dst, const uint32_t *key, int n) {
  for (int i = 0; i < n; i++)
    dst[i] = (unsigned char)(*key / 251 + (*key >> 24) + i);
}

static int buf[4300], src[4300];
static uint32_t words[1100];

int main(void) {
  SWEEP(int, n, SIZES) {
    SWEEP(int, c, -1, 0, 1, n / 2, n - 1, n, 4200) SWEEP(int, b, -2, 2, n - 2, n + 5, 4201) {
      if (b == c)
        continue;
      for (int i = 0; i < 4300; i++)
        buf[i] = src[i] = rnd() & 4095;
      int *dst = HIDE(buf + 8);
      dst[c] = n;
      add_bias(dst, HIDE(src), dst + c, dst + b);
      mix_bytes(buf, sizeof buf);
    }
    report("bound", n);
    SWEEP(int, start, 0, 13, 15, 16, 17, 18, 19, 20, 21) {
      fill(words, 1100);
      stamp((unsigned char *)words + start, HIDE(words + 4), n);
      mix_bytes(words, sizeof words);
    }
    report("key", n);
  }
  return 0;
}
