// LLVM 22 vectorises these loops rightly as they stand, and wrongly once they are unrolled.
// RUN: %emit-ir %s | %opt -S \
// RUN:   -passes='sroa,instcombine<no-verify-fixpoint>,loop(loop-rotate),loopx-unroll' | FileCheck %s

// CHECK-LABEL: @masked(
// CHECK: br {{.*}} !llvm.loop ![[MASKED:[0-9]+]]
void masked(unsigned n, short *restrict a, short *restrict b) {
  for (unsigned i = 0; i < n; i++)
    a[i] *= b[i & 7];
}

// CHECK-LABEL: @last_copied(
// CHECK: br {{.*}} !llvm.loop ![[COPIED:[0-9]+]]
long last_copied(long n, long *restrict a, long *restrict b) {
  long last = 0;
  for (long i = 0; i < n; i++)
    last = a[i] = b[i];
  return last;
}

// CHECK-LABEL: @plain(
// CHECK: br {{.*}} !llvm.loop ![[PLAIN:[0-9]+]]
void plain(long n, long *restrict a, long *restrict b) {
  for (long i = 0; i < n; i++)
    a[i] = b[i];
}

// CHECK: ![[MASKED]] = distinct !{{.*}}, ![[UNROLLED:[0-9]+]], ![[MARK:[0-9]+]]}
// CHECK: ![[MARK]] = !{!"llvm.loop.isvectorized", i32 1}
// CHECK: ![[COPIED]] = distinct !{{.*}}, ![[MARK]]}
// CHECK: ![[PLAIN]] = distinct !{{.*}}, ![[UNROLLED]]}
