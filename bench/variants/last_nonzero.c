/* A backward scan for the end of the significant digits. */
#include "harness.h"

KERNEL long significant(const int *digits, long n) {
  while (n > 0 && digits[n - 1] == 0)
    n--;
  return n;
}

void run(void) {
  int n = trips(300, 4000), *digits = ints(n);
  for (int i = n / 8; i < n; i++)
    digits[i] = 0;
  TIMED_RESULTS(40000, significant(digits, n));
}
