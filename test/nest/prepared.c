// Near misses of the edits that prepare a nest: moving a store out of its loop, and rerolling.
// RUN: %same-results --passes=loopx-nest %s %t | FileCheck %s
#define SIZES_N 0, 2, 9
#define SIZES_M 1, 3
#define ELEMENTS(n, m) 64
#include "nests.h"

// The vectorisable loop on b makes sure that there is something to gain.
#define FOR_ROWS(...)                                                                              \
  for (int row = 0; row < m; row++) {                                                              \
    T last = 5;                                                                                    \
    __VA_ARGS__;                                                                                   \
    for (int i = 0; i < 16; i++)                                                                   \
      b[i + 32] += last;                                                                           \
  }
#define EACH_STEP(...) FOR_ROWS(for (int i = 0; i < n; i++) { __VA_ARGS__; })

// CHECK-COUNT-11: remark
NEST(no_trips) { EACH_STEP(c[row] = last = last * 3 + a[i]) }
NEST(loop_skipped) { FOR_ROWS(if (b[row] & 1) for (int i = 0; i < n; i++) c[row] = last = last * 3 + a[i]) }
NEST(stored_at_times) { EACH_STEP(last = last * 3 + a[i]; if (b[i] & 1) c[row] = last) }
NEST(kept_at_times) { EACH_STEP(T next = i * 7; c[row] = next; if (i == 3) last = next) }
NEST(store_is_read) { EACH_STEP(c[row] = last = last * 3 + a[i]; b[i] += c[i]) }
NEST(input_changes_between) { EACH_STEP(b[i] += last; c[row] = a[i]; a[i] = 7; last = a[i]) }

NEST(out_of_step) { EACH_STEP(c[2 * i] = a[2 * i]; c[2 * i + 1] = a[2 * i + 2]) }
NEST(odd_step) { EACH_STEP(c[2 * i] = ((char *)a)[3 * i]; c[2 * i + 1] = ((char *)a)[3 * i + 1]) }
NEST(other_constant) { EACH_STEP(c[2 * i] = a[2 * i] + 1; c[2 * i + 1] = a[2 * i + 1] + 2) }
NEST(one_copy_at_times) { EACH_STEP(c[2 * i] = a[2 * i]; if (i < 5) c[2 * i + 1] = a[2 * i + 1]) }

NEST(addresses_of_other_types) {
  uintptr_t offsets[32] = {0};
  EACH_STEP(offsets[2 * i] = (uintptr_t)((char *)c + a[2 * i]);
            offsets[2 * i + 1] = (uintptr_t)(c + a[2 * i + 1]))
  c[0] = offsets[1] ? offsets[1] - (uintptr_t)c : 0;
}
