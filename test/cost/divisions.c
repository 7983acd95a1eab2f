// A range is split at the rows of a quotient only if the dividend stays in a row for long.
// RUN: %clang -O3 -Rpass=loopx-split -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=remark:

void rows(int *row, int n, int width) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: split where its index wraps
  for (int i = 0; i < n; i++)
    row[i] = i / width;
}

void rescale(int *table, int n, int greatest) {
  for (int i = 0; i < n; i++)
    table[i] = i * 255 / greatest;
}
