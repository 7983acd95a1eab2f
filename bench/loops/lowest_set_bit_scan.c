/* Tries each bit position in turn to find the lowest set bit of every word.
   The inner loop has a closed form: count trailing zeros. */
#include "harness.h"

KERNEL void lowest_bits(int *out, const uint32_t *words, int n) {
  for (int i = 0; i < n; i++) {
    int bit = 0;
    while (bit < 32 && !(words[i] & (1u << bit)))
      bit++;
    out[i] = bit;
  }
}

void run(void) {
  int n = trips(1500, 20000), *out = ints(n);
  uint32_t *words = (uint32_t *)bytes(4 * n);
  for (int i = 0; i < n; i++)
    words[i] <<= next_random() % 16;
  TIMED(600, lowest_bits(out, words, n));
  mix(out, n * sizeof *out);
}
