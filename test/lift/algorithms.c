// Whole algorithms as textbooks write them are lifted, and their guards pass.
// RUN: %S/Inputs/paths -O3 %s %t
// RUN: %S/Inputs/paths loopx-nest %s %t
#include "paths.h"

#include <math.h>

KERNEL void max_pool(int c, int h, int w, int k, float *out, const float *in) {
  for (int ch = 0; ch < c; ch++)
    for (int y = 0; y < h / k; y++)
      for (int x = 0; x < w / k; x++) {
        float m = -1;
        for (int p = 0; p < k; p++)
          for (int q = 0; q < k; q++)
            m = fmaxf(m, in[(ch * h + y * k + p) * w + x * k + q]);
        out[(ch * (h / k) + y) * (w / k) + x] = m;
      }
}

KERNEL void skip_padding(int w, int h, int pitch, uint8_t *out, const uint8_t *in) {
  for (int y = 0; y < h; y++) {
    for (int x = 0; x < w; x++)
      *out++ = *in++ / 2;
    out += pitch - w;
  }
}

KERNEL void mirror_in_place(int w, int h, float *a) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w / 2; x++) {
      float t = a[y * w + x]; a[y * w + x] = a[y * w + w - 1 - x]; a[y * w + w - 1 - x] = t;
    }
}

KERNEL void upsample(int w, int h, float *out, const float *in) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      out[2 * y * 2 * w + 2 * x] = out[2 * y * 2 * w + 2 * x + 1] = in[y * w + x];
      out[(2 * y + 1) * 2 * w + 2 * x] = in[y * w + x];
    }
}

KERNEL void full_convolution(int n, int k, float *y, const float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int p = 0; p < k; p++)
        for (int q = 0; q < k; q++)
          y[(i + p) * (n + k - 1) + j + q] += a[i * n + j] * b[p * k + q];
}

KERNEL void planes(int n, float *u) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        u[n * n * n + (i * n + j) * n + k] = u[((i + 1) * n + j) * n + k] + u[(i * n + j - 1) * n + k];
}

KERNEL void covariance(int n, int m, double **c, double **d) {
  for (int i = 0; i < m; i++)
    for (int j = i; j < m; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++) c[i][j] += d[k][i] * d[k][j];
      c[j][i] = c[i][j];
    }
}

KERNEL void cholesky(int n, double **l, double **a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double s = 0;
      for (int k = 0; k < j; k++) s += l[i][k] * l[j][k];
      l[i][j] = i == j ? sqrt(fabs(a[i][i] - s)) : (a[i][j] - s) / (l[j][j] + 9);
    }
}

KERNEL void matrix_chain(int n, int **m, const int *p) {
  for (int len = 2; len < n; len++)
    for (int i = 1; i < n - len + 1; i++) {
      int j = i + len - 1;
      m[i][j] = 1 << 30;
      for (int k = i; k < j; k++) {
        int q = m[i][k] + m[k + 1][j] + (p[i - 1] * p[k] * p[j] & 255);
        if (q < m[i][j]) m[i][j] = q & 0xffff;
      }
    }
}

KERNEL void scaled_product(int n, float b, float *c, const float *a) {
  for (int i = 0; i < n; i++) {
    if (b != 1) for (int j = 0; j < n; j++) c[i * n + j] *= b;
    for (int j = 0; j < n; j++) for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * a[k * n + j];
  }
}

int main(void) {
  enum { N = 40 };
  float *a = floats(4 * N * N), *c = floats(4 * N * N), *y = floats(N);
  FAST(max_pool(3, N, N, 2, c, a));
  FAST(skip_padding(30, N, N, bytes(N * N), bytes(N * N)));
  FAST(mirror_in_place(N, N, c));
  FAST(upsample(N, N, c, a));
  FAST(full_convolution(N, 3, c, a, y));
  FAST(planes(12, c));
  double **r = rows(N, N), **s = rows(N, N);
  FAST(covariance(N, N, r, s));
  FAST(cholesky(N, r, s));
  FAST(matrix_chain(N, (int **)rows(N, N), ints(N)));
  FAST(scaled_product(N, 1, c, a));
}
