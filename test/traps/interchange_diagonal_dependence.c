// RUN: %trap %s --passes 'interchange|nest'
/* The nests walk down columns, but an element comes from a diagonal neighbour, so row order reads
   it at the wrong time. In the last nest the outer index appears in no subscript and still carries
   a dependence. */
#include "Inputs/trap.h"

uint32_t grid[264][264];

__attribute__((noinline)) void neighbour(int rows, int cols, int di, int dj) {
  for (int j = 0; j < cols; j++)
    for (int i = 0; i < rows; i++)
      grid[i + 2][j + 2] = grid[i + 2 + di][j + 2 + dj] * 3 + 1;
}

__attribute__((noinline)) void fixed_diagonal(void) {
  for (int j = 1; j < 256; j++)
    for (int i = 0; i < 256; i++)
      grid[i][j] += grid[i + 1][j - 1];
}

__attribute__((noinline)) void repeated_sweep(int times, int rows) {
  for (int t = 0; t < times; t++)
    for (int i = 0; i < rows; i++)
      grid[i][0] = grid[i + 1][0] * 3 + (uint32_t)t;
}

static void check(int n) { mix_bytes(grid, (n + 4) * sizeof grid[0]); }

int main(void) {
  SWEEP(int, n, DIMS) {
    for (int i = 0; i < 264; i++)
      fill(grid[i], 264);
    SWEEP(int, di, -1, 0, 1, 2) SWEEP(int, dj, -2, -1, 0, 1) {
      neighbour(n, n + dj, di, dj);
      check(n);
    }
    fixed_diagonal();
    check(256);
    repeated_sweep(n, n);
    check(n);
    report("diagonal", n);
  }
  return 0;
}
