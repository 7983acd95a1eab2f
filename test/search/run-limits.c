// The number of iterations that a counted test or a narrow index allows, for every pair of 8-bit
// start and bound. The pointer is separate from the counter, so a wrong limit shows in the result.
// RUN: %same-results --passes='loopx-search<prefix=2>' %s %t | FileCheck %s
// CHECK-COUNT-13: searches
#include "case.h"

// These types are compared without promotion.
typedef unsigned _BitInt(8) Unsigned;
typedef signed _BitInt(8) Signed;

#define COUNTED(name, T, comparison, step)                                                         \
  KERNEL long name(const char *p, int first, int bound) {                                          \
    const char *start = p;                                                                         \
    for (T i = first; i comparison(T) bound; i += step, p++)                                       \
      if (*p)                                                                                      \
        break;                                                                                     \
    return p - start;                                                                              \
  }
COUNTED(below, Unsigned, <, 1)
COUNTED(up_to, Unsigned, <=, 3)
COUNTED(signed_below, Signed, <, 3)
COUNTED(signed_up_to, Signed, <=, 1)
COUNTED(above, Unsigned, >, -3)
COUNTED(down_to, Unsigned, >=, -1)
COUNTED(signed_above, Signed, >, -1)
COUNTED(signed_down_to, Signed, >=, -2)
COUNTED(until, Unsigned, !=, 2)
COUNTED(down_until, Unsigned, !=, -3)

#define WRAPPING(name, T, step)                                                                    \
  KERNEL long name(const char *p, int first) {                                                     \
    long count = 0;                                                                                \
    for (T i = first; !p[i]; i += step)                                                            \
      count++;                                                                                     \
    return count;                                                                                  \
  }
WRAPPING(wrap_up, uint8_t, 1)
WRAPPING(wrap_down, uint8_t, -1)
WRAPPING(wrap_signed, int8_t, 1)

static char ending[300] = {[270] = 1}, ring[1024];

int main(void) {
  long (*const counted[])(const char *, int, int) = {
      below,   up_to,        signed_below,   signed_up_to, above,
      down_to, signed_above, signed_down_to, until,        down_until};
  for (int first = 0; first < 256; first++) {
    for (int bound = 0; bound < 256; bound++) {
      char *middle = ring + hide(512);
      for (int i = 0; i < 10; i++)
        case_hash = case_hash * 31 + counted[i](ending, first, bound);
      middle[bound] = 1;
      case_hash = (case_hash * 31 + wrap_up(middle, first)) * 31 + wrap_down(middle, first);
      case_hash = case_hash * 31 + wrap_signed(middle + 128, first);
      middle[bound] = 0;
    }
  }
  printf("%016llx\n", (unsigned long long)case_hash);
}
