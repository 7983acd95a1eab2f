// Every combination of flags, every case of a switch, and a flag that the loop overwrites.
// RUN: %same-results --passes=loopx-unswitch %s %t | FileCheck %s --check-prefixes=CHECK,NAMED
// RUN: %same-results --passes='simplifycfg,loop-mssa(loop-rotate,licm),loopx-unswitch' %s %t \
// RUN:   | FileCheck %s
#include "case.h"

KERNEL void process(float *out, const float *in, int n, unsigned flags) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} unswitched into
  for (int i = 0; i < n; i++) {
    float v = in[i];
    if (flags & 1)
      v = -v;
    if (flags & 2)
      v = v / (1 + v * v);
    if (flags & 4)
      v += 3;
    if (flags & 8)
      v = 5 / (2 + v * v);
    out[i] = v;
  }
}

KERNEL int combine(int *x, int n, int mode, int stop) {
  // NAMED-DAG: :[[@LINE+1]]:{{.*}} unswitched into 5 copies
  for (int i = 0; i < n; i++)
    switch (mode) {
    case 0:
    case 7:
      x[i] += mode;
      break;
    case 1:
      if (stop && x[i] % 9 == 0)
        return i;
      break;
    case 2:
      continue;
    default:
      x[i] ^= mode;
    }
  return -1;
}

KERNEL void by_flag(int *out, const int *in, int n, const int *flag) {
  // CHECK-DAG: :[[@LINE+2]]:{{.*}} read its flags once, under a guard
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} unswitched into 2 copies
  for (int i = 0; i < n; i++)
    if (*flag & 1)
      out[i] = in[i] + 1;
    else
      out[i] ^= in[i] >> 1;
}

int main(void) {
  float *in = floats(64), out[64];
  int *x = ints(128);
  for (int n = 0; n < 64; n += 1 + n / 4)
    for (int flags = 0; flags < 16; flags++) {
      process(out, in, n, flags);
      mix(out, n * sizeof *out);
      int stopped = combine(x, n, flags / 2, flags % 2);
      mix(&stopped, sizeof stopped);
      by_flag(x + 2, x + 64, n, x + flags * 3);
      mix(x, 128 * sizeof *x);
    }
  return finish();
}
