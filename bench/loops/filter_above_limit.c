/* Copies the elements above a limit to the front of another array. A branch-free
   vector compress wins. */
#include "harness.h"

KERNEL int keep_above(int *out, const int *in, int n, int limit) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (in[i] > limit)
      out[kept++] = in[i];
  return kept;
}

void run(void) {
  int n = trips(5000, 100000), *in = ints(n), *out = ints(n);
  TIMED_RESULTS(376, keep_above(out, in, n, rep * 381 % 1000));
  mix(out, n * sizeof *out);
}
