// RUN: %trap %s --passes 'tailrec'
/* The calls are in tail position, but each passes on the address of its own local, alloca or
   variable-length array, so frames cannot share storage. The struct argument is rebuilt from its
   own old fields. */
#include "Inputs/trap.h"

#include <alloca.h>

struct link {
  const struct link *up;
  uint32_t value;
};
struct state {
  uint64_t a, b, c, d;
};

__attribute__((noinline)) uint32_t chain(const uint32_t *a, int n, const struct link *up) {
  if (n <= 0) {
    uint32_t s = 0;
    for (; up; up = up->up)
      s = s * 3 + up->value;
    return s;
  }
  struct link here = {up, a[0]};
  return chain(a + 1, n - 1, &here);
}

__attribute__((noinline)) uint32_t fold(const uint32_t *row, int width, int n) {
  if (n <= 0)
    return row[0] + row[width - 1];
  uint32_t next[width];
  for (int i = 0; i < width; i++)
    next[i] = row[width - 1 - i] * 2 + row[i];
  return fold(next, width, n - 1) + 1;
}

__attribute__((noinline)) uint32_t older(const uint32_t *before, const uint32_t *earlier, int n) {
  if (n <= 0)
    return *before * 3 + *earlier;
  uint32_t *now = alloca(sizeof *now);
  *now = (uint32_t)n;
  *now += *before + *earlier;
  return older(now, before, n - 1);
}

__attribute__((noinline)) uint64_t rotate(struct state s, struct state t, int n) {
  if (n <= 0)
    return s.a + 3 * s.b + 5 * s.c + 7 * s.d + t.a;
  return rotate(t, (struct state){s.d, s.a + t.b, s.b, s.c}, n - 1);
}

static uint32_t a[4100];

int main(void) {
  fill(a, 4100);
  SWEEP(int, n, SIZES) {
    mix(chain(HIDE(a), n, 0));
    SWEEP(int, width, 1, 2, 9) mix(fold(HIDE(a), width, n));
    mix(older(HIDE(a), HIDE(a + 1), n));
    mix(rotate((struct state){a[0], a[1], a[2], a[3]}, (struct state){a[4], a[5], a[6], a[7]}, n));
    report("frame", n);
  }
  return 0;
}
