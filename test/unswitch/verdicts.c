// Which conditions leave the loop, and how the budget is spent.
// RUN: %emit-ir %s -gline-tables-only | %opt -passes='sroa,simplifycfg,loopx-unswitch<copies=3>' \
// RUN:   -pass-remarks=loopx -S -o %t.ll 2>&1 | FileCheck %s --implicit-check-not=unswitched
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %opt -passes=loopx-unswitch -pass-remarks=loopx %t.ll -disable-output 2>&1 | count 0

// The loop may never test the flag, so the test in front of it must not branch on poison.
// IR-LABEL: @clear(
// IR: freeze
void clear(unsigned *x, unsigned *y, int n, int bits) {
  // CHECK: :[[@LINE+1]]:3: unswitched into 2 copies
  for (int i = 0; i < n; i++) {
    x[i] += y[i];
    if (1 << bits > n)
      y[i] = 0;
  }
}

// Three flags want eight copies. The division goes first, so that only one copy has it.
// IR-LABEL: @costly(
// IR: fdiv
// IR-NOT: fdiv
// IR-LABEL: @changes(
void costly(float *x, int n, int negate, int keep, int twice) {
  // CHECK: :[[@LINE+1]]:3: unswitched into 3 copies
  for (int i = 0; i < n; i++) {
    float v = x[i];
    if (negate)
      v = -v;
    if (!keep)
      v = 1 / v;
    if (twice)
      v += v;
    x[i] = v;
  }
}

// The call may change the flag.
int quoted;
void toggle(int);
void changes(const int *x, int n) {
  for (int i = 0; i < n; i++)
    if (quoted)
      toggle(x[i]);
}

// A signal handler may.
void watched(int *x, int n, volatile int *stop) {
  for (int i = 0; i < n; i++)
    if (*stop)
      x[i] = 0;
}
