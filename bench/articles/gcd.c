/* While-loop unrolling: Euclid's algorithm, where the next test divides and so may not run early.
 */
// technique: While unrolling by 2 | loopx-unroll<factor=2> | 1.05x
#include "harness.h"

KERNEL int gcd(int a, int b) {
  while (b > 0) {
    int r = a % b;
    a = b;
    b = r;
  }
  return a;
}

void run(void) {
  static int v[20000];
  for (int i = 0; i < 20000; i++)
    v[i] = (int)(next_random() % 2000000000) + 1;
  unsigned sum = 0;
  TIMED(sized(3, 60), for (int i = 0; i < 10000; i++) sum += gcd(v[2 * i], v[2 * i + 1]));
  mix(&sum, sizeof sum);
}
