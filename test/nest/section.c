// A fast path that is outlined stays in its function's section.
// RUN: %clang -O3 --target=x86_64-linux-gnu -S -emit-llvm %s -o - | FileCheck %s

// CHECK: define internal {{.*}}@product.loopx.fast({{.*}} section ".boot"
__attribute__((section(".boot"))) void product(int n, float *restrict c, float *a, float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}
