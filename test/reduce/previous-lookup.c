// The previous trip's value could be loaded again, but the first trip has none: the load that
// stands for it is not the one that the trip makes anyway, and would read outside the table.
// RUN: %clang -O2 --target=x86_64-linux-gnu -march=x86-64-v3 -Rpass=loopx -Rpass-missed=loopx \
// RUN:   -S -o %t.s %s 2>&1 | FileCheck %s --implicit-check-not=Rpass=

unsigned choose(int n, unsigned key, unsigned *table, unsigned *out) {
  unsigned before = key;
  // CHECK: :[[@LINE+1]]:{{.*}} not optimised
  for (int i = n - 1; i >= 0; i -= 3) {
    unsigned now = table[i / 3];
    out[i] = before > key ? now : before;
    before = now;
  }
  return before;
}
