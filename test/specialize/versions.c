// By name, on unoptimised loops: one copy without the inner loop, and the original for the rest.
// RUN: %emit-ir %s | %opt -S -passes='sroa,loopx-specialize<value=2>' | FileCheck %s
// RUN: %emit-ir %s | %opt -disable-output -passes='sroa,loopx-specialize,loopx-specialize' \
// RUN:   -pass-remarks=loopx 2>&1 | FileCheck %s --check-prefix=ONCE
// RUN: %emit-ir %s | %opt -disable-output -passes='sroa,loopx-specialize<budget=10>' \
// RUN:   -pass-remarks-missed=loopx 2>&1 | FileCheck %s --check-prefix=BUDGET

// CHECK: icmp eq i64 %{{.*}}, 2
// CHECK-DAG: call void @use(i64 noundef %{{.*}}, i64 noundef 0)
// CHECK-DAG: call void @use(i64 noundef %{{.*}}, i64 noundef 1)
// CHECK-DAG: call void @use(i64 noundef %{{.*}}, i64 noundef %{{.*}})
// CHECK-NOT: i64 noundef 2)
// ONCE: remark: {{.*}} specialised for an inner count of 3, 4, 2 or 1
// ONCE-NOT: remark
// BUDGET: would take more than 10 instructions
void use(long x, long c);

void each_channel(long pixels, long channels) {
  for (long x = 0; x < pixels; x++)
    for (long c = 0; c < channels; c++)
      use(x, c);
}
