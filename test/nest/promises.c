// DEFINE: %{flags} = -O3 --target=x86_64-linux-gnu -march=x86-64-v3
//
// At most 32 KiB more stack, spills included, even for a large cache and wide vectors.
// RUN: %clang %{flags} -Rpass=loopx -c %s -o %t.o -Werror -Wframe-larger-than=32768 2>&1 \
// RUN:   | FileCheck %s
// RUN: %clang %{flags} -march=x86-64-v4 -mllvm -loopx-vector-width=512 -mllvm -loopx-l1-cache=256 \
// RUN:   -c %s -o %t.wide -Werror -Wframe-larger-than=32768
// CHECK: packed operand
//
// The same code with -g.
// RUN: %clang %{flags} -g -c %s -o %t.g
// RUN: llvm-objcopy -j .text -O binary %t.o && llvm-objcopy -j .text -O binary %t.g && cmp %t.o %t.g
//
// The vector code keeps the lines of its statements.
// RUN: %clang %{flags} -gline-tables-only -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s --check-prefix=LINES < %t.ll
//
// A second run changes nothing.
// RUN: %emit-ir %{flags} %s | %opt -passes=sroa,loopx -pass-remarks=loopx -S -o %t.once 2>&1 \
// RUN:   | FileCheck %s
// RUN: %opt -passes=loopx -pass-remarks=loopx -disable-output %t.once 2>&1 | count 0

void product(int n, int m, int p, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < p; j++) {
      double sum = 0;
      for (int k = 0; k < m; k++)
        sum += a[i * m + k] * b[k * p + j];
      // LINES: @llvm.fmuladd.v4f64({{.*}} !dbg ![[SUM:[0-9]+]]
      // LINES-DAG: ![[SUM]] = !DILocation(line: [[@LINE-2]],
      // LINES-DAG: !DILocation(line: [[@LINE+1]],
      c[i * p + j] = sum;
    }
}
