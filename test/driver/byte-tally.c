// With AArch64's dot products, LLVM 22 would vectorise the interior of this loop with a wrong sign.
// DEFINE: %{split} = %opt -S -passes='sroa,instcombine<no-verify-fixpoint>,loop(loop-rotate),loopx-split'
// RUN: %emit-ir --target=aarch64-linux-gnu -DCOUNT=char %s | %{split} \
// RUN:   | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: %emit-ir --target=aarch64-linux-gnu -DCOUNT=int %s | %{split} \
// RUN:   | FileCheck %s --implicit-check-not=isvectorized
// RUN: %emit-ir --target=x86_64-linux-gnu -DCOUNT=char %s | %{split} \
// RUN:   | FileCheck %s --implicit-check-not=isvectorized

// CHECK-DAG: !"loopx.split"
// KEPT-DAG: llvm.loop.isvectorized
COUNT differences(const int *a, int n, int lag) {
  COUNT count = 0;
  for (int i = 0; i < n; i++)
    if (i >= lag && i + lag < n)
      count -= a[i - lag] != lag;
  return count;
}
