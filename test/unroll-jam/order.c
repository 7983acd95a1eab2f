// RUN: %emit-ir %s | %opt -passes='mem2reg,loopx-unroll-jam<factor=2>' -o %t.bc
// RUN: clang %t.bc -o %t && %t | FileCheck %s --match-full-lines
// RUN: llvm-dis < %t.bc | FileCheck %s --check-prefix=IR
// RUN: %emit-ir %s | %opt -passes='mem2reg,loopx-unroll-jam<factor=2;lag=1>' -o %t.bc
// RUN: clang %t.bc -o %t && %t | FileCheck %s --match-full-lines --check-prefix=LAG
#include "trace.h"

// Two rows in one inner loop, and a loop for the row that is left.
// IR-LABEL: @rows(
// IR: store i32 {{.*}}
// IR-NOT: br
// IR: store i32 {{.*}}
// IR: br
// IR: store i32
void rows(void) {
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      first[i][j] = visit(i, j);
}

int main(void) {
  // CHECK: 00 10 01 11 02 12 20 21 22
  // LAG: 00 01 10 02 11 12 20 21 22
  rows(), puts("");
}
