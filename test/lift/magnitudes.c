// The new code computes some products that the program does not, so the guard must bound them too.
// RUN: %emit-ir -fno-discard-value-names %s \
// RUN:   | %opt -passes=sroa,loopx-unroll-jam -loopx-ignore-cost -S | FileCheck %s

// Both bounds are computed for every j, so n is held to 2^56 / 1024.
// CHECK-LABEL: @scaled_minimum(
// CHECK: add i64 %n, 70368744177664
void scaled_minimum(long n, long most, float *restrict y, const float *restrict a) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < __builtin_elementwise_min(most, j) * 1024; i++)
      y[i] += a[i];
}

// The product of the strides cancels in the last subscript, but not in the length of a row.
// CHECK-LABEL: @cancelled(
// CHECK: smul.with.overflow.i64(i64 {{%down, i64 %across|%across, i64 %down}})
void cancelled(long m, long down, long across, float *a) {
  for (long i = 0; i < across; i++)
    for (long j = 0; j < m - down; j++)
      a[i * down + j * across] += j;
}
