// Which loads a search uses. Past the exit, a plain load needs an object of known size.
// RUN: %emit-ir --target=x86_64-linux-gnu -march=x86-64-v3 %s \
// RUN:   | %opt -S -passes=sroa,loopx-search | FileCheck %s --check-prefixes=CHECK,X86
// RUN: %emit-ir --target=aarch64-linux-gnu %s \
// RUN:   | %opt -S -passes=sroa,loopx-search | FileCheck %s --check-prefixes=CHECK,ARM
// RUN: %emit-ir %s | %opt -disable-output -passes=sroa,loopx-search,loopx-search \
// RUN:   -pass-remarks=loopx 2>&1 | grep remark | count 3

// CHECK-LABEL: @unknown_extent(
// CHECK-NOT: load <
// X86: call {{.*}}<8 x i32> asm sideeffect "vmovdqa
// ARM: call {{.*}}<4 x i32> asm sideeffect "ldr
// CHECK-NOT: load <
long unknown_extent(const int *a, long n, int key) {
  for (long i = 0; i < n; i++)
    if (a[i] == key)
      return i;
  return -1;
}

// CHECK-LABEL: @two_streams(
// CHECK-NOT: load <
// X86: @llvm.x86.avx2.pshuf.b
// ARM: @llvm.aarch64.neon.tbl1
// CHECK-NOT: load <
long two_streams(const char *a, const char *b) {
  long i = 0;
  while (a[i] == b[i])
    i++;
  return i;
}

int table[1000];

// CHECK-LABEL: @known_extent(
// CHECK-NOT: asm sideeffect "{{vmovdqa|ldr}}
// CHECK: load <{{[48]}} x i32>
// CHECK-NOT: asm sideeffect "{{vmovdqa|ldr}}
long known_extent(long i, int key) {
  while (table[i] != key)
    i++;
  return i;
}
