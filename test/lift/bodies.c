// What stands round the inner loop: searches, maths calls, checks and local arrays.
// RUN: %S/Inputs/paths -O2 %s %t
// RUN: %S/Inputs/paths -O3 %s %t
// RUN: %S/Inputs/paths loopx-nest %s %t
#include "paths.h"

#include <assert.h>
#include <math.h>

KERNEL void nearest(int n, int k, int d, int *label, const float *point, const float *centre) {
  for (int i = 0; i < n; i++) {
    float best = INFINITY;
    int which = -1;
    for (int c = 0; c < k; c++) {
      float sum = 0;
      for (int j = 0; j < d; j++)
        sum += (point[i * d + j] - centre[c * d + j]) * (point[i * d + j] - centre[c * d + j]);
      if (sum < best)
        best = sum, which = c;
    }
    label[i] = which;
  }
}

typedef struct {
  int inputs, outputs;
  float *weights, *bias;
} Layer;

KERNEL void forward(const Layer *layer, float *out, const float *in) {
  for (int o = 0; o < layer->outputs; o++) {
    float sum = layer->bias[o];
    for (int i = 0; i < layer->inputs; i++)
      sum += layer->weights[o * layer->inputs + i] * in[i];
    out[o] = 1 / (1 + expf(-sum));
  }
}

KERNEL void norms(int n, int m, double **out, double **a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < m; k++)
        sum += a[i][k] * a[j][k];
      out[i][j] = sqrt(sum);
    }
}

KERNEL void convolve(int batch, int maps, int depth, int h, int w, int size, int stride, float *out,
                     const float *in, const float *weight) {
  int oh = (h - size) / stride + 1, ow = (w - size) / stride + 1;
  for (int b = 0; b < batch; b++)
    for (int m = 0; m < maps; m++)
      for (int y = 0; y < oh; y++)
        for (int x = 0; x < ow; x++)
          for (int c = 0; c < depth; c++)
            for (int p = 0; p < size; p++)
              for (int q = 0; q < size; q++)
                out[((b * maps + m) * oh + y) * ow + x] +=
                    in[((b * depth + c) * h + y * stride + p) * w + x * stride + q] *
                    weight[((m * depth + c) * size + p) * size + q];
}

KERNEL void zero_padded(int maps, int depth, int n, int size, int stride, int pad, float *out,
                        const float *in, const float *weight) {
  int on = (n + 2 * pad - size) / stride + 1;
  for (int m = 0; m < maps; m++)
    for (int y = 0; y < on; y++)
      for (int x = 0; x < on; x++) {
        float sum = 0;
        for (int c = 0; c < depth; c++)
          for (int p = 0; p < size; p++)
            for (int q = 0; q < size; q++) {
              int iy = y * stride + p - pad, ix = x * stride + q - pad;
              if (iy >= 0 && iy < n && ix >= 0 && ix < n)
                sum += in[(c * n + iy) * n + ix] * weight[((m * depth + c) * size + p) * size + q];
            }
        *out++ = sum > 0 ? sum : 0;
      }
}

KERNEL void local_array(int n, int m, float *out, const float *in) {
  for (int i = 0; i < n; i++) {
    float sums[24] = {0};
    for (int j = 0; j < m; j++)
      for (int k = 0; k < 24; k++)
        sums[k] += in[j + k] * in[i + j];
    for (int k = 0; k < m / 2; k++)
      out[i * 24 + k] = sums[k];
  }
}

typedef struct {
  int rows, columns;
  float *data;
} Matrix;

KERNEL void asserted(int n, int m, const Matrix *a, Matrix *y) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) {
      assert(i >= 0 && i < a->rows && j < a->columns);
      assert(j < y->columns);
      y->data[j] += a->data[i * a->columns + j];
    }
}

KERNEL void optional_bias(int n, int m, float *y, const float *a, const float *bias) {
  for (int i = 0; i < n; i++) {
    float sum = bias ? bias[i] : 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j];
    y[i] = sum;
  }
}

KERNEL void swapped(int steps, int n, float *a, float *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i * n + j] = (a[(i - 1) * n + j] + a[i * n + j + 1]) / 2;
    float *other = a;
    a = b, b = other;
  }
}

KERNEL void looked_up(int n, int m, float *y, const uint8_t *code, const float *table) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < m; j++)
      sum += table[j * 256 + code[i * m + j]];
    y[i] = sum;
  }
}

int main(void) {
  enum { N = 40 };
  float *a = floats(8 * N * N), *b = floats(N * N), *c = floats(N * N);
  FAST(nearest(N, 9, 7, ints(N), a, b));
  FAST(forward(&(Layer){N, N, a, floats(N)}, c, b));
  FAST(norms(N, N, rows(N, N), rows(N, N)));
  FAST(convolve(2, 3, 4, 12, 14, 3, 1, c, a, b));
  FAST(convolve(2, 3, 4, 12, 14, 3, 2, c, a, b));
  FAST(zero_padded(3, 4, 14, 3, 1, 1, c, a, b));
  FAST(local_array(N, N, c, a));
  FAST(asserted(N, N, &(Matrix){N, N, a}, &(Matrix){1, N, c}));
  FAST(optional_bias(N, N, c, a, b));
  FAST(optional_bias(N, N, c, a, NULL));
  EITHER(swapped(3, N, b, c));
  FAST(looked_up(N, N, c, bytes(N * N), a));
}
