// Borders, padded strides, structs and fields.
// RUN: %S/Inputs/paths -O2 %s %t
// RUN: %S/Inputs/paths -O3 %s %t
// RUN: %S/Inputs/paths loopx-nest %s %t
#include "paths.h"

#include <complex.h>

KERNEL void clamped(int w, int h, float *out, const float *in) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int left = x > 0 ? x - 1 : 0, right = x < w - 1 ? x + 1 : w - 1, up = y ? y - 1 : y;
      out[y * w + x] = in[y * w + left] + in[y * w + right] + in[up * w + x];
    }
}

KERNEL void clamped_unsigned(size_t w, size_t h, float *out, const float *in) {
  for (size_t y = 0; y < h; y++)
    for (size_t x = 0; x < w; x++)
      out[y * w + x] = in[y * w + (x ? x - 1 : 0)] + in[(y + 1 == h ? y : y + 1) * w + x];
}

KERNEL void window(int w, int h, int r, float *out, const float *in) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float sum = 0;
      for (int d = -r; d <= r; d++) {
        int at = x + d;
        if (at < 0)
          at = 0;
        if (at >= w)
          at = w - 1;
        sum += in[y * w + at];
      }
      out[y * w + x] = sum;
    }
}

typedef struct {
  int w, h;
  uint8_t *pixels;
} Image;

KERNEL void blur(Image *out, const Image *in, int r) {
  for (int y = r; y < in->h - r; y++)
    for (int x = r; x < in->w - r; x++) {
      int sum = 0;
      for (int dy = -r; dy <= r; dy++)
        for (int dx = -r; dx <= r; dx++)
          sum += in->pixels[(y + dy) * in->w + x + dx];
      out->pixels[y * out->w + x] = sum / 32;
    }
}

KERNEL void mirrored(int n, int r, float *out, const float *in) {
  for (int x = 0; x < n; x++) {
    float sum = 0;
    for (int d = -r; d <= r; d++) {
      int at = abs(x + d);
      sum += in[at >= n ? 2 * n - 2 - at : at];
    }
    out[x] = sum;
  }
}

KERNEL void periodic(int w, int h, float *out, const float *in) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y * w + x] = in[(y + 1) % h * w + x] + in[y * w + (x - 1 + w) % w];
}

KERNEL void skipped(int w, int h, int r, float *out, const float *in) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float sum = 0;
      for (int dy = -r; dy <= r; dy++)
        for (int dx = -r; dx <= r; dx++) {
          if (y + dy < 0 || y + dy >= h || x + dx < 0 || x + dx >= w)
            continue;
          sum += in[(y + dy) * w + x + dx];
        }
      out[y * w + x] = sum;
    }
}

KERNEL void unsigned_test(int n, int r, float *out, const float *in) {
  for (int x = 0; x < n; x++) {
    float sum = 0;
    for (int d = -r; d <= r; d++)
      if ((unsigned)(x + d) < (unsigned)n)
        sum += in[x + d];
    out[x] = sum;
  }
}

KERNEL void edges(int w, int h, float *out, const float *in) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      if (x == 0 || y == 0 || x == w - 1 || y == h - 1)
        out[y * w + x] = 0;
      else
        out[y * w + x] = in[(y - 1) * w + x] - in[(y + 1) * w + x] + in[y * w + x - 1];
}

KERNEL void padded(int n, long plane, long row, float *out, const float *in) {
  for (int z = 0; z < n; z++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        out[z * plane + y * row + x] += in[z * plane + y * row + x + 1];
}

KERNEL void strided(int n, long down, long across, float *c, const float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * down + j * across] += a[i * n + k] * a[k * n + j];
}

KERNEL void ghost_cells(int n, float *u) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= n; j++)
      u[i + (n + 2) * j] = (u[i - 1 + (n + 2) * j] + u[i + (n + 2) * (j + 1)]) / 2;
}

KERNEL void channels(int w, int h, int c, int pitch, uint8_t *out, const uint8_t *in) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      for (int k = 0; k < c; k++)
        out[y * pitch + x * c + k] = in[(h - 1 - y) * pitch + x * c + k] / 2;
}

KERNEL void known_apart(int n, float out[restrict][40], const float in[restrict][40]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      out[i][j] = in[i][j - 1] + in[i][j] + in[i][j + 1] + in[i - 1][j];
}

typedef struct {
  float x, y, z, mass;
} Body;

KERNEL void attract(int n, Body *force, const Body *body) {
  for (int i = 0; i < n; i++) {
    Body sum = {0}, own = body[i];
    for (int j = 0; j < n; j++) {
      if (i == j)
        continue;
      sum.x += (body[j].x - own.x) * body[j].mass;
      sum.y += (body[j].y - own.y) * body[j].mass;
    }
    force[i] = sum;
  }
}

KERNEL void turn(int n, Body *to, const Body *from) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      to[j * n + i] = from[i * n + j];
}

KERNEL void complex_sum(int n, double complex *y, const double complex *a, const double *x) {
  for (int i = 0; i < n; i++) {
    double complex sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}

KERNEL void through(int n, int k, float *d) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (d[i * n + k] + d[k * n + j] < d[i * n + j])
        d[i * n + j] = d[i * n + k] + d[k * n + j];
}

KERNEL void two_halves(int n, int from, int to, float *d) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      d[(to * n + i) * n + j] = d[(from * n + i) * n + j] / 2;
}

int height, width, *source, *target;

KERNEL void in_globals(void) {
  for (int x = 0; x < width; x++)
    for (int y = 0; y < height; y++)
      target[x] += source[y * width + x];
}

KERNEL void in_place(int n, int m, float *out, const float *in, const float *scale) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      out[i * m + j] = in[i * m + j] * scale[j];
}

int main(void) {
  enum { N = 40 };
  float *a = floats(N * N), *b = floats(N * N), *c = floats(N * N);
  FAST(clamped(N, N, c, a));
  FAST(clamped_unsigned(N, N, c, a));
  FAST(window(N, N, 3, c, a));
  FAST(blur(&(Image){N, N, bytes(N * N)}, &(Image){N, N, bytes(N * N)}, 2));
  FAST(mirrored(N, 3, c, a));
  FAST(periodic(N, N, c, a));
  FAST(skipped(N, N, 2, c, a));
  FAST(unsigned_test(N, 3, c, a));
  FAST(edges(N, N, c, a));
  FAST(padded(10, 140, 12, c, a));
  FAST(strided(N, N, 1, c, a));
  FAST(strided(N, 1, N, c, a));
  FAST(ghost_cells(N - 2, c));
  FAST(channels(N, N, 3, 128, bytes(128 * N), bytes(128 * N)));
  FAST(known_apart(N, (void *)c, (void *)a));
  FAST(attract(N, (Body *)c, (Body *)a));
  FAST(turn(20, (Body *)c, (Body *)a));
  FAST(complex_sum(20, (void *)doubles(40), (void *)doubles(800), doubles(20)));
  FAST(through(N, 7, c));
  FAST(two_halves(20, 0, 1, c));
  height = width = N, source = ints(N * N), target = ints(N);
  FAST(in_globals());
  FAST(in_place(N, N, c, c, b));
}
