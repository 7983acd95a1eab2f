// A freestanding program may have no library at all, so no undefined symbol may appear. A kernel's
// code may not touch the vector or floating-point registers either, even where costs are ignored.
// DEFINE: %{build} = %remarks -ffreestanding -mllvm -loopx-ignore-cost -c %s -o %t.o
// DEFINE: %{alone} = llvm-nm -u %t.o | count 0
// RUN: %{build} --target=x86_64-linux-gnu 2>&1 | FileCheck %s && %{alone}
// RUN: %{build} --target=x86_64-linux-gnu -mgeneral-regs-only 2>&1 | FileCheck %s && %{alone}
// RUN: llvm-objdump -d %t.o | not grep -E '%%([xyz]?mm|st)'
// RUN: %{build} --target=aarch64-linux-gnu -mgeneral-regs-only 2>&1 | FileCheck %s && %{alone}
// RUN: llvm-objdump -d --no-show-raw-insn %t.o | not grep -E '\s[vqds][0-9]+[.,]'
// RUN: %{build} --target=x86_64-linux-gnu -mno-implicit-float -S -emit-llvm
// RUN: not grep -E '<[0-9]+ x ' %t.o
// RUN: %{build} --target=i686-linux-gnu -fno-pic && %{alone}

// CHECK: loopx-nest
#include "Inputs/kernels.c"

#ifdef __SIZEOF_INT128__
// The formula would call __udivti3.
unsigned __int128 wide_rest(unsigned __int128 number, unsigned __int128 step) {
  while (number >= step)
    number -= step;
  return number;
}
#endif

// Neither the split-off stores nor the packing may become memset or memcpy.
void clear_and_add(int n, int *restrict sums, int *restrict copy, const int *restrict matrix) {
  for (int i = 0; i < n; i++) {
    sums[i] = 0;
    copy[i] = matrix[i];
    for (int j = 0; j < n; j++)
      sums[i] += matrix[j * n + i];
  }
}
