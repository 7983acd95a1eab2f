// RUN: %trap %s --passes 'interchange|nest'
/* The memory accesses allow row order, but the scalars do not: a floating-point total, the column
   of the last match, and a running total that is also stored. */
#include "Inputs/trap.h"

double reals[260][260];
uint32_t cells[260][260], marks[260][260];

__attribute__((noinline)) double total(int n) {
  double s = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      s += reals[i][j];
  return s;
}

__attribute__((noinline)) int last_match(uint32_t key) {
  int column = -1;
  for (int j = 0; j < 256; j++)
    for (int i = 0; i < 256; i++)
      column = cells[i][j] == key ? j : column;
  return column;
}

__attribute__((noinline)) uint32_t offsets(void) {
  uint32_t s = 0;
  for (int j = 0; j < 256; j++) {
    uint32_t at_top = s;
    for (int i = 0; i < 256; i++) {
      s += cells[i][j];
      marks[i][j] = at_top;
    }
  }
  return s;
}

__attribute__((noinline)) uint32_t running(int n) {
  uint32_t s = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      marks[i][j] = s += cells[i][j];
  return s;
}

int main(void) {
  for (int i = 0; i < 260; i++) {
    fill_reals(reals[i], 260);
    for (int j = 0; j < 260; j++)
      cells[i][j] = rnd() % 4000;
  }
  SWEEP(int, n, DIMS) {
    mix_real(total(n));
    report("total", n);
    mix(last_match(n));
    report("match", n);
    mix(offsets());
    mix_bytes(marks, sizeof marks);
    report("offsets", n);
    mix(running(n));
    mix_bytes(marks, sizeof marks);
    report("running", n);
  }
  return 0;
}
