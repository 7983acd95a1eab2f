// RUN: %trap %s --passes 'specialize|rotate|nest|vectorize|unroll|fuse|interchange|unroll-jam'
/* The `restrict` parameters of an inlined function promise nothing about its next call. Here each
   call reads what the call before it wrote, so a loop that joins two calls must drop the promise. */
#include "Inputs/trap.h"

static inline void scale_row(uint32_t *restrict to, const uint32_t *restrict from, int width) {
  for (int x = 0; x < width; x++)
    to[x] = from[x] * 3 + 1;
}

__attribute__((noinline)) void by_rows(uint32_t *to, const uint32_t *from, int height, int width) {
  for (int y = 0; y < height; y++)
    scale_row(to + y * width, from + y * width, width);
}

static inline void scale(uint32_t *restrict to, const uint32_t *restrict from) {
  *to = *from * 3 + 1;
}

__attribute__((noinline)) void by_cells(uint32_t *to, const uint32_t *from, int height, int width) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      scale(to + y * width + x, from + y * width + x);
}

int main(void) {
  static uint32_t cells[4000];
  SWEEP(int, width, 1, 2, 3, 7, 8, 33) {
    fill(cells, 4000);
    by_rows(cells + width, cells, HIDE(100), width);
    mix_bytes(cells, sizeof cells);
    by_cells(cells + 1, cells, HIDE(100), width);
    mix_bytes(cells, sizeof cells);
    report("width", width);
  }
}
