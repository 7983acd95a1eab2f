// RUN: %trap %s --passes 'nest|parallel'
/* A static array whose address never escapes, until a fast path receives it as an argument. */
#include "../Inputs/case.h"

static unsigned grid[300 * 300];

KERNEL void spread(int rows, int columns, int to, int from) {
  for (int j = 0; j < columns; j++)
    for (int i = 0; i < rows; i++)
      grid[i * columns + j + to] = grid[i * columns + j + from] * 3 + 1;
}

int main(void) {
  static const int offsets[] = {0, 1, 7, 199, 200, 201, 45000};
  for (int to = 0; to < 7; to++)
    for (int from = 0; from < 7; from++) {
      for (int i = 0; i < 300 * 300; i++)
        grid[i] = i;
      spread(hide(200), hide(200), hide(offsets[to]), hide(offsets[from]));
      unsigned sum = 0;
      for (int i = 0; i < 300 * 300; i++)
        sum = sum * 31 + grid[i];
      mix(&sum, sizeof sum);
    }
  return finish();
}
