/* Prints "same" if both kernels agree with a product that no compiler may rearrange. */
#include <stdio.h>

enum { N = 67 };
typedef void Kernel(int n, const double *a, const double *b, double *c);
Kernel matmul, matmul_by_accessor;

static Kernel *volatile kernels[] = {matmul, matmul_by_accessor};
static double a[N * N], b[N * N], c[2][N * N];

int main(void) {
  for (volatile int i = 0; i < N * N; i++) {
    a[i] = i % 13 - 6;
    b[i] = i % 7 + 1;
  }
  kernels[0](N, a, b, c[0]);
  kernels[1](N, a, b, c[1]);
  for (volatile int i = 0; i < N * N; i++) {
    double sum = 0;
    for (volatile int k = 0; k < N; k++)
      sum += a[i / N * N + k] * b[k * N + i % N];
    if (c[0][i] != sum || c[1][i] != sum)
      return 1;
  }
  puts("same");
}
