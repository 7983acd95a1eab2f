// Each loop is transformed only under the rule that makes it right.
// RUN: %remarks -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: FileCheck %s --check-prefix=ORDERED < %t.ll
// RUN: %remarks -ffast-math -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=FAST
// RUN: %remarks -frounding-math -Rpass-missed=loopx -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STRICT --implicit-check-not=Rpass=
// RUN: %remarks -ffp-model=strict -Rpass-missed=loopx -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STRICT --implicit-check-not=Rpass=

// STRICT-COUNT-2: the function observes the floating-point environment
// ORDERED-NOT: {{reassoc|fast}} {{<|float|double}}
// PLAIN-NOT: loopx-accumulate
float sum_to_zero(const float *items) {
  float sum = 0;
  // FAST: :[[@LINE+1]]:{{.*}} split 1 accumulator
  while (*items != 0)
    sum += *items++;
  return sum;
}

void apply(int n, const double *matrix, const double *x, double *y) {
  // PLAIN: :[[@LINE+1]]:{{.*}}loopx-nest
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += matrix[j * n + i] * x[j];
    y[i] = sum;
  }
}
