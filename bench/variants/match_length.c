/* How far two byte strings agree, as a compressor asks. */
#include "harness.h"

KERNEL int match_length(const uint8_t *a, const uint8_t *b, int limit) {
  int i = 0;
  while (i < limit && a[i] == b[i])
    i++;
  return i;
}

void run(void) {
  int n = trips(60, 258);
  uint8_t *a = bytes(n + 256), *b = bytes(n + 256);
  for (int i = 0; i < n + 256; i++)
    b[i] = a[i] ^ (i == 300);
  TIMED_RESULTS(sized(100000, 500000), match_length(a + (rep & 255), b + (rep & 255), n));
}
