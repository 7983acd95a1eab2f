// RUN: %same-results %s %t | FileCheck %s
#define T float
#define SIZES_N 0, 7, 8, 9, 23, 24, 25, 63, 64, 65, 139
#define SIZES_M 0, 1, 8, 13
#define ELEMENTS(n, m) (((n) + 1) * ((m) + 1))
#include "nests.h"

NEST(filter) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised the loop at line [[@LINE+1]]
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int k = 0; k < m; k++)
      sum += b[k] * a[i + k];
    c[i] = sum;
  }
}

NEST(matrix_times_vector) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}transposed a strided access in registers
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j] * b[j];
    c[i] = sum;
  }
}

NEST(filter_with_border) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}split off the borders{{.*}}vectorised
  for (int i = 0; i < n; i++) {
    T sum = 0;
    for (int k = 0; k < m; k++)
      if (i >= k)
        sum += b[k] * a[i - k];
    c[i] = sum;
  }
}

// Rows and columns outside the picture are skipped; the interior needs neither test.
NEST(window_with_padding) {
  int radius = m % 3;
  // CHECK: split off the borders, vectorised the loop at line [[@LINE+2]]
  for (int y = 0; y < m; y++)
    for (int x = 0; x < n; x++) {
      T sum = 0;
      for (int row = y - radius; row <= y + radius; row++)
        for (int step = -radius; step <= radius; step++)
          if (row >= 0 && row < m && x + step >= 0 && x + step < n)
            sum += a[row * n + x + step] * b[step + radius];
      c[y * n + x] = sum;
    }
}

// LLVM vectorises an integer sum itself, which is the better only if the sum is long.
NEST(short_integer_filter) {
  short *in = (short *)a, *taps = (short *)b, *out = (short *)c;
  // CHECK: :[[@LINE+1]]:3: {{.*}}vectorised the loop at line [[@LINE+1]]
  for (int i = 0; i < n; i++) {
    unsigned sum = 0;
    for (int k = 0; k < m; k++)
      sum += taps[k] * in[i + k];
    out[i] = sum >> 18;
  }
}
