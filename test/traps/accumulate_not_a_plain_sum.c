// RUN: %trap %s --passes 'accumulate|vectorize'
/* Partial signed sums overflow although the running sum never does; the other updates flip sign,
   saturate, carry past 64 bits, or read the running value, so they cannot be split into independent
   64-bit parts. */
#include "Inputs/trap.h"

#include <limits.h>

__attribute__((noinline)) int64_t balanced(const int *a, int n) {
  int s = 0;
  for (int i = 0; i < n; i++)
    s += a[i];
  return s;
}

__attribute__((noinline)) uint32_t flipping(const uint32_t *a, int n, uint32_t s) {
  for (int i = 0; i < n; i++)
    s = a[i] - s;
  return s;
}

__attribute__((noinline)) int clamped(const uint32_t *a, int n, int top) {
  int s = 0;
  for (int i = 0; i < n; i++) {
    s += (signed char)a[i];
    s = s > top ? top : s;
  }
  return s;
}

__attribute__((noinline)) uint32_t lagging(const uint32_t *a, int n) {
  uint32_t s = 9, before = 0;
  for (int i = 0; i < n; i++) {
    before = s;
    s += a[i];
  }
  return before;
}

__attribute__((noinline)) unsigned __int128 wide(const uint32_t *a, int n) {
  unsigned __int128 s = 0;
  for (int i = 0; i < n; i++)
    s += (uint64_t)a[i] * a[i];
  return s;
}

static int v[4100];
static uint32_t a[4100];

int main(void) {
  fill(a, 4100);
  SWEEP(int, n, SIZES) {
    SWEEP(int, size, 10, INT_MAX - 1) {
      for (int i = 0; i < n; i++)
        v[i] = i % 2 ? -size : size - i % 4 / 2;
      mix(balanced(HIDE(v), n));
    }
    SWEEP(uint32_t, start, 0, 77) mix(flipping(HIDE(a), n, start));
    SWEEP(int, top, 0, 100, INT_MAX) mix(clamped(HIDE(a), n, top));
    mix(lagging(HIDE(a), n));
    unsigned __int128 w = wide(HIDE(a), n);
    mix((uint64_t)w);
    mix((uint64_t)(w >> 64));
    report("sum", n);
  }
  return 0;
}
