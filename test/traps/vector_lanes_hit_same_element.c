// RUN: %trap %s --passes 'vectorize'
/* Repeated indices, repeated pointers and a zero stride make several lanes update one element.
   In the last loop a field is written and read back within the round. */
#include "Inputs/trap.h"

__attribute__((noinline)) void tally(uint32_t *restrict bins, const uint32_t *restrict index,
                                     int n) {
  for (int i = 0; i < n; i++)
    bins[index[i]] += (uint32_t)i;
}

__attribute__((noinline)) void retain(uint32_t **restrict copy, uint32_t *const *restrict items,
                                      int n) {
  for (int i = 0; i < n; i++) {
    *items[i] += 1;
    copy[i] = items[i];
  }
}

__attribute__((noinline)) void strided(uint32_t *y, long ystep, const uint32_t *x, long xstep,
                                       int n) {
  for (int i = 0; i < n; i++)
    y[i * ystep] = y[i * ystep] * 3 + x[i * xstep];
}

__attribute__((noinline)) void records(uint32_t *r, int n, uint32_t v) {
  for (int i = 0; i < n; i++) {
    r[3 * i + 1] = v;
    r[3 * i] ^= r[3 * i + 3];
    r[3 * i + 1] += r[3 * i];
  }
}

static uint32_t buf[16500], other[16500], index_of[4100], *items[4100], *copy[4100];

int main(void) {
  fill(buf, 16500);
  fill(other, 16500);
  SWEEP(int, n, SIZES) {
    SWEEP(int, period, 5000, 1, 2, 3, 7, 8, 17) {
      for (int i = 0; i < n; i++)
        items[i] = buf + (index_of[i] = i % period);
      tally(HIDE(buf), HIDE(index_of), n);
      retain(HIDE(copy), HIDE(items), n);
    }
    SWEEP(long, ystep, 1, 2, 0, -1) SWEEP(long, xstep, 1, 0, -1, -2) {
      strided(buf + 8250, ystep, HIDE(other + 8250), xstep, n);
      strided(buf + 8250, ystep, HIDE(buf + 8253), xstep, n);
    }
    records(HIDE(buf), n, other[0]);
    mix_bytes(buf, sizeof buf);
    report("same", n);
  }
  return 0;
}
