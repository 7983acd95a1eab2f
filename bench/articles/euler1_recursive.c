/* Recursion to loop: the sum of the multiples of 3 or 5, by tail calls. */
// technique: Recursion to loop | loopx-tailrec | as fast as a for loop
// technique: Recursion to formula | loopx-tailrec,loopx-closed-form |
#include "harness.h"

static long inner(long acc, long n, long end) {
  if (n == end)
    return acc;
  if (n % 3 == 0)
    return inner(acc + n, n + 1, end);
  if (n % 5 == 0)
    return inner(acc + n, n + 1, end);
  return inner(acc, n + 1, end);
}

KERNEL long euler1(long end) { return inner(0, 1, end); }

void run(void) {
  long sum = 0;
  TIMED(40, sum += euler1(sized(50001, 1000001)));
  mix(&sum, sizeof sum);
}
