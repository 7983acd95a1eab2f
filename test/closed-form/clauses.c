// Exit tests that are not the bounds that they resemble.
// RUN: %same-results --passes=loopx-closed-form %s %t | FileCheck %s
#include "sweep.h"

// C compares the bytes as ints, which are signed.
KERNEL int narrow_limit(uint8_t x, uint8_t limit) {
  int trips = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced stepping to a bound by a division
  while (x < limit && trips < 999)
    x += 3, trips++;
  return trips;
}
// CHECK-NOT: remark

// The limit may not fit the counter's type.
KERNEL int wide_limit(uint8_t x, int limit) {
  int trips = 0;
  while (x < limit && trips < 999)
    x += 3, trips++;
  return trips;
}

// Only one of the two tests is a bound.
KERNEL int until_square(int x, int limit) {
  while (x < 999 && x * x < limit)
    x += 3;
  return x;
}

DRIVER int main(void) {
  RANGE (x, 0, 255)
    note(narrow_limit(x, 100) + 999 * narrow_limit(x, 200));
  EACH (limit, -100, 9, 200, 456)
    note(wide_limit(0, limit) + until_square(0, limit));
  report("clauses");
}
