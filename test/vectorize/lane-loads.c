// Scalar loads that fill a vector's lanes stay ahead of the conditional stores between them.
// RUN: %same-results %s %t | FileCheck %s
#include "sweep.h"

KERNEL unsigned hash(int *table, const int *a, const int *restrict places, long n) {
  unsigned state = 0;
  // CHECK: :[[@LINE+1]]:3: remark: vectorised
  for (long i = 0; i < n; i++) {
    unsigned value = a[i];
    state = state * 31 + (value * value >> 3) * value + (value >> 5) * value;
    if (places[i] > 0)
      table[places[i]] = 9;
  }
  return state;
}

DRIVER int main(void) {
  static int a[900], places[900];
  RANGE (i, 0, 899)
    a[i] = 7 * i, places[i] = i;
  printf("%u\n", hash(a, a, places, hide(900)));
}
