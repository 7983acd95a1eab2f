/* An inclusive range, whose iterator needs a flag to end at the largest value. */
#include "harness.h"

KERNEL unsigned sum_inclusive(const unsigned *a, size_t at, size_t last) {
  unsigned sum = 0;
  for (int done = at > last; !done;) {
    sum += a[at];
    if (at < last)
      at++;
    else
      done = 1;
  }
  return sum;
}

void run(void) {
  int n = trips(300, 4000);
  unsigned *a = (unsigned *)ints(n + 1);
  TIMED_RESULTS(20000, sum_inclusive(a, 1, n));
}
