// Nests over row pointers are lifted, and their guards pass however the rows were allocated.
// RUN: %S/Inputs/paths -O2 %s %t
// RUN: %S/Inputs/paths -O3 %s %t
// RUN: %S/Inputs/paths loopx-nest %s %t
#include "paths.h"

KERNEL void multiply(int n, double **c, double **a, double **b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}

KERNEL void stencil(int n, int m, double **out, double **in) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      out[i][j] = in[i - 1][j] + in[i + 1][j] + in[i][j - 1] + in[i][j + 1];
}

KERNEL void relax(int steps, int n, double **a) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++) {
      double *row = a[i], *above = a[i - 1], *below = a[i + 1];
      for (int j = 1; j < n - 1; j++)
        row[j] = (above[j] + below[j] + row[j - 1] + row[j + 1] + row[j]) / 5;
    }
}

KERNEL void clamped(int n, double **out, double **in) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[j][i] = in[i > 0 ? i - 1 : 0][j];
}

KERNEL void eliminate(int n, double **a) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i][k] / (a[k][k] * a[k][k] + 9);
      for (int j = k + 1; j < n; j++)
        a[i][j] -= factor * a[k][j];
    }
}

KERNEL void lower_product(int n, double **c, double **a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      for (int k = 0; k < j; k++)
        c[i][j] += a[i][k] * a[j][k];
}

KERNEL void from_one(int n, int m, double *out, double *in, double **weights) {
  for (int j = 1; j <= m; j++) {
    double sum = 0;
    for (int k = 0; k <= n; k++)
      sum += weights[k][j] * in[k];
    out[j] = sum;
  }
}

KERNEL void bumped(int n, int m, double **a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    const double *row = *a++, *p = x;
    double sum = 0;
    for (int j = 0; j < m; j++)
      sum += *row++ * *p++;
    *y++ = sum;
  }
}

KERNEL void masked(int n, int m, double **a, double *y) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      if (a[i][j] > 0.3)
        y[j] += a[i][j] * a[n - 1 - i][j];
}

typedef struct {
  int height, width;
  double **at;
} Matrix;

KERNEL void transpose(Matrix *to, const Matrix *from) {
  for (int i = 0; i < from->height; i++)
    for (int j = 0; j < from->width; j++)
      to->at[j][i] = from->at[i][j];
}

typedef struct {
  int height, width;
  uint8_t **line;
} Image;

KERNEL void brighten(Image *to, const Image *from) {
  for (int y = 0; y < from->height; y++)
    for (int x = 0; x < from->width; x++)
      to->line[y][x] = from->line[y][x] / 2 + 9;
}

KERNEL void planes(int n, double ***out, double ***in) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        out[i][j][k] = in[i - 1][j][k] + in[i + 1][j][k] + in[i][j - 1][k] + in[i][j][k + 1];
}

enum { N = 40 };

HELPER double **permuted(double **table, int step) {
  double **other = malloc(N * sizeof *other);
  for (int i = 0; i < N; i++)
    other[i] = table[(i + 1) * step % N];
  return other;
}

HELPER double ***cube(int n) {
  double ***table = malloc(n * sizeof *table);
  for (int i = 0; i < n; i++)
    table[i] = rows(n, n);
  return table;
}

int main(void) {
  double **a = rows(N, N), **b = rows(N, N), **c = rows(N, N), *x = doubles(N), *y = doubles(N);
  double *even[N], *odd[N];
  for (int i = 0; i < N; i++) {
    even[i] = doubles(N);
    odd[i] = doubles(N);
  }
  FAST(multiply(N, c, a, b));
  FAST(multiply(N, even, odd, b));
  FAST(multiply(N, permuted(c, 17), permuted(a, 11), permuted(b, 23)));
  FAST(stencil(N, N, c, a));
  FAST(stencil(N, N, even, odd));
  FAST(stencil(N, N, permuted(even, N - 1), permuted(odd, N - 1)));
  FAST(stencil(N, N, permuted(even, N - 1), odd));
  FAST(stencil(N, N, c, permuted(a, 17)));
  FAST(relax(2, N, c));
  FAST(clamped(N, c, a));
  FAST(eliminate(N, c));
  FAST(eliminate(N, permuted(c, 17)));
  FAST(lower_product(N, c, a));
  FAST(from_one(N - 1, N - 1, y, x, a));
  FAST(bumped(N, N, a, x, y));
  FAST(masked(N, N, a, y));
  FAST(transpose(&(Matrix){N, N, c}, &(Matrix){N, N, a}));
  FAST(brighten(&(Image){N, 8 * N, (uint8_t **)c}, &(Image){N, 8 * N, (uint8_t **)a}));
  EITHER(planes(12, cube(12), cube(12)));
}
