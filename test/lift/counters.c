// Counters of any type, direction and step, and pointers in place of them.
// RUN: %S/Inputs/paths -O2 %s %t
// RUN: %S/Inputs/paths -O3 %s %t
// RUN: %S/Inputs/paths loopx-nest %s %t
#include "paths.h"

#define PRODUCT(name, I)                                                                           \
  KERNEL void name(I n, I m, float *y, const float *a, const float *x) {                           \
    for (I i = 0; i < n; i++) {                                                                    \
      float sum = 0;                                                                               \
      for (I j = 0; j < m; j++)                                                                    \
        sum += a[i * m + j] * x[j];                                                                \
      y[i] = sum;                                                                                  \
    }                                                                                              \
  }

PRODUCT(with_uint8, uint8_t)
PRODUCT(with_uint16, uint16_t)
PRODUCT(with_short, short)
PRODUCT(with_unsigned, unsigned)
PRODUCT(with_size, size_t)

KERNEL void narrow_constant(float *y, const float *a) {
  for (uint8_t i = 200; i > 0; i--)
    for (uint8_t j = 130; j < 250; j++)
      y[i] += a[i + j];
}

KERNEL void down(int n, int m, float *y, const float *a) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = m; j--;)
      y[i] += a[j * n + i];
}

KERNEL void down_unsigned(size_t n, unsigned m, float *y, const float *a) {
  for (size_t i = n; i-- > 0;)
    for (unsigned j = m; j > 0; j--)
      y[i] += a[(j - 1) * n + i];
}

KERNEL void steps(unsigned n, unsigned m, float *y, const float *a) {
  for (unsigned i = 0; i < n; i += 2)
    for (unsigned j = 1; j <= m; j += 3)
      y[i / 2] += a[j * n + i];
}

KERNEL void decimate(int n, int taps, int factor, float *y, const float *x, const float *h) {
  for (int i = 0, o = 0; i < n; i += factor, o++) {
    float sum = 0;
    for (int k = 0; k < taps; k++)
      sum += x[i + k] * h[k];
    y[o] = sum;
  }
}

KERNEL void halve(int w, int h, float *out, const float *in) {
  for (int y = 0; y < h; y += 2)
    for (int x = 0; x < w; x += 2)
      out[(y / 2) * (w / 2) + x / 2] = in[y * w + x] + in[y * w + x + 1] + in[(y + 1) * w + x];
}

KERNEL void bumped(int n, int m, float *y, const float *a, const float *x) {
  while (n--) {
    const float *p = x;
    float sum = 0;
    for (int j = m; j > 0; j--)
      sum += *a++ * *p++;
    *y++ = sum;
  }
}

KERNEL void to_the_end(float *y, float *end, const float *a, size_t m) {
  for (; y < end; y++, a += m)
    for (const float *p = a; p != a + m; p++)
      *y += *p;
}

KERNEL void running_index(int n, int m, float *y, const float *a) {
  int at = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      y[i] += a[at++];
}

KERNEL void triangle(int n, float *c, const float *a) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      float sum = 0;
      for (int k = 0; k <= i; k++)
        sum += a[k * n + i] * a[k * n + j];
      c[i * n + j] = c[j * n + i] = sum;
    }
}

KERNEL void back_substitute(int n, int m, float *x, const float *u) {
  for (int i = n - 1; i >= 0; i--)
    for (int r = 0; r < m; r++)
      for (int j = i + 1; j < n; j++)
        x[i * m + r] -= u[i * n + j] * x[j * m + r] / 8;
}

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

KERNEL void tiled(int n, float *c, const float *a, const float *b) {
  for (int ii = 0; ii < n; ii += 16)
    for (int kk = 0; kk < n; kk += 16)
      for (int jj = 0; jj < n; jj += 16)
        for (int i = ii; i < MIN(ii + 16, n); i++)
          for (int j = jj; j < jj + 16 && j < n; j++)
            for (int k = kk; k < MIN(kk + 16, n); k++)
              c[i * n + j] += a[i * n + k] * b[k * n + j];
}

KERNEL void banded(int n, int band, float *y, const float *a, const float *x) {
  for (int i = 0; i < n; i++) {
    int first = MAX(0, i - band), last = MIN(n - 1, i + band);
    float sum = 0;
    for (int j = first; j <= last; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}

KERNEL void causal(int n, int taps, float *y, const float *x, const float *h) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < taps && k <= i; k++)
      sum += h[k] * x[i - k];
    y[i] = sum;
  }
}

int main(void) {
  enum { N = 40 };
  float *a = floats(200 * 140), *b = floats(N * N), *c = floats(N * N), *y = floats(256);
  FAST(with_uint8(200, 140, y, a, b));
  FAST(with_uint16(200, 140, y, a, b));
  FAST(with_short(200, 140, y, a, b));
  FAST(with_unsigned(200, 140, y, a, b));
  FAST(with_size(200, 140, y, a, b));
  FAST(narrow_constant(y, a));
  FAST(down(N, N, y, a));
  FAST(down_unsigned(N, N, y, a));
  FAST(steps(N + 1, N, y, a));
  FAST(decimate(200, N, 3, y, a, b));
  FAST(halve(N, N, c, a));
  FAST(bumped(N, N, y, a, b));
  FAST(to_the_end(y, y + N, a, N));
  FAST(running_index(N, N, y, a));
  FAST(triangle(N, c, a));
  FAST(back_substitute(N, N, c, a));
  FAST_IF_OPTIMISED(tiled(N, c, a, b));
  FAST(banded(N, 9, y, a, b));
  FAST_IF_OPTIMISED(causal(200, N, y, a, b));
}
