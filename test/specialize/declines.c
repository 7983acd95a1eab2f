// Nests that the default pipeline must not copy.
// RUN: %clang -O3 --target=x86_64-linux-gnu -march=x86-64-v3 -Rpass=loopx-specialize -c %s -o %t \
// RUN:   2>&1 | FileCheck %s --implicit-check-not=remark

// Products reuse their rows, and are normally large.
void product(float *c, const float *a, const float *b, int rows, int inner, int columns) {
  for (int i = 0; i < rows; i++)
    for (int k = 0; k < inner; k++)
      for (int j = 0; j < columns; j++)
        c[i * columns + j] += a[i * inner + k] * b[k * columns + j];
}

void times_vector(float *y, const float *a, const float *x, int rows, int columns) {
  for (int i = 0; i < rows; i++) {
    float sum = 0;
    for (int j = 0; j < columns; j++)
      sum += a[i * columns + j] * x[j];
    y[i] = sum;
  }
}

// The taps are no array's stride.
void filter(float *y, const float *x, const float *taps, int n, int count) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < count; k++)
      y[i] += x[i + k] * taps[k];
}

// The cases that matter were written out by hand.
void by_hand(float *y, int n, int channels, void (*mono)(void), void (*stereo)(int)) {
  switch (channels) {
  case 1:
    return mono();
  case 2:
    return stereo(n);
  default:
    for (int i = 0; i < n; i++)
      for (int c = 0; c < channels; c++)
        y[i * channels + c] += i;
  }
}

void cold(float *y, int n, int channels, int failed) {
  if (__builtin_expect(failed, 0))
    for (int i = 0; i < n; i++)
      for (int c = 0; c < channels; c++)
        y[i * channels + c] += i;
}

void forbidden(float *y, int n, int channels) {
  for (int i = 0; i < n; i++)
#pragma nounroll
    for (int c = 0; c < channels; c++)
      y[i * channels + c] += i;
}

// Volatile accesses stay as they are.
void chained(float *y, const int *index, int n) {
  for (int i = 0; i < n; i++) {
    volatile float *p = y + index[i];
    p[1] = p[0] * 2, p[2] = p[1] * 2, p[3] = p[2] * 2, p[4] = p[3] * 2;
  }
}

// The same nest as `cold`, to show that the others are declined for their own reasons.
void taken(float *y, int n, int channels) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: specialised
  for (int i = 0; i < n; i++)
    for (int c = 0; c < channels; c++)
      y[i * channels + c] += i;
}
