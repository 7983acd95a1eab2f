// Tail calls reach loopx as two loops that share one counter.
// RUN: %same-results %s %t | FileCheck %s
// RUN: %clang -O3 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: %emit-ir -gline-tables-only %s | %opt -passes=sroa,simplifycfg,loopx-closed-form \
// RUN:   -pass-remarks-missed=loopx -disable-output 2>&1 | FileCheck %s --check-prefix=NEST
#include "sweep.h"

static long walk(long sum, long n, long end) {
  if (n == end)
    return sum;
  if (n % 3 == 0)
    return walk(sum + n, n + 1, end);
  if (n % 5 == 0)
    return walk(sum + n, n + 1, end);
  return walk(sum, n + 1, end);
}

// CHECK: replaced a sum with period 15 by a formula
// IR-LABEL: @multiples(
// IR: udiv i64 {{.*}}, 15
KERNEL long multiples(long first, long end) { return walk(0, first, end); }

DRIVER int main(void) {
  RANGE (first, -20, 20)
    RANGE (count, 0, 500)
      note(multiples(first, first + count));
  report("sums");
}

// An inner counter that starts afresh rules a nest out, before the costly trial on a copy.
// NEST: :[[@LINE+3]]:{{.*}} it holds another loop
unsigned ordinary(unsigned n) {
  unsigned sum = 0, i = 0;
  do {
    unsigned j = 0;
    do
      sum += j ^ i;
    while (++j < n);
  } while (++i < n);
  return sum;
}
