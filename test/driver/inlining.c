// A function that is turned off stays off, though its caller would like to inline it.
// DEFINE: %{compile} = %clang -O3 -I%root/include -Rpass=loopx -c %s -o %t.o
// RUN: %{compile} -DATTRIBUTE= 2>&1 | FileCheck %s
// RUN: %{compile} -DATTRIBUTE='__attribute__((noinline, annotate("other")))' 2>&1 | FileCheck %s
// RUN: %{compile} -DATTRIBUTE=LOOPX_OFF 2>&1 | count 0
// RUN: %{compile} -DATTRIBUTE= -mllvm -loopx-exclude=multiply 2>&1 | count 0
// RUN: %{compile} -DATTRIBUTE= -mllvm -loopx-exclude=caller 2>&1 | count 0
#include <loopx/loopx.h>

ATTRIBUTE static void multiply(int n, const double *a, const double *b, double *c) {
  // CHECK: inlining.c:[[@LINE+1]]:3: remark:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void caller(int n, const double *a, const double *b, double *c) { multiply(n, a, b, c); }
