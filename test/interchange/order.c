// RUN: %emit-ir %s | %opt -passes=mem2reg,loopx-interchange -o %t.bc
// RUN: clang %t.bc -o %t && %t | FileCheck %s --match-full-lines
// RUN: llvm-dis < %t.bc | FileCheck %s --check-prefix=IR
#include "trace.h"

// IR-LABEL: @rectangle(
// IR: [[J:%.*]] = phi i64
// IR: [[I:%.*]] = phi i64
// IR: getelementptr
// IR: store i32
// IR: add {{.*}}[[I]], 1
// IR: add {{.*}}[[J]], 1
void rectangle(void) {
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 3; j++)
      first[i][j] = visit(i, j);
}

void triangle(void) {
  for (int i = 0; i < 3; i++)
    for (int j = 0; j <= i; j++)
      first[i][j] = visit(i, j);
}

void imperfect(void) {
  for (int i = 0; i < 2; i++) {
    second[i][0] = visit(i, 9);
    for (int j = 0; j < 2; j++)
      first[i][j] = visit(i, j);
  }
}

int main(void) {
  // CHECK: 00 10 01 11 02 12
  rectangle(), puts("");
  // CHECK-NEXT: 00 10 20 11 21 22
  triangle(), puts("");
  // CHECK-NEXT: 09 19 00 10 01 11
  imperfect(), puts("");
}
