// Loops that only step to a bound. The 8-bit kernels meet every start and step, wrapping included.
// RUN: %same-results --passes=loopx-closed-form %s %t | FileCheck %s
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-closed-form -S | FileCheck %s --check-prefix=IR
#include "sweep.h"

// IR-LABEL: @quotient(
// IR: udiv i32
KERNEL int quotient(int a, int b) {
  int q = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced stepping to a bound by a division
  while (a >= b)
    a -= b, q++;
  return q * 1000 + a;
}

// The second test ends the loops that would wrap for ever.
#define STEPPER(name, type, test)                                                                  \
  KERNEL unsigned name(type x, type step, type limit) {                                            \
    unsigned trips = 0;                                                                            \
    while (x test limit && trips < 260)                                                            \
      x += step, trips++;                                                                          \
    return trips << 8 | (uint8_t)x;                                                                \
  }
// CHECK-COUNT-9: replaced stepping to a bound by a division
STEPPER(below, uint8_t, <)
STEPPER(up_to, uint8_t, <=)
STEPPER(above, uint8_t, >)
STEPPER(down_to, uint8_t, >=)
STEPPER(signed_below, int8_t, <)
STEPPER(signed_up_to, int8_t, <=)
STEPPER(signed_above, int8_t, >)
STEPPER(signed_down_to, int8_t, >=)
STEPPER(until, uint8_t, !=)

KERNEL long rows(const char *p, const char *end, long pitch) {
  long count = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced stepping to a bound by a division
  do
    count += 3;
  while ((p += pitch) < end);
  return count;
}

// Each subtraction rounds.
// IR-LABEL: @angle(
// IR-NOT: div
// IR: ret double
KERNEL double angle(double a, double turn) {
  while (a >= turn)
    a -= turn;
  return a;
}
// CHECK-NOT: remark

DRIVER int main(void) {
  static char text[1100];
  RANGE (a, -3, 300)
    RANGE (b, 1, 20)
      note(quotient(a * a, b) + rows(text, text + a + 3, b) + (long)angle(a, 6.28));
  EACH (limit, 127, 255)
    RANGE (x, 0, 255)
      RANGE (step, 0, 255) {
        note(below(x, step, limit) + 3 * up_to(x, step, limit) + 5 * until(x, step, limit));
        note(above(x, step, ~limit) + 3 * down_to(x, step, ~limit));
        note(signed_below(x, step, limit) + 3 * signed_up_to(x, step, limit));
        note(signed_above(x, step, ~limit) + 3 * signed_down_to(x, step, ~limit));
      }
  report("steps");
}
