/* Finds the first element equal to a key. Vectorising the early-exit loop wins
   (aligned loads cannot cross a page). */
#include "harness.h"

KERNEL long find_first(const int *a, long n, int key) {
  for (long i = 0; i < n; i++)
    if (a[i] == key)
      return i;
  return -1;
}

void run(void) {
  int n = trips(300, 4000), *a = ints(n + 1), keys[256];
  for (int i = 0; i <= n; i++)
    a[i] = next_random() >> 33;
  for (int i = 0; i < 256; i++)
    keys[i] = a[i * 37 % (n + 1)] ^ (i % 8 == 0);
  TIMED_RESULTS(100000, find_first(a, n, keys[rep & 255]));
}
