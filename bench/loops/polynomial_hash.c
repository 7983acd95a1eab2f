/* Hashes bytes with h = h * 31 + c. Independent accumulators, each stepping by a
   power of 31, win and vectorise. */
#include "harness.h"

KERNEL uint32_t text_hash(const uint8_t *s, size_t n) {
  uint32_t h = 0;
  for (size_t i = 0; i < n; i++)
    h = h * 31 + s[i];
  return h;
}

void run(void) {
  int n = trips(150, 2000);
  uint8_t *text = bytes(n + 256);
  TIMED_RESULTS(45000, text_hash(text + (rep & 255), n));
}
