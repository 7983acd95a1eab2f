// Which loop is divided in each kind of nest, and that teams of any size give the same results.
// RUN: clang -w -O0 -I%S/../Inputs %s %S/Inputs/runtime.c -lm -o %t.plain && %t.plain > %t.expected
// RUN: %emit-ir -ffp-contract=off -gline-tables-only %s \
// RUN:   | %opt -passes='sroa,loopx-parallel<work=0>' -pass-remarks=loopx -o %t.bc 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=shared
// RUN: clang %t.bc %S/Inputs/runtime.c -lm -o %t && %t forks | diff %t.expected -
// RUN: %clang -w -O2 -ffp-contract=off -mllvm -loopx-parallel -mllvm -loopx-ignore-cost -c %s -o %t.o
// RUN: clang %t.o %S/Inputs/runtime.c -lm -o %t && %t forks | diff %t.expected -
#include "sweep.h"

extern int team_size, forks;

KERNEL void product(int n, int m, int *c, const int *a, const int *b) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: shared the iterations among threads, after checking that the arrays
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      unsigned sum = 0;
      for (int k = 0; k < m; k++)
        sum += (unsigned)a[i * m + k] * b[k * m + j];
      c[i * m + j] = sum;
    }
}

// Each thread runs every row, for its own columns.
KERNEL void column_sums(int n, int m, int *c, const int *a, const int *b) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: shared the loop at line [[@LINE+2]] among threads
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      c[j] = c[j] * 3U + a[i * m + j];
}

KERNEL void triangle_backwards(int n, int m, int *c, const int *a, const int *b) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: shared the iterations among threads
  for (int i = n - 1; i >= 0; i--)
    for (int j = 0; j <= i; j++)
      c[i * n + j] += a[i] ^ b[j];
}

// The threads meet after each sweep.
KERNEL void time_steps(int n, int m, int *c, const int *a, const int *b) {
  static int next[4096];
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: shared 2 loops among threads
  for (int t = 0; t < 3; t++) {
    for (int i = 1; i < n * m - 1; i++)
      next[i] = (c[i - 1] + c[i + 1] + t) / 2;
    for (int i = 1; i < n * m - 1; i++)
      c[i] = next[i];
  }
}

KERNEL void beside_recurrence(int n, int m, int *c, const int *a, const int *b) {
  static unsigned scan[4096];
  // CHECK: :[[@LINE+1]]:{{.*}} split the loop and shared one part among threads
  for (int i = 1; i < n * m; i++) {
    scan[i] = scan[i - 1] + a[i];
    c[i] = b[i] / (a[i] | 1);
  }
  c[0] = scan[n];
}

KERNEL void bumped_pointers(int n, int m, int *c, const int *a, const int *b) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: shared the iterations among threads
  for (const int *end = a + n * m; a != end; a++, c += 2)
    if (*a & 1)
      *c = *a + 1;
}

// The first loop needs no guard on its size or its arrays.
KERNEL void one_after_another(int n, int m, int *c, const int *a, const int *b) {
  static int squares[300];
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: shared the iterations among threads
  for (int i = 0; i < 300; i++)
    squares[i] = i * i;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: shared the iterations among threads
  for (int i = 0; i < n; i++)
    c[i] = squares[i + m];
}

struct grid {
  int rows, columns, *cells;
};

KERNEL void add_to_grid(struct grid *grid, const int *a) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: shared the iterations among threads
  for (int i = 0; i < grid->rows; i++)
    for (int j = 0; j < grid->columns; j++)
      grid->cells[i * grid->columns + j] += a[j] + i;
}

void fields(int n, int m, int *c, const int *a, const int *b) {
  add_to_grid(&(struct grid){n, m, c}, a);
}

DRIVER int main(int count, char **arguments) {
  void (*kernels[])(int, int, int *, const int *, const int *) = {
      product, column_sums, triangle_backwards, time_steps, beside_recurrence, bumped_pointers,
      one_after_another, fields};
  enum { SIZE = 20000 };
  int *a = ints(SIZE), *b = ints(SIZE);
  RANGE (kernel, 0, 7) {
    forks = 0;
    EACH (team, 2, 3, 7)
      EACH (n, 0, 1, 2, 5, 24, 139)
        EACH (m, 1, 29) {
          int *c = ints(SIZE);
          team_size = team;
          kernels[kernel](n, m, c, a, b);
          kernels[kernel](n, m, c + 1, c, b);
          RANGE (i, 0, n * (n + 2 * m) < SIZE ? n * (n + 2 * m) : SIZE - 1)
            note(c[i]);
          free(c);
        }
    report(count > 1 && !forks ? "never forked" : "kernel");
  }
}
