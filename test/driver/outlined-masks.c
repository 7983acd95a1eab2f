// A loop that LLVM 22 would vectorise wrongly is kept from it in an outlined fast path too.
// RUN: %clang -O3 --target=x86_64-linux-gnu -march=x86-64-v4 -mprefer-vector-width=512 \
// RUN:   -mllvm -loopx-ignore-cost -mllvm -loopx-l1-cache=1 -mllvm -loopx-l2-cache=4 \
// RUN:   -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck %s
typedef unsigned char Byte;

// The loop over i moves innermost, and `i & 7` with it.
// CHECK: define internal {{.*}}@scale.loopx.fast(
// CHECK-NOT: vector.body
void scale(Byte n, Byte m, Byte key, Byte divisor, Byte *p, Byte *a, Byte *b, Byte *f, Byte *g,
           Byte *h, Byte *used) {
  for (Byte i = 0; i < n; i++) {
    unsigned sum = p[i + i - n + 15];
    for (Byte j = 0; j <= m; j++) {
      sum += f[j];
      b[j * n + i] = (a[j] + a[i]) * (a[i] + h[j * n + i]);
      if (used[j * m + i] > 0)
        b[j * n + i] -= b[j * n + i] < key ? h[j * n + (i & 7)] / divisor : 3;
    }
    b[i] = sum + g[i] + sum;
  }
}
