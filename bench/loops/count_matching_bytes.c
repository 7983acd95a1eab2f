/* Counts one byte value into a size_t. Counting in byte lanes and widening once
   per block wins over four 64-bit lanes. */
#include "harness.h"

KERNEL size_t count_byte(const char *s, size_t n, char c) {
  size_t count = 0;
  for (size_t i = 0; i < n; i++)
    if (s[i] == c)
      count++;
  return count;
}

void run(void) {
  int n = trips(1000, 16000);
  char *text = (char *)bytes(n);
  TIMED_RESULTS(30000, count_byte(text, n, (char)rep));
}
