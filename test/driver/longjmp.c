// Once the inner loop is unrolled, LLVM would drop the store that precedes the jump.
// RUN: %emit-ir %s | %opt -passes='sroa,simplifycfg,loop(loop-rotate),loopx-specialize' \
// RUN:   -pass-remarks=loopx -o %t.bc 2>&1 | grep 'specialised for an inner count' | count 1
// RUN: clang -O2 %t.bc -o %t && %t | FileCheck %s
// The same, where `restrict` has become metadata.
// RUN: %emit-ir -DINLINED %s | opt -passes='function(sroa),always-inline' \
// RUN:   | %opt -passes='simplifycfg,loop(loop-rotate),loopx-specialize' \
// RUN:   -pass-remarks=loopx -o %t.bc 2>&1 | grep 'specialised for an inner count' | count 1
// RUN: clang -O2 %t.bc -o %t && %t | FileCheck %s
#include <setjmp.h>
#include <stdio.h>

jmp_buf escape;
long progress[4] = {-1, -1, -1, -1}, data[12], weights[3], sums[4];
unsigned rows = 4, columns = 3, last = 1;

#ifdef INLINED
static inline __attribute__((always_inline))
#else
__attribute__((noinline))
#endif
void weigh(unsigned n, unsigned m, unsigned limit, long *restrict at, long *restrict a,
           long *restrict w, long *restrict out) {
  for (unsigned i = 0; i < n; i++) {
    long sum = 0;
    for (unsigned j = 0; j < m; j++) {
      at[i] = j;
      if (i > limit)
        longjmp(escape, 1);
      sum += a[i * m + j] * w[j];
    }
    out[i] = sum;
  }
}

__attribute__((noinline)) void run(long *at, long *a, long *w, long *out) {
  weigh(rows, columns, last, at, a, w, out);
}

// CHECK: 2 2 0 -1
int main(void) {
  if (!setjmp(escape))
    run(progress, data, weights, sums);
  printf("%ld %ld %ld %ld\n", progress[0], progress[1], progress[2], progress[3]);
}
