// Once the loops are swapped, each limit on i is a limit on j, a thousand times as large.
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-interchange -pass-remarks=loopx -o %t.bc 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// RUN: clang %t.bc -o %t && %t | FileCheck %s
// REMARK: interchanged
// CHECK: 126 of 126
#include "sweep.h"

static int visits[8][7001];

KERNEL void visit(long first_limit, long second_limit) {
  for (long i = 0; i < 8; i++)
    if (i < first_limit)
      if (i < second_limit)
        for (long j = 0; j <= 1000 * i; j++)
          visits[i][j]++;
}

DRIVER int main(void) {
  RANGE (bits, 0, 62) {
    visit(8, (1L << bits) + 7);
    visit((1L << bits) + 7, 8);
  }
  printf("%d of 126\n", visits[7][7000]);
}
