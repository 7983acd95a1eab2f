// Once the division is gone, LLVM 22 would vectorise the first loop and return one too many.
// RUN: %clang -O3 --target=x86_64-linux-gnu -march=x86-64-v3 \
// RUN:   -Rpass='loopx-strength|loop-vectorize' -fno-caret-diagnostics -c %s -o %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark
typedef unsigned long Count;
Count total;

Count inclusive(Count at, Count last, unsigned divisor, const unsigned *a) {
  Count sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: replaced 1 division
  for (int done = at > last; !done;) {
    sum += a[at] / divisor;
    if (at < last)
      at++;
    else
      done = 1;
  }
  total = sum;
  return at;
}

Count exclusive(Count at, Count end, unsigned divisor, const unsigned *a) {
  Count sum = 0;
  // CHECK: :[[@LINE+2]]:{{.*}} remark: replaced 1 division
  // CHECK: :[[@LINE+1]]:{{.*}} remark: vectorized loop
  for (; at < end; at++)
    sum += a[at] / divisor;
  total = sum;
  return at;
}
