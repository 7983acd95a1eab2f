// RUN: %trap %s --passes 'interchange|nest'
/* i * ld + j names each element once only while the row length is at most |ld|. With a short, zero
   or negative leading dimension, or an offset that reaches into the next row, the visiting order
   matters. */
#include "Inputs/trap.h"

__attribute__((noinline)) void update(uint32_t *m, int rows, int cols, int ld) {
  for (int j = 0; j < cols; j++)
    for (int i = 0; i < rows; i++)
      m[i * ld + j] = m[i * ld + j] * 3 + (uint32_t)i;
}

__attribute__((noinline)) void stamp(uint32_t *m, long rows, long cols, long ld) {
  for (long j = 0; j < cols; j++)
    for (long i = 0; i < rows; i++)
      m[i * ld + j] = (uint32_t)(i * 1000 + j);
}

__attribute__((noinline)) void next_in_row(uint32_t *m, long n) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++)
      m[i * n + j] += m[i * n + j + 1] * 3;
}

__attribute__((noinline)) void fixed_width(uint32_t *m, int rows, int cols) {
  for (int j = 0; j < cols; j++)
    for (int i = 0; i < rows; i++)
      m[i * 256 + j] = m[i * 256 + j] * 3 + (uint32_t)j;
}

static uint32_t buf[69000];

int main(void) {
  fill(buf, 69000);
  SWEEP(int, n, DIMS) {
    int size = n > 0 ? n : 0, used = (size + 2) * (size + 2);
    SWEEP(int, ld, size + 1, size, size - 1, size / 2, 1, 0, -1, 1 - size, -size) {
      uint32_t *m = buf + (ld < 0 ? size * size : 0);
      update(m, n, n, ld);
      mix_bytes(buf, used * sizeof *buf);
      stamp(m, n, n, ld);
      mix_bytes(buf, used * sizeof *buf);
    }
    report("leading", n);
    next_in_row(HIDE(buf), n);
    mix_bytes(buf, used * sizeof *buf);
    report("next", n);
    SWEEP(int, cols, 255, 256, 257, 300) fixed_width(HIDE(buf), n, cols);
    mix_bytes(buf, sizeof buf);
    report("width", n);
  }
  return 0;
}
