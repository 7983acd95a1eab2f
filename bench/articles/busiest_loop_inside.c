/* Interchange: the long loop is outside and the short one inside. */
// technique: Busiest loop inside | loopx-interchange | 33% less time
#include "harness.h"

KERNEL unsigned total(const unsigned *table, int rows, int columns) {
  unsigned sum = 0;
  for (int column = 0; column < columns; column++)
    for (int row = 0; row < rows; row++)
      sum += table[row * columns + column];
  return sum;
}

void run(void) {
  int rows = hide(5), columns = hide(100);
  unsigned *table = (unsigned *)ints(rows * columns), sum = 0;
  TIMED(sized(10000, 200000), sum += total(table, hide(rows), columns));
  mix(&sum, sizeof sum);
}
