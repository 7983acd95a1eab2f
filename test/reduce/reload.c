// `before` only hands an element to the next iteration. Loaded again, it lets the loop run in lanes.
// RUN: %same-results --passes=loopx-nest %s %t | FileCheck %s
#include "samples.h"

// CHECK: reload.c:[[@LINE+2]]:{{.*}} vectorised the loop at line [[@LINE+4]]
KERNEL void differences(int *restrict out, const int *restrict in, int rows, int n) {
  for (int row = 0; row < rows; row++) {
    int before = in[row * n];
    for (int i = 1; i < n; i++) {
      int now = in[row * n + i];
      out[row * n + i] = now - before;
      before = now;
    }
  }
}

int main(void) {
  static int in[MOST], out[MOST];
  FOR_EACH_SAMPLE(n, rows) {
    FILL(in, 0);
    differences(out, in, rows, n / STYLES);
    note_bytes(out, sizeof out);
  }
  return report();
}
