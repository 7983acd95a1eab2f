/* Floyd-Warshall in place: the dependence exists only where i or j equals k. */
#include "harness.h"

KERNEL void shortest_paths(int *d, int n) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        int through = d[i * n + k] + d[k * n + j];
        d[i * n + j] = through < d[i * n + j] ? through : d[i * n + j];
      }
}

void run(void) {
  int n = sized(150, 450), *d = ints(n * n);
  TIMED(1, shortest_paths(d, n));
  mix(d, n * n * sizeof *d);
}
