// Sums under periodic conditions, by name and in the default pipeline. The 8-bit kernels wrap, and
// meet every start and every length.
// RUN: %same-results --passes=loopx-closed-form %s %t | FileCheck %s
// RUN: env LOOPX_OPTIONS=-loopx-disable=loopx-split %same-results %s %t | grep closed-form | FileCheck %s
#include "sweep.h"

KERNEL long multiples(long first, long step, long last) {
  long sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced a sum with period 15 by a formula
  for (long i = first; i <= last; i += step)
    if (i % 3 == 0 || i % 5 == 0)
      sum += i;
  return sum;
}

KERNEL unsigned narrow(uint8_t from, uint8_t count) {
  uint8_t sum = 0, hits = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced a sum with period 2 by a formula
  for (uint8_t i = from; count; count--, i++)
    if (i & 1)
      sum += i * i, hits++;
  return sum << 8 | hits;
}

KERNEL int narrow_signed(int8_t from, uint8_t count) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced a sum with period 3 by a formula
  for (int8_t i = from; count; count--, i++)
    if (i % 3 == 0)
      sum += i;
  return sum;
}

KERNEL uint64_t cubes(uint64_t from, uint64_t count) {
  uint64_t sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced a sum with period 4 by a formula
  for (uint64_t i = from; i != from + count; i++)
    sum += i % 4 == 3 ? i * i * i : -i;
  return sum;
}

KERNEL long signs_matter(int from, int to) {
  long sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced a sum with period 14 by a formula
  for (int i = to; i > from; i--)
    sum += i % 7 + (i % 2 == 1) * (long)i;
  return sum;
}

KERNEL unsigned every(unsigned n, unsigned k) {
  unsigned count = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} with a period found at run time
  for (unsigned i = 0; i < n; i++)
    if (i % k == 1)
      count += i;
  return count;
}

KERNEL long alternating(int n) {
  long sum = 0, sign = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced a sum with period 6 by a formula
  for (int i = 0; i < n; i++, sign = -sign)
    sum += sign * (i / 3);
  return sum;
}

KERNEL unsigned weekly(unsigned days) {
  static const unsigned hours[7] = {8, 8, 7, 8, 5, 0, 1};
  unsigned total = 0, running = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} replaced a sum with period 7 by a formula
  for (unsigned day = 0; day < days; day++)
    running += total += hours[day % 7];
  return running ^ total;
}

// CHECK-NOT: remark

// The square wraps in 32 bits before it is widened.
KERNEL uint64_t wrapped_term(uint32_t from, uint32_t count) {
  uint64_t sum = 0;
  for (uint32_t i = from; i != from + count; i++)
    if (i & 1)
      sum += i * i;
  return sum;
}

// The condition reads the sum.
KERNEL unsigned feeds_back(unsigned n) {
  unsigned sum = 1;
  for (unsigned i = 0; i < n; i++)
    if (sum % 3)
      sum += i;
  return sum;
}

DRIVER int main(void) {
  RANGE (from, 0, 255)
    RANGE (count, 0, 255)
      note(narrow(from, count) + 3 * narrow_signed(from, count));
  EACH (n, 0, 1, 14, 359, 360, 361, 1000, 4099) {
    EACH (from, -5000, -700, 0, 1, 65000, INT32_MAX - 4099) {
      EACH (step, 1, 2, 3, 15)
        note(multiples(from, step, from + n * step));
      note(cubes(from * 0x12345677, n) + signs_matter(from, from + n) + wrapped_term(from, n));
    }
    EACH (k, 1, 2, 9, 5000, UINT32_MAX)
      note(every(n, k));
    note(alternating(n) + weekly(n) + feeds_back(n));
  }
  report("sums");
}
