/* Fusion: loops over the same range each make their own trip through memory. */
// technique: Fusion | loopx-fuse | 28%
#include "harness.h"

KERNEL void pay(double *gross, double *net, const double *hours, int n, double rate) {
  for (int i = 0; i < n; i++)
    gross[i] = hours[i] * rate;
  for (int i = 0; i < n; i++)
    net[i] = gross[i] * 0.7 + hours[i];
}

void run(void) {
  int n = sized(5000, 100000);
  double *gross = doubles(n), *net = doubles(n), *hours = doubles(n);
  TIMED(800, pay(gross, net, hours, n, 17.5));
  mix(gross, n * sizeof *gross);
  mix(net, n * sizeof *net);
}
