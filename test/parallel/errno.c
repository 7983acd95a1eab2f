// What the run-time library does to errno does not reach the program.
// RUN: %emit-ir %s | %opt -passes='sroa,loopx-parallel<work=0>' -o %t.bc
// RUN: clang %t.bc %S/Inputs/runtime.c -lm -o %t && %t | FileCheck %s --match-full-lines
#include "sweep.h"

#include <errno.h>

extern int team_size, forks;

KERNEL void halve(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] /= 2;
}

KERNEL void roots(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] = sqrt(a[i]);
}

KERNEL void halve_and_report(int n, double *a, int *error) {
  for (int i = 0; i < n; i++) {
    a[i] /= 2;
    if (i == 5)
      *error = 7;
  }
}

// Threads that kept their columns for all rows would hand back the last column's error.
KERNEL void logarithms(double a[restrict 3][64]) {
  for (int i = 1; i < 3; i++)
    for (int j = 0; j < 64; j++)
      a[i][j] = log(a[i - 1][j]);
}

#define SHOW(call) (errno = 3, forks = 0, call, printf("errno %d, forks %d\n", errno, forks))

DRIVER int main(void) {
  static double a[64];
  // CHECK: errno 3, forks 1
  SHOW(halve(64, a));
  // CHECK-NEXT: errno 3, forks 1
  SHOW(roots(64, a));
  a[40] = -1;
  // CHECK-NEXT: errno 33, forks 1
  SHOW(roots(64, a));
  // CHECK-NEXT: errno 7, forks 1
  SHOW(halve_and_report(64, a, &errno));
  static double rows[3][64];
  RANGE (j, 0, 63)
    rows[0][j] = j == 0 ? 1 : j == 63 ? -1 : 3;
  // CHECK-NEXT: errno 34, forks 2
  SHOW(logarithms(rows));
  team_size = 1;
  // CHECK-NEXT: errno 3, forks 0
  SHOW(halve(64, a));
}
