/* Partial unrolling: a hundred calls that cannot be inlined. */
// technique: Unrolling by 5 | loopx-unroll<factor=5> | a fifth of the branches
#include "harness.h"

static unsigned char live[100];

KERNEL void release(int x) { live[x]++; }

KERNEL void release_all(void) {
  for (int x = 0; x < 100; x++)
    release(x);
}

void run(void) {
  TIMED(sized(15001, 300001), release_all());
  mix(live, sizeof live);
}
