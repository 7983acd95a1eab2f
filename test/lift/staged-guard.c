// The guard loads a field only after the tests that show the nest would load it, and freezes it.
// RUN: %emit-ir -fno-discard-value-names %s | %opt -passes=sroa,loopx-interchange -S | FileCheck %s

typedef struct {
  int pitch;
  float *cells;
} Grid;

// CHECK-LABEL: @sum_columns
// CHECK-NOT: load
// CHECK: icmp sgt i32 %m, 0
// CHECK-NOT: load
// CHECK: icmp sgt i32 %n, 0
// CHECK-NOT: load
// CHECK: br i1 {{.*}}, label %guarded, label %fallback
// CHECK: {{^}}guarded:
// CHECK: [[PITCH:%.*]] = load i32, ptr %grid
// CHECK: freeze i32 [[PITCH]]
// CHECK: disjoint
// CHECK: br i1 {{.*}}, label %fallback
void sum_columns(int n, int m, float *y, const Grid *grid) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      y[j] += grid->cells[i * grid->pitch + j];
}
