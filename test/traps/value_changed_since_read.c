// RUN: %trap %s --passes 'specialize|unroll|tailrec|licm|strength'
/* In each loop a rewrite that reads or writes earlier, later or in place would get another value. */
#include "Inputs/trap.h"

#define KERNEL __attribute__((noinline))

/* Each channel reads the one that was stored just before it. */
KERNEL void ripple(uint32_t *to, const uint32_t *weights, int n) {
  for (int i = 0; i < n; i++, to += 4) {
    to[1] = to[0] + weights[0];
    to[2] = to[1] + weights[1];
    to[3] = to[2] + weights[2];
    to[4] = to[3] + weights[3];
  }
}

/* The first pixel is read before a store that may change it. */
KERNEL void blend(uint32_t *to, const uint32_t *a, const uint32_t *b, uint32_t *mark, int n) {
  for (int i = 0; i < n; i++, to += 4) {
    uint32_t red = a[0], green = a[1], blue = a[2], alpha = a[3];
    *mark = i;
    to[0] = red + b[0];
    to[1] = green + b[1];
    to[2] = blue + b[2];
    to[3] = alpha + b[3];
  }
}

/* The rows could be joined, but the last value is wanted afterwards. */
KERNEL uint32_t last_scaled(uint32_t *to, const uint32_t *from, long height, long width) {
  uint32_t last;
  long y = 0;
  do {
    long x = 0;
    do
      to[y * width + x] = last = from[y * width + x] * 3;
    while (++x < width);
  } while (++y < height);
  return last;
}

/* The test reads memory that is safe to read ahead, but that the body changes. */
uint32_t level;

KERNEL void rise(const uint32_t *steps) {
  while (level < 5000)
    level += *steps++ % 64;
}

/* Each call changes its own copy of the record. */
struct record {
  long fields[6];
} records[40];

KERNEL long last_field(struct record own, int n) {
  own.fields[n % 6] += n;
  return n ? last_field(records[n], n - 1) : own.fields[0];
}

/* The total must be in memory at the early exit too. */
KERNEL void add_until_small(uint32_t *total, const uint32_t *items, int n) {
  for (int i = 0; i < n; i++) {
    *total += items[i];
    if (items[i] % 16 == 0)
      break;
  }
}

/* The dividend wraps, so its remainder does not count on. */
KERNEL void slots(uint32_t *to, uint32_t ticket, uint32_t size, int n) {
  for (int i = 0; i < n; i++)
    to[i] = ticket++ % size;
}

int main(void) {
  static uint32_t cells[2000];
  SWEEP(int, n, 1, 3, 33) {
    fill(cells, 2000);
    ripple(cells, cells + 1000, n);
    blend(cells + 200, cells + 1100, cells + 1200, cells + 1101, n);
    mix(last_scaled(cells + 400, cells + 1400, HIDE(9), n));
    add_until_small(cells + 900, cells + 1500, 10 * n);
    slots(cells + 800, HIDE(-9), HIDE(7), n);
    level = n;
    rise(cells);
    mix(level);
    mix(last_field(records[0], n));
    mix_bytes(cells, sizeof cells);
    mix_bytes(records, sizeof records);
    report("n", n);
  }
}
