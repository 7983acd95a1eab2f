/* Appends to a ring buffer, wrapping with %. Splitting the loop at each wrap
   removes the division and leaves straight copies. */
#include "harness.h"

KERNEL int ring_write(int *ring, int cap, int pos, const int *src, int n) {
  for (int i = 0; i < n; i++) {
    ring[pos] = src[i];
    pos = (pos + 1) % cap;
  }
  return pos;
}

void run(void) {
  int n = trips(100, 1000), capacity = hide(1499), position = 0, *ring = ints(capacity),
      *source = ints(n);
  TIMED(15000, position = ring_write(ring, capacity, position, source, n));
  mix(&position, sizeof position);
  mix(ring, capacity * sizeof *ring);
}
