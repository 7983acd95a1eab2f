// RUN: %trap %s --passes 'vectorize'
/* Source and destination overlap at every small distance, forwards, mirrored and with different
   element widths. Loading a block before storing it misses values written by earlier rounds. */
#include "Inputs/trap.h"

__attribute__((noinline)) void forward(uint32_t *dst, const uint32_t *src, int n) {
  for (int i = 0; i < n; i++)
    dst[i] = src[i] * 3 + 1;
}

__attribute__((noinline)) void mirrored(uint32_t *dst, const uint32_t *src, int n) {
  for (int i = 0; i < n; i++)
    dst[i] = src[n - 1 - i] + 5;
}

__attribute__((noinline)) void widen(uint32_t *dst, const unsigned char *src, int n) {
  for (int i = 0; i < n; i++)
    dst[i] = src[i] * 0x01030507u + 1;
}

__attribute__((noinline)) void repeat_bytes(unsigned char *p, int distance, int n) {
  for (int i = 0; i < n; i++)
    p[i] = p[i - distance];
}

static uint32_t buf[4600], fresh[4600];
static void check(int words) {
  mix_bytes(buf, words * sizeof *buf);
  memcpy(buf, fresh, sizeof buf);
}

int main(void) {
  fill(fresh, 4600);
  check(0);
  SWEEP(int, n, -3, 0, 1, 2, 3, 7, 8, 9, 31, 32, 33, 2051) {
    uint32_t *src = HIDE(buf + 80);
    for (int k = -66; k <= 69; k++) {
      int shift = k <= 66 ? k : n + k - 68, words = k <= 66 ? n + 160 : 2 * n + 160;
      forward(src + shift, src, n);
      check(words);
      mirrored(src + shift, src, n);
      check(words);
      widen(src, (unsigned char *)src + shift, n);
      check(words);
      if (k <= 66)
        repeat_bytes((unsigned char *)src, 2 * shift + n % 2, n);
      check(n / 4 + 160);
    }
    report("overlap", n);
  }
  return 0;
}
