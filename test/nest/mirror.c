// A loop is split once where a store and a load cross, even if they still seem to conflict.
// RUN: %clang -O3 --target=x86_64-linux-gnu -march=x86-64-v3 -Rpass=loopx -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s

void wide_load(char *c, long n) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}split the loop where a store and a load cross
  for (long i = 0; i < n; i++) {
    int x;
    __builtin_memcpy(&x, c + n - i, sizeof x);
    c[i] = (char)(x * x >> 9);
  }
}

void too_far_for_a_dependence_test(char *c) {
  for (long i = 0; i < 1000000000; i++)
    c[i] = (char)(c[1000000000 - i] + 1);
}
