// A skewed loop no longer runs from 0 to 16. A planner that went on believing so would price and
// size it as if each jammed row were whole, and take the skew.
// RUN: %emit-ir --target=x86_64-linux-gnu -march=x86-64-v3 %s | %opt -disable-output \
// RUN:   -passes='sroa,loop(loop-rotate,indvars),gvn,instcombine<no-verify-fixpoint>,loopx' \
// RUN:   -pass-remarks=loopx -pass-remarks-missed=loopx 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=skewed
// CHECK: no other arrangement would beat
void sweep(int ld, double *a, double *c) {
  for (long i = 1; i < 100; i++)
    for (long j = 0; j < 16; j++)
      a[(i + 1) * ld + j + 1] = a[i * ld + j + 2] + a[(i + 1) * ld + j] * c[j];
}
