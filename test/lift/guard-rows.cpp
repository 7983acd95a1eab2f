// Rows that overlap or differ in length fail the guard, which reads only what the nest would.
// RUN: %S/Inputs/paths -O2 %s %t
#include "paths.h"

#include <algorithm>

KERNEL void multiply(int n, double **c, double **a, const double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[j][i] = c[j][i] / 2 + a[k][i] * x[k] / n;
}

KERNEL void some_rows(int n, const int *wanted, double **a, double *y) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (wanted[i])
        y[j] += a[i][j];
}

KERNEL void later_rows(int n, int first, double **a, double *y) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      y[j] /= 2;
      if (j >= first)
        y[j] += a[i][j];
    }
}

KERNEL void over_the_table(int n, uint8_t **a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] &= 0xf0;
}

KERNEL void replaced(int n, double **a, double **b, double *row, double *y) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      double *before = a[i];
      b[i] = row + j;
      if (a[i] == before)
        y[j] += i;
    }
}

struct Row {
  double *begin, *end;
};

KERNEL void sum_rows(int n, double *y, const Row *a) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (const double *p = a[i].begin; p != a[i].end; p++)
      sum += *p;
    y[i] = sum;
  }
}

enum { N = 32 };

HELPER double **with(double **table, int index, double *row) {
  double **copy = (double **)before_a_hole(N * sizeof *copy);
  std::copy_n(table, N, copy)[index - N] = row;
  return copy;
}

HELPER double **permuted(double **table, int step) {
  double **other = with(table, 0, nullptr);
  for (int i = 0; i < N; i++)
    other[i] = table[(i + 1) * step % N];
  return other;
}

int main() {
  double *x = doubles(N), **a = rows(N, 2 * N), **c = rows(N, 2 * N), *y = doubles(N);
  for (int step : {1, N - 1, 3}) {
    double **left = permuted(c, step), **right = permuted(a, step);
    for (int i : {0, 1, N / 2, N - 1}) {
      int other = (i + 7) % N;
      FAST(multiply(N, with(left, i, left[other] + N), right, x));
      SLOW(multiply(N, with(left, i, left[other] + N - 1), right, x));
      SLOW(multiply(N, with(left, i, left[(i + 1) % N]), right, x));
      FAST(multiply(N, left, with(right, i, right[other]), x));
      FAST(multiply(N, left, with(right, i, left[other] + N), x));
      SLOW(multiply(N, left, with(right, i, left[other] + N - 1), x));
      SLOW(multiply(N, with(left, i, right[other] - N + 1), right, x));
      FAST(multiply(N, left, right, left[i] + N));
      SLOW(multiply(N, left, right, left[i] + N - 1));
    }
  }

  int wanted[N] = {1};
  double **one = (double **)before_a_hole(sizeof *one);
  *one = x;
  EITHER(some_rows(N, wanted, one, y));
  EITHER(later_rows(N, N, one, y));

  double **changing = with(a, 0, x);
  EITHER(replaced(N, changing, changing, x, y));

  uint8_t *lines[N];
  for (uint8_t *&line : lines)
    line = bytes(N + 8) + 8;
  FAST(over_the_table(N, lines));
  uint8_t **inside = (uint8_t **)before_a_hole((N + 4) * sizeof *inside);
  std::copy_n(lines, N, inside);
  inside[0] = (uint8_t *)&inside[N] - 1;
  SLOW(over_the_table(N, inside));

  Row *whole = (Row *)before_a_hole(N * sizeof *whole);
  for (int i = 0; i < N; i++)
    whole[i] = {a[i], a[i] + N};
  FAST(sum_rows(N, y, whole));
  for (int i : {0, N / 2, N - 1}) {
    whole[i].end++;
    SLOW(sum_rows(N, y, whole));
    whole[i].end--;
  }
}
