/* While-loop unrolling and strength reduction: a to the n modulo m, with m fixed for the whole
 * loop. */
// technique: While unrolling by 3 | loopx-unroll<factor=3> | fewer tests only
#include "harness.h"

KERNEL uint64_t power(uint64_t a, uint64_t n, uint64_t m) {
  uint64_t r = 1;
  while (n > 0) {
    if (n % 2 == 1)
      r = r * a % m;
    a = a * a % m;
    n = n / 2;
  }
  return r;
}

void run(void) {
  uint64_t m = hide(1000000007), sum = 0;
  TIMED(sized(10000, 200000), sum += power(rep + 2, m - 2, m));
  mix(&sum, sizeof sum);
}
