// RUN: %emit-ir %s -o %t.ll
// RUN: %opt -passes=sroa,loopx-parallel -S %t.ll -o %t.once && FileCheck %s < %t.once
// RUN: %opt -passes=loopx-parallel -pass-remarks=loopx -disable-output %t.once 2>&1 | count 0
//
// Off unless asked for.
// RUN: %clang -O3 -S %s -o - | not grep omp_
//
// The code is the same with and without -g.
// RUN: %clang -O3 -mllvm -loopx-parallel -c %s -o %t.o && llvm-objcopy -j .text -O binary %t.o
// RUN: %clang -O3 -mllvm -loopx-parallel -g -c %s -o %t.g && llvm-objcopy -j .text -O binary %t.g
// RUN: cmp %t.o %t.g
//
// RUN: %opt -passes='cgscc(function(sroa,loopx-parallel))' -pass-remarks-missed=loopx \
// RUN:   -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=CGSCC
// CGSCC: cannot add functions while the call graph is in use
//
// RUN: %emit-ir -DSTUBS %s | %opt -passes=sroa,loopx-parallel -pass-remarks-missed=loopx \
// RUN:   -disable-output 2>&1 | FileCheck %s --check-prefix=STUBS
// STUBS: the program has its own omp_get_thread_num
#ifdef STUBS
int omp_get_thread_num(void) { return 0; }
#endif

// CHECK-LABEL: define {{.*}} @scale(
// CHECK: icmp {{.*}} @GOMP_parallel, null
// CHECK-DAG: call i32 @omp_get_level()
// CHECK-DAG: call void @GOMP_parallel(ptr nonnull @scale.loopx.worker,
// CHECK-LABEL: define internal void @scale.loopx.chunk(
// CHECK: fmul float
// CHECK-LABEL: define internal void @scale.loopx.worker(ptr
// CHECK: call i32 @omp_get_thread_num()
// CHECK: call void @scale.loopx.chunk(
void scale(int n, float *out, const float *in) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] * 3;
}
