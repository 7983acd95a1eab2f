/* Gauss-Seidel sweeps: every point waits for its left and upper neighbours, but a skewed wavefront
 * is independent. */
#include "harness.h"

KERNEL void relax(double *u, int n, int steps) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i * n + j] =
            (u[(i - 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1] + u[(i + 1) * n + j]) * 0.25;
}

void run(void) {
  int n = sized(100, 600);
  double *u = doubles(n * n);
  TIMED(1, relax(u, n, hide(45)));
  mix(u, n * n * sizeof *u);
}
