// RUN: %trap %s --passes 'accumulate|vectorize'
/* Ties must go to the first or the last index as written, the start may never be beaten, every
   element may equal the type's limit, and the recorded position wraps, so the largest one is not
   the latest. */
#include "Inputs/trap.h"

#include <limits.h>

__attribute__((noinline)) int first_min(const int *a, int n, int best) {
  int at = -7;
  for (int i = 0; i < n; i++)
    if (a[i] < best)
      best = a[i], at = i;
  return at;
}

__attribute__((noinline)) int last_max(const int *a, int n) {
  int best = INT_MIN, at = -1;
  for (int i = 0; i < n; i++)
    if (a[i] >= best)
      best = a[i], at = i;
  return at;
}

__attribute__((noinline)) int byte_max_backward(const unsigned char *a, int n) {
  int at = n;
  unsigned char best = 0;
  for (int i = n - 1; i >= 0; i--)
    if (a[i] > best)
      best = a[i], at = i;
  return at;
}

__attribute__((noinline)) uint32_t last_label(const int *a, int n, int key, uint32_t base) {
  uint32_t label = 12345;
  for (int i = 0; i < n; i++)
    if (a[i] == key)
      label = base + (uint32_t)i * 4;
  return label;
}

static int a[4100];
static unsigned char b[4100];

int main(void) {
  SWEEP(int, n, SIZES) {
    SWEEP(int, ground, 0, 200, INT_MAX, INT_MIN)
    SWEEP(uint32_t, rarity, 1, 2, 9, 300, UINT32_MAX) SWEEP(int, spike, -1, 255) {
      for (int i = 0; i < n; i++)
        b[i] = (unsigned char)(a[i] = rnd() % rarity ? ground : spike);
      SWEEP(int, start, INT_MAX, 0, INT_MIN) mix(first_min(HIDE(a), n, start));
      mix(last_max(HIDE(a), n));
      mix(byte_max_backward(HIDE(b), n));
      SWEEP(uint32_t, base, 0, 0x7ffffff0, 0xfffffff0) mix(last_label(HIDE(a), n, spike, base));
    }
    report("ties", n);
  }
  return 0;
}
