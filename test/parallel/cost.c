// Legal, but slower than loopx's own serial code, so the default pipeline starts no threads.
// RUN: %clang -O3 -mllvm -loopx-parallel -Rpass=loopx-parallel -S %s -o %t.s 2>&1 | count 0
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-parallel -pass-remarks=loopx -disable-output 2>&1 \
// RUN:   | FileCheck %s
// CHECK-COUNT-2: among threads

// The columns are independent, but each row is written once for every row below it.
void shared_rows(int n, double c[restrict n][n], double b[restrict n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < i; k++)
        c[k][j] += c[i][j] * b[i][k];
}

// The independent loop is a small share of the work.
void mostly_serial(int n, double a[restrict n][n], double *restrict b) {
  for (int t = 0; t < n; t++) {
    for (int i = 0; i < n; i++)
      b[i] = a[i][i] / 3;
    for (int i = 1; i < n; i++)
      for (int j = 1; j < n; j++)
        a[i][j] = (a[i - 1][j] + a[i][j - 1]) * b[j];
  }
}
