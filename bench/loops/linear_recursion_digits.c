/* Reads digits, least significant first, by recursion with a multiply and add after
   the call. A loop running back from the base case wins. */
#include "harness.h"

KERNEL uint64_t digits_value(const uint8_t *digit, int n) {
  if (n == 0)
    return 0;
  return digits_value(digit + 1, n - 1) * 10 + digit[0];
}

void run(void) {
  int n = trips(30, 200);
  uint8_t *digits = bytes(n + 256);
  for (int i = 0; i < n + 256; i++)
    digits[i] %= 10;
  TIMED_RESULTS(sized(100000, 300000), digits_value(digits + (rep & 255), n));
}
