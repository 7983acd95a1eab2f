// RUN: %emit-ir %s | %opt -passes='mem2reg,loopx-tile<size=2>' -o %t.bc
// RUN: clang %t.bc -o %t && %t | FileCheck %s --match-full-lines
// RUN: opt -passes='print<loops>' -disable-output %t.bc 2>&1 | FileCheck %s --check-prefix=LOOPS
#include "trace.h"

// LOOPS-COUNT-3: Loop at depth {{[1-3]}}
// LOOPS-NEXT: Loop at depth 4
void square(void) {
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      first[i][j] = visit(i, j);
}

void triangle(void) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j <= i; j++)
      first[i][j] = visit(i, j);
}

int main(void) {
  // CHECK: 00 01 10 11 02 12 20 21 22
  square(), puts("");
  // CHECK-NEXT: 00 10 11 20 21 30 31 22 32 33
  triangle(), puts("");
}
