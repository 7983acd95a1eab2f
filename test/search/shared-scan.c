// Loops that test alike share one scan. Inside a walk of the call graph no function may be added.
// RUN: %clang -O3 -g --target=x86_64-linux-gnu -S -emit-llvm %s -o - | FileCheck %s
// RUN: %emit-ir --target=x86_64-linux-gnu %s | %opt -S -passes='cgscc(function(sroa,loopx-search))' \
// RUN:   | FileCheck %s --check-prefix=INLINE --implicit-check-not=@loopx.scan
// INLINE: asm sideeffect "movdqa

// CHECK-COUNT-2: call preserve_mostcc {{.*}} @loopx.scan(
// CHECK: define internal preserve_mostcc {{.*}} @loopx.scan(
// CHECK-NOT: define
long position(const int *a, long n, int key) {
  for (long i = 0; i < n; i++)
    if (a[i] == key)
      return i;
  return -1;
}

int contains(const int *a, long n, int key) {
  for (long i = 0; i < n; i++)
    if (a[i] == key)
      return 1;
  return 0;
}
