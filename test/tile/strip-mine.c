// 102 elements: a loop by four with a loop inside it, and then a loop for the other two.
// RUN: %emit-ir %s | %opt -passes='mem2reg,loopx-tile<size=4>' -S | FileCheck %s
// CHECK: [[STRIP:%.*]] = phi i64
// CHECK: [[POINT:%.*]] = phi i64
// CHECK: mul nsw i32 {{.*}}, 7
// CHECK: add {{.*}}[[POINT]], 1
// CHECK: add {{.*}}[[STRIP]], 4
// CHECK: mul nsw i32 {{.*}}, 7
// CHECK: ret void
int a[102], b[102];

void times_seven(void) {
  for (int i = 0; i < 102; i++)
    a[i] = b[i] * 7;
}
