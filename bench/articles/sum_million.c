/* Unrolling and split accumulators: the sum of 10,000 and of 1,000,000 elements. */
// technique: Unrolling by 2 | loopx-unroll<factor=2> | 15-43%; 18.9%
// technique: Unrolling by 3 | loopx-unroll<factor=3> | 15-43%
// technique: Split accumulators | loopx-accumulate |
#include "harness.h"

KERNEL unsigned sum(const unsigned *tab, int n) {
  unsigned total = 0;
  for (int i = 0; i < n; ++i)
    total += tab[i];
  return total;
}

void run(void) {
  unsigned *tab = (unsigned *)ints(1000000), total = 0;
  TIMED(sized(1, 300), total += sum(tab, hide(1000000)));
  TIMED(sized(3000, 30000), total += sum(tab, hide(10000)));
  mix(&total, sizeof total);
}
