// LLVM aborts if it is asked for the size of a scalable type as a plain number.
// RUN: %remarks -Rpass-missed=loopx -mllvm -loopx-ignore-cost --target=aarch64-linux-gnu \
// RUN:   -march=armv9-a -S %s -o %t.s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=Rpass=

// CHECK: the function uses vectors whose size is known only at run time
void copy_columns(int *to, const int *from, long n) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      *(__SVInt32_t *)(to + j * n + i) = *(const __SVInt32_t *)(from + j * n + i);
}
