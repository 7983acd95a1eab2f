// A carried scalar that two statements write cannot be read from a copy after the first.
// RUN: %same-results --passes=simplifycfg,loopx-fission %s %t | FileCheck %s
#include "nests.h"

NEST(last_even) {
  T last = 0;
  // CHECK: :[[@LINE+1]]:3: split the loop
  for (int i = 0; i < n; i++) {
    c[i] = 1;
    if (a[i] & 1)
      continue;
    if (i < 3) {
      last = a[i];
      continue;
    }
    last = 7;
  }
  b[0] = last;
}
