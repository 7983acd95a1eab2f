// RUN: %emit-ir -gline-tables-only %s -o %t.ll
// RUN: %opt -passes=sroa,loopx-parallel -pass-remarks=loopx -pass-remarks-missed=loopx \
// RUN:   -disable-output %t.ll 2>&1 | FileCheck %s --implicit-check-not=shared
#include <errno.h>

void recurrence(int n, int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} its iterations depend on one another
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}

// Subtotals would round differently.
float sum(int n, const float *a) {
  float total = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} its iterations depend on one another
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

void histogram(int n, int *restrict counts, const unsigned char *restrict a) {
  // CHECK: :[[@LINE+1]]:{{.*}} its iterations depend on one another
  for (int i = 0; i < n; i++)
    counts[a[i]]++;
}

void wavefront(int n, int a[n][n]) {
  // CHECK: :[[@LINE+1]]:{{.*}} its iterations depend on one another
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i][j] = a[i - 1][j] + a[i][j - 1];
}

// The address is the calling thread's.
void own_errno(int n, int **out, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} not optimised
  for (int i = 0; i < n; i++)
    if (a[i])
      out[i] = &errno;
}

void small(int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} it has too little work for threads
  for (int i = 0; i < 1000; i++)
    a[i]++;
}
