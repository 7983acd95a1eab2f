// Where a row needs more of the one before than its own column, the threads meet after each row.
// RUN: %emit-ir %s | %opt -passes='sroa,loopx-parallel<work=0>' -o %t.bc
// RUN: clang %t.bc %S/Inputs/runtime.c -o %t && %t | FileCheck %s --match-full-lines
#include "sweep.h"

extern int forks;
static unsigned cells[4][64];

KERNEL void own_column(void) {
  for (int i = 1; i < 4; i++)
    for (int j = 0; j < 64; j++)
      cells[i][j] = cells[i - 1][j] + 1;
}

KERNEL void next_column(void) {
  for (int i = 1; i < 4; i++)
    for (int j = 0; j < 63; j++)
      cells[i][j] = cells[i - 1][j + 1];
}

KERNEL void pivot(void) {
  for (int i = 1; i < 4; i++) {
    unsigned factor = 1000 / cells[i - 1][5];
    for (int j = 0; j < 64; j++)
      cells[i][j] = cells[i - 1][j] + factor;
  }
}

#define SHOW(kernel) (forks = 0, kernel(), printf("%s %d\n", #kernel, forks))

DRIVER int main(void) {
  cells[0][5] = 7;
  // CHECK: own_column 1
  SHOW(own_column);
  // CHECK-NEXT: next_column 3
  SHOW(next_column);
  // CHECK-NEXT: pivot 3
  SHOW(pivot);
}
