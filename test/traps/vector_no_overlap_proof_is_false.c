// RUN: %trap %s --passes 'vectorize'
/* restrict holds within one inlined call only, a pointer chosen per round has two ranges, and
   volatile accesses at distant addresses reach the same memory through a second mapping. */
#include "Inputs/trap.h"

#include <unistd.h>

static inline void absorb(uint32_t *restrict to, const uint32_t *restrict from) {
  *to += *from ^ 9;
}

__attribute__((noinline)) void chain(uint32_t *a, const uint32_t *b, int n) {
  for (int i = 0; i < n; i++)
    absorb(a + i, b + i);
}

__attribute__((noinline)) void either(uint32_t *out, const uint32_t *x, const uint32_t *y,
                                      const uint32_t *pick, uint32_t limit, int n) {
  for (int i = 0; i < n; i++) {
    const uint32_t *from = pick[i] > limit ? x : y;
    out[i] = from[i] + 3;
  }
}

__attribute__((noinline)) void device_copy(volatile uint32_t *dst, const volatile uint32_t *src,
                                           int n) {
  for (int i = 0; i < n; i++)
    dst[i] = src[i] + 1;
}

static uint32_t buf[8400], pick[4100];

int main(void) {
  int fd = memfd_create("shared", 0);
  if (fd < 0 || ftruncate(fd, 65536))
    return 2;
  volatile uint32_t *one = mmap(0, 65536, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  volatile uint32_t *two = mmap(0, 65536, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (one == MAP_FAILED || two == MAP_FAILED)
    return 2;
  fill(pick, 4100);
  SWEEP(int, n, SIZES) {
    SWEEP(int, shift, 4200, 1, 2, 7, 31) {
      fill(buf, 8400);
      chain(buf + shift, HIDE(buf), n);
      SWEEP(uint32_t, limit, 0, 1u << 31, UINT32_MAX) {
        either(buf + shift, HIDE(buf), HIDE(pick), pick, limit, n);
        either(buf + shift, HIDE((uint32_t *)0), HIDE(buf), pick, HIDE(UINT32_MAX), n);
        mix_bytes(buf, sizeof buf);
      }
      for (int i = 0; i < n; i++)
        one[i] = pick[i];
      device_copy(two + shift, one, n);
      for (int i = 0; i < n; i++)
        mix(one[shift + i]);
    }
    report("proof", n);
  }
  return 0;
}
