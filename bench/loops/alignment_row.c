/* One row of a sequence-alignment table; only the last statement is serial.
   Fission lets the other two vectorise. */
#include "harness.h"

static int larger(int a, int b) { return a > b ? a : b; }

KERNEL void align_row(int *match, int *ins, int *del, const int *up_match, const int *up_ins,
                      const int *up_del, const int *score, int open, int extend, int n) {
  for (int k = 1; k < n; k++) {
    match[k] = larger(larger(up_match[k - 1], up_ins[k - 1]), up_del[k - 1]) + score[k];
    ins[k] = larger(up_match[k] - open, up_ins[k] - extend);
    del[k] = larger(match[k - 1] - open, del[k - 1] - extend);
  }
}

void run(void) {
  int n = trips(100, 1000), *match = ints(n), *ins = ints(n), *del = ints(n);
  int *up_match = ints(n), *up_ins = ints(n), *up_del = ints(n), *score = ints(n), open = hide(11),
      extend = hide(1);
  TIMED(40000, align_row(match, ins, del, up_match, up_ins, up_del, score, open, extend, n));
  mix(match, n * sizeof *match);
  mix(ins, n * sizeof *ins);
  mix(del, n * sizeof *del);
}
