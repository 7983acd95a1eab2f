/* Matrix times vector: each row is one chain of dependent additions, and the rows are independent.
 */
#include "harness.h"

KERNEL void matvec(float *out, const float *w, const float *x, int rows, int columns) {
  for (int i = 0; i < rows; i++) {
    float sum = 0;
    for (int j = 0; j < columns; j++)
      sum += w[i * columns + j] * x[j];
    out[i] = sum;
  }
}

void run(void) {
  int rows = sized(96, 768), columns = sized(72, 288);
  float *w = floats(rows * columns), *x = floats(columns), *out = floats(rows);
  TIMED(sized(800, 250), matvec(out, w, x, rows, columns));
  mix(out, rows * sizeof *out);
}
