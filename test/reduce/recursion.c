// An append's buffer is on the stack once, and not once for each level of a recursion.
// RUN: %same-results %s %t | FileCheck %s
// RUN: %clang -O3 --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=IR
#include <stdio.h>

// IR-LABEL: define {{.*}}@visit(
// IR-NOT: alloca [
// IR: call {{.*}}@visit.loopx.fast(
__attribute__((noinline)) unsigned visit(int depth, const long *in, long *out, int n) {
  if (!depth)
    return 0;
  int kept = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} conditional append
  for (int i = 0; i < n; i++)
    if (in[i] > depth)
      out[kept++] = in[i];
  return visit(depth - 1, in, out, n) * 3 ^ kept;
}

// IR-LABEL: define {{.*}}@leaf(
// IR: alloca [
int leaf(const long *in, long *out, int n) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (in[i] > 0)
      out[kept++] = in[i];
  return kept;
}

int main(void) {
  static long in[100], out[100];
  volatile int n = 100;
  for (int i = 0; i < n; i++)
    in[i] = i * 300;
  printf("%u\n", visit(20000, in, out, n));
}
