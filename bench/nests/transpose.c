/* Transposition: one side is always read or written against the grain. */
#include "harness.h"

KERNEL void transpose(float *dst, const float *src, int rows, int columns) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      dst[j * rows + i] = src[i * columns + j];
}

void run(void) {
  int rows = sized(128, 1536), columns = sized(110, 1100);
  float *src = floats(rows * columns), *dst = floats(rows * columns);
  TIMED(sized(200, 8), transpose(dst, src, rows, columns));
  mix(dst, rows * columns * sizeof *dst);
}
