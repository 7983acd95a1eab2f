// Code that moves to a function of its own stays in its section, and is not traced as a call.
// DEFINE: %{compile} = %clang -O3 --target=x86_64-linux-gnu -finstrument-functions-after-inlining
// RUN: %{compile} -S -emit-llvm %s -o - | FileCheck %s --check-prefixes=CHECK,SERIAL
// RUN: %{compile} -mllvm -loopx-parallel -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,THREADS
// RUN: %{compile} -S %s -o - | grep 'call.*__cyg_profile_func_enter' | count 2
// RUN: %{compile} -mllvm -loopx-parallel -S %s -o - | grep 'call.*__cyg_profile_func_enter' | count 2
// RUN: %clang -O3 --target=x86_64-linux-gnu -pg -mfentry -S %s -o - | grep __fentry__ | count 2
// RUN: %clang -O3 --target=x86_64-linux-gnu -fxray-instrument -S %s -o - \
// RUN:   | grep 'section.*xray_instr_map' | count 2

// SERIAL-DAG: define internal {{.*}}@product.loopx.fast({{.*}} section ".boot"
// THREADS-DAG: define internal {{.*}}@product.loopx.chunk({{.*}} section ".boot"
// THREADS-DAG: define internal {{.*}}@product.loopx.worker({{.*}} section ".boot"
__attribute__((section(".boot"))) void product(int n, float *restrict c, float *a, float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// CHECK-DAG: define internal {{.*}}@loopx.scan({{.*}} section ".boot"
__attribute__((section(".boot"))) long position(const int *a, long n, int key) {
  for (long i = 0; i < n; i++)
    if (a[i] == key)
      return i;
  return -1;
}
