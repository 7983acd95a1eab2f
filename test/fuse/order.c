// RUN: %emit-ir %s | %opt -passes=mem2reg,loopx-fuse -o %t.bc
// RUN: clang %t.bc -o %t && %t | FileCheck %s --match-full-lines
// RUN: llvm-dis < %t.bc | FileCheck %s --check-prefix=IR
#include "trace.h"

// IR-LABEL: @same_range(
// IR: phi
// IR-NOT: br
// IR: store
// IR-NOT: br
// IR: store
// IR-NOT: phi
// IR: ret void
void same_range(void) {
  for (int i = 0; i < 3; i++)
    first[0][i] = visit(1, i);
  for (int i = 0; i < 3; i++)
    second[0][i] = first[0][i] + visit(2, i);
}

void shifted(void) {
  for (int i = 0; i < 4; i++)
    first[0][i] = visit(1, i);
  for (int i = 0; i < 4; i++)
    second[0][i] = first[0][i + 1] + visit(2, i);
}

void peeled(void) {
  for (int i = 0; i < 5; i++)
    first[0][i] = visit(1, i);
  for (int i = 0; i < 3; i++)
    second[0][i] = visit(2, i);
}

int main(void) {
  // CHECK: 10 20 11 21 12 22
  same_range(), puts("");
  // CHECK-NEXT: 10 11 20 12 21 13 22 23
  shifted(), puts("");
  // CHECK-NEXT: 10 11 12 20 13 21 14 22
  peeled(), puts("");
}
