// technique: "Nothing" <at> all & more | no-op-function | 12%
#include "harness.h"

KERNEL void scale(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] ^= i;
}

void run(void) {
  int n = trips(100, 1000), *a = ints(n);
  TIMED(1599, scale(a, n));
  mix(a, n * sizeof *a);
}
