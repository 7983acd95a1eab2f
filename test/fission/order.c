// RUN: %emit-ir %s | %opt -passes=mem2reg,loopx-fission -o %t.bc
// RUN: clang %t.bc -o %t && %t | FileCheck %s --match-full-lines
// RUN: llvm-dis < %t.bc | FileCheck %s --check-prefix=IR
#include "trace.h"

// The second statement feeds the first, so its loop goes in front.
void backwards(void) {
  for (int i = 1; i < 4; i++) {
    first[0][i] = visit(1, i + (second[0][i - 1] < 0));
    second[0][i] = visit(2, i);
  }
}

// The scalar becomes an array, of one block's length.
// IR-LABEL: @expanded(
// IR: alloca [256 x float]
// IR: fadd
// IR: br
// IR: phi
// IR: fdiv
void expanded(int n, float *restrict out, const float *restrict in) {
  float sum = 0;
  for (int i = 0; i < n; i++) {
    sum += in[i];
    out[i] = 1 / sum;
  }
}

int main(void) {
  // CHECK: 21 22 23 11 12 13
  backwards(), puts("");
}
