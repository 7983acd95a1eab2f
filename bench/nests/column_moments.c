/* Mean and variance of each column of a row-major table: an imperfect nest that walks against the
 * grain. */
#include "harness.h"

KERNEL void moments(int rows, int columns, const double table[rows][columns], double *mean,
                    double *variance) {
  for (int j = 0; j < columns; j++) {
    double sum = 0, squares = 0;
    for (int i = 0; i < rows; i++)
      sum += table[i][j];
    mean[j] = sum / rows;
    for (int i = 0; i < rows; i++)
      squares += (table[i][j] - mean[j]) * (table[i][j] - mean[j]);
    variance[j] = squares / rows;
  }
}

void run(void) {
  int rows = sized(200, 3000), columns = sized(60, 250);
  double *table = doubles(rows * columns), *mean = doubles(columns), *variance = doubles(columns);
  TIMED(sized(100, 25), moments(rows, columns, (const double (*)[columns])table, mean, variance));
  mix(mean, columns * sizeof *mean);
  mix(variance, columns * sizeof *variance);
}
