// What a pragma disables stays undone, by name and in the default pipeline.
// DEFINE: %{unroll} = %opt -passes='sroa,loopx-unroll<factor=2>' -pass-remarks=loopx -pass-remarks-missed=loopx -disable-output
// RUN: %emit-ir -DPRAGMA= %s | %{unroll} 2>&1 | FileCheck %s --check-prefix=UNROLLED
// RUN: %emit-ir -DPRAGMA='_Pragma("nounroll")' %s | %{unroll} 2>&1 | FileCheck %s --implicit-check-not=unrolled
// RUN: %emit-ir -DPRAGMA='_Pragma("unroll 1")' %s | %{unroll} 2>&1 | FileCheck %s --implicit-check-not=unrolled
// RUN: %emit-ir -DPRAGMA='_Pragma("clang loop unroll(disable)")' %s | %{unroll} 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=unrolled
// UNROLLED: unrolled
// CHECK: not optimised: a pragma or compiler flag forbids it

// DEFINE: %{compile} = %clang -O3 -fno-slp-vectorize -mllvm -loopx-ignore-cost -S -emit-llvm %s -o -
// RUN: %{compile} -DPRAGMA= | grep 'fmuladd\.v'
// RUN: %{compile} -DPRAGMA='_Pragma("clang loop vectorize(disable)")' | not grep 'fmuladd\.v'
// RUN: %{compile} -DPRAGMA='_Pragma("clang loop vectorize_width(1)")' | not grep 'fmuladd\.v'

// With everything disabled, each version of the nest still has a single multiplication a trip.
// RUN: %{compile} -DPRAGMA='_Pragma("clang loop vectorize(disable) interleave(disable) unroll(disable)")' \
// RUN:   | awk '/^[0-9a-z._]*:/ { n = 0 } /call.*fmuladd/ && ++n > 1 { exit 1 }'

void multiply(int n, const double *a, const double *b, double *c) {
  PRAGMA
  for (int i = 0; i < n; i++) {
    PRAGMA
    for (int j = 0; j < n; j++) {
      double sum = 0;
      PRAGMA
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
}
