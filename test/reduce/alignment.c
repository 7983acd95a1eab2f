// An access that stands for another promises no more alignment than that one did.
// RUN: %emit-ir --target=x86_64-linux-gnu %s \
// RUN:   | %opt -passes=sroa,loopx -loopx-ignore-cost -S \
// RUN:     -loopx-disable=loopx-specialize,loopx-search,loopx-split,loopx-unroll | FileCheck %s

typedef int Packed __attribute__((aligned(1)));

// CHECK-LABEL: @merged(
// CHECK-NOT: store <{{.*}}, align 4
// CHECK: store <4 x i32> {{.*}}, align 1
void merged(int *restrict out, const int *restrict a, long n) {
  for (long i = 0; i < n; i++)
    if (a[i])
      ((Packed *)out)[i] = 1;
    else
      out[i] = 2;
}

// CHECK-LABEL: @trailing(
// CHECK-NOT: load <4 x i32>, ptr {{.*}}, align 4
// CHECK: load <4 x i32>, ptr {{.*}}, align 1
void trailing(Packed *restrict out, const int *restrict a, long n, long m, long before) {
  for (long i = 0; i < n; i++) {
    int x = ((const Packed *)a)[before];
    if (x > m)
      x += a[i];
    out[i] = x;
    before = i;
  }
}

// CHECK-LABEL: @speculated(
// CHECK: masked.load
unsigned speculated(const int *a, const char *is_aligned, long n, unsigned hash) {
  for (long i = 0; i < n; i++)
    hash = hash * 31 + (is_aligned[i] ? a[i] : 1) + ((const Packed *)a)[i];
  return hash;
}

// A row's first element cannot be loaded as the others are, so both versions load it apart.
// CHECK-LABEL: @reloaded(
// CHECK: load i32, ptr {{.*}}, align 1
// CHECK: load i32, ptr {{.*}}, align 1
void reloaded(int *restrict out, const int *restrict a, long rows, long n) {
  for (long row = 0; row < rows; row++) {
    int before = ((const Packed *)a)[row * n];
    for (long i = 1; i < n; i++) {
      out[row * n + i] = a[row * n + i] - before;
      before = a[row * n + i];
    }
  }
}
