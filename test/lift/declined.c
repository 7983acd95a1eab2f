// Nests that are taken in far enough to find that they must be left.
// RUN: %emit-ir -gline-tables-only %s -o %t.ll
// RUN: %opt -passes=sroa,loopx-nest -loopx-ignore-cost -pass-remarks=loopx \
// RUN:   -pass-remarks-missed=loopx -disable-output %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='after checking'
// RUN: %clang -O2 -c %s -o %t.o -Rpass=loopx -Rpass-missed=loopx -fno-caret-diagnostics 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COST

// The end of the range that is read does not fit a polynomial.
void far_away(int n, float *y, const float *a) {
  // CHECK: [[@LINE+1]]:{{.*}} its subscripts are too complicated
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      y[j] += a[(1L << 50) - i];
}

// The guard could not compare that address with the others.
void other_space(int n, int *y, int *z, const int __attribute__((address_space(256))) *step) {
  for (int i = 0; i < n; i++)
    y[i]++;
  // CHECK: [[@LINE+1]]:{{.*}} it uses another address space
  for (int i = 0; i < n; i++)
    z[i] += y[i] + *step;
}

// The guard knows one table for each load of a row, so it cannot tell that these rows are apart.
void two_tables(int n, double **r, double **s) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      (i < 9 ? r : s)[i][j] /= 2;
}

void copy_rows(int rows, unsigned count, char **out, char **in) {
  // COST: [[@LINE+1]]:{{.*}} it does nothing but call memset or memcpy
  for (int row = 0; row < rows; row++)
    __builtin_memcpy(*out++, *in++, count);
}
