// Loops that would pass for bit scans if the compile-time run were careless about one operation.
// RUN: %same-results --passes=loopx-closed-form %s %t
#include "sweep.h"

typedef unsigned U;

// clang-format off
#define SCAN(name, first, trip, result) \
  KERNEL U name(U w, U a, U b) { first; U i = 0; do { trip; } while (++i < 32); return result; }
#define BIT (w >> i & 1)

// The upper bits repeat bit 7, or the sign.
SCAN(extended_byte, U c = 0, c += (int8_t)w >> i & 1, c)
KERNEL U past_the_sign(int8_t w) { U c = 0; for (U i = 0; i < 20; i++) c += w >> i & 1; return c; }
// A count wraps in a narrow type.
SCAN(cut_sum, U c = a; uint8_t r, c += BIT; r = c, r)
SCAN(heavy_count, uint8_t c = 0; U r, c += BIT << 4; r = c, r)
SCAN(tiny_count, unsigned _BitInt(3) c = 0; U r, c += BIT; r = c, r)
// Neither a count nor a parity.
SCAN(any_bit, U p = 0, p |= BIT, p)
SCAN(adds_field, U c = 0; U d = 0, c += BIT; d += w & 3, c ^ d << 8)
SCAN(adds_to_parity, U p = 0; U r, p ^= BIT; r = p + 1, r)
SCAN(adds_unknown, U c = a, c = c + b + BIT, c)
SCAN(counts_twice, U c = 0, c += BIT; c += BIT, c)
SCAN(two_weights, U c = 0, c += BIT << (i & 1), c)
SCAN(chooses, U c = 0; U r, c += BIT; r = w & 1 ? a : b, c ^ r << 8)
SCAN(switches, U c = 0, c += BIT; switch (i) case 1: c += 5, c)
// These divisions are not shifts.
SCAN(halves, U c = 0; int x = w, c += x & 1; x /= 2, c)
SCAN(by_least, U c = 0; int m = INT32_MIN, c += BIT + m / m, c)
SCAN(by_three, U c = 0; U nine = 9, c += BIT + nine / 3, c)

// One rule gives the result at both exits, but they lead to different places.
KERNEL U two_exits(U w) {
  U n = 0;
  for (;; w >>= 1, n++) {
    if (n == 20) { note(n); return 1; }
    if (w & 1) { note(~n); return 2; }
  }
}

// The block after the scan computes a value for the next loop.
KERNEL U feeds_loop(U w) {
  U n = 0;
  while (w) w >>= 1, n++;
  U twice = n * 2;
  do note(twice); while (n++ < 2);
  return twice;
}
// clang-format on

DRIVER int main(void) {
  RANGE (byte, 0, 255)
    RANGE (shift, 0, 31)
      EACH (flip, 0, -1) {
        U w = (U)byte << shift ^ flip;
        note(past_the_sign(w)), note(two_exits(w)), note(feeds_loop(w));
        U (*scans[])(U, U, U) = {extended_byte, cut_sum,        heavy_count,  tiny_count,
                                 any_bit,       adds_field,     adds_unknown, adds_to_parity,
                                 counts_twice,  two_weights,    chooses,      switches,
                                 halves,        by_least,       by_three};
        RANGE (i, 0, (long)(sizeof scans / sizeof *scans) - 1)
          note(scans[i](w, 250, 7));
      }
  report("scans");
}
