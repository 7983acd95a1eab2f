// RUN: %trap %s --passes 'strength'
/* The subscripts are computed in 8 or 32 bits and wrap, so a 64-bit pointer stepped by a constant
   goes elsewhere. The guarded signed product would overflow on the rounds that skip it. */
#include "Inputs/trap.h"

#include <limits.h>

__attribute__((noinline)) uint32_t ring(const uint32_t *t, int n, uint32_t start, uint32_t step) {
  uint32_t s = 0;
  for (int i = 0; i < n; i++)
    s += t[(unsigned char)(start + i * step)] ^ (uint32_t)i;
  return s;
}

__attribute__((noinline)) uint32_t centred(const uint32_t *middle, int n, int start) {
  uint32_t s = 0;
  for (int i = 0; i < n; i++)
    s += middle[(signed char)(start + i * 3)] ^ (uint32_t)i;
  return s;
}

__attribute__((noinline)) void walk(uint32_t *out, const uint32_t *t, int n, uint32_t start,
                                    uint32_t step) {
  for (int i = 0; i < n; i++)
    out[i] = t[start + (uint32_t)i * step];
}

__attribute__((noinline)) int64_t early_products(int n, int few, int big) {
  int64_t s = 0;
  for (int i = 0; i < n; i++)
    s += i < few ? i * big : i;
  return s;
}

static uint32_t t[12400], out[4100];

int main(void) {
  fill(t, 12400);
  SWEEP(int, n, SIZES) {
    SWEEP(uint32_t, start, 0, 120, 250, 255) {
      SWEEP(uint32_t, step, 0, 1, 3, 128, 255, 257) mix(ring(HIDE(t), n, start, step));
      mix(centred(HIDE(t + 128), n, (int)start));
    }
    SWEEP(uint32_t, step, 0, 1, 2, UINT32_MAX) {
      walk(HIDE(out), HIDE(t), n, HIDE(4100u), step);
      mix_bytes(out, sizeof out);
    }
    SWEEP(int, big, 5, INT_MAX / 2, INT_MIN / 2) mix(early_products(n, HIDE(3), big));
    report("wrap", n);
  }
  return 0;
}
