/* Finds the smallest and largest float. Vector accumulators win; only a zero
   result needs a second look, for its sign. */
#include "harness.h"

struct range {
  float lo, hi;
};

KERNEL struct range extent(const float *a, int n) {
  struct range e = {a[0], a[0]};
  for (int i = 1; i < n; i++) {
    if (a[i] < e.lo)
      e.lo = a[i];
    if (a[i] > e.hi)
      e.hi = a[i];
  }
  return e;
}

void run(void) {
  int n = trips(300, 4000);
  float *a = floats(n + 256);
  TIMED_RESULTS(30000, extent(a + (rep & 255), n));
}
