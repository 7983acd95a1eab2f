/* Finds the index of the first smallest float. Keeping a value and an index per
   vector lane wins; ties go to the lowest index. */
#include "harness.h"

KERNEL int argmin(const float *a, int n) {
  int best = 0;
  for (int i = 1; i < n; i++)
    if (a[i] < a[best])
      best = i;
  return best;
}

void run(void) {
  int n = trips(300, 4000);
  float *a = floats(n + 256);
  TIMED_RESULTS(6000, argmin(a + (rep & 255), n));
}
