// RUN: %trap %s --passes 'unroll'
/* Three values rotate every round and leave through different exits, so each copy must pass on the
   right ones. The variable-length array must be released every round or the stack runs out. */
#include "Inputs/trap.h"

__attribute__((noinline)) uint32_t juggle(const uint32_t *a, int n, uint32_t stop, uint32_t quit,
                                          uint32_t *state) {
  uint32_t x = 1, y = 2, z = 3;
  int i;
  for (i = 0; i < n; i++) {
    if (a[i] == stop)
      break;
    uint32_t t = x;
    x = y;
    y = z;
    if (a[i] == quit)
      return x * 7 + y + t + (uint32_t)i;
    z = t + a[i];
  }
  state[0] = x;
  state[1] = y;
  state[2] = z;
  return (uint32_t)i;
}

__attribute__((noinline)) uint32_t scratch(const uint32_t *a, int n, int size) {
  uint32_t s = 0;
  for (int i = 0; i < n; i++) {
    uint32_t room[size + (i & 1)];
    room[0] = room[size - 1] = a[i];
    __asm__ volatile("" : : "r"(room) : "memory");
    s = s * 3 + room[0] + room[size - 1];
  }
  return s;
}

static uint32_t a[4101];

int main(void) {
  fill(a, 4101);
  SWEEP(int, n, SIZES) {
    SWEEP(int, p, 0, 1, 2, 3, 4, 5, 6, 7, 8, 31, 997, 4098, 4100)
    SWEEP(int, q, 0, p, p / 2, 30, 998, 4100) {
      uint32_t state[3] = {0};
      mix(juggle(HIDE(a), n, a[p], a[q], state));
      mix_bytes(state, sizeof state);
    }
    SWEEP(int, size, 1, 4096) mix(scratch(HIDE(a), n, size));
    report("exit", n);
  }
  return 0;
}
