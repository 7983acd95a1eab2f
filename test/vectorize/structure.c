// RUN: %emit-ir --target=x86_64-linux-gnu -march=x86-64-v3 %s -o %t.ll
// RUN: %opt -passes='sroa,loopx-vectorize<lanes=4>' -S %t.ll | FileCheck %s
// RUN: %opt -passes='sroa,loopx-vectorize<outer=1;lanes=4;vectors=2>' -S %t.ll \
// RUN:   | FileCheck %s --check-prefix=OUTER
// RUN: %opt -passes='sroa,loopx-vectorize<lanes=3>' -pass-remarks-missed=loopx -disable-output \
// RUN:   %t.ll 2>&1 | FileCheck %s --check-prefix=ODD
// ODD: the lanes must be a power of two

// Whole vectors, and then the rest one at a time.
// CHECK-LABEL: @times_seven(
// CHECK: load <4 x i32>
// CHECK: mul nsw <4 x i32>
// CHECK: store <4 x i32>
// CHECK: mul nsw i32
void times_seven(long n, int *restrict a, const int *restrict b) {
  for (long i = 0; i < n; i++)
    a[i] = b[i] * 7;
}

// CHECK-LABEL: @reverse(
// CHECK: shufflevector {{.*}} <i32 3, i32 2, i32 1, i32 0>
void reverse(long n, int *restrict a, const int *restrict b) {
  for (long i = 0; i < n; i++)
    a[i] = b[n - i];
}

// No lane may store where the loop would not.
// CHECK-LABEL: @positive(
// CHECK: icmp sgt <4 x i32>
// CHECK: call void @llvm.masked.store
void positive(long n, int *restrict a, const int *restrict b) {
  for (long i = 0; i < n; i++)
    if (b[i] > 0)
      a[i] = 1;
}

// Two vectors of sums stay in registers round the inner loop, and none is added across its lanes.
// OUTER-LABEL: @filter(
// OUTER-COUNT-2: phi <4 x float>
// OUTER-COUNT-2: call <4 x float> @llvm.fmuladd
// OUTER-NOT: llvm.vector.reduce
void filter(long n, long m, float *restrict out, const float *in, const float *taps) {
  for (long i = 0; i < n; i++) {
    float sum = 0;
    for (long k = 0; k < m; k++)
      sum += taps[k] * in[i + k];
    out[i] = sum;
  }
}
