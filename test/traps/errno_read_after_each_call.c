// RUN: %trap %s --passes 'nest|vectorize|unroll-jam|interchange|licm'
/* Each trip reads errno after a call that may set it, so neither one load for several trips nor
   another order of the calls will do. */
#include "Inputs/trap.h"

#include <errno.h>
#include <math.h>

__attribute__((noinline)) void roots(int n, const int *a, uint32_t *errors, uint32_t *large) {
  errno = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      large[j * n + i] = sqrt(a[j * n + i] + 4) > 2;
      errors[j] += errno;
    }
}

int main(void) {
  static uint32_t errors[20], large[400];
  SWEEP(int, at, 0, 21, 77, 130, 399) {
    int a[400] = {0};
    a[at] = -6;
    roots(HIDE(20), a, errors, large);
    mix_bytes(errors, sizeof errors);
    report("at", at);
  }
}
