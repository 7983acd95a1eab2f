// The divided loop's iterator follows j, which reaches 2 * n, and the threads subtract its ends. So
// the guard allows n only 2^55, half of what the subscript alone would.
// RUN: %emit-ir %s | %opt -passes=sroa,loopx-parallel -loopx-ignore-cost -S | FileCheck %s

// CHECK: [[SHIFTED:%.*]] = add i64 %{{.*}}, 36028797018963968
// CHECK-NEXT: icmp ult i64 [[SHIFTED]], 72057594037927936
void window(long n, char *restrict c) {
  for (long i = 0; i < n; i++)
    for (long j = i, k = 0; k < n; j++, k++)
      c[k] += j;
}
