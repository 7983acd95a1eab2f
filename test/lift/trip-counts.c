// Trip counts and exit values, for every pair of 8-bit bounds for which the loop ends.
// RUN: %S/Inputs/paths loopx-nest %s %t
// RUN: %S/Inputs/paths 'instcombine<no-verify-fixpoint>,loop(loop-rotate),loopx-nest' %s %t
#include "paths.h"

#define ALL_LOOPS(LOOP, T)                                                                         \
  LOOP(T, below, j < end, 1)                                                                       \
  LOOP(T, up_to, j <= end, 3)                                                                      \
  LOOP(T, above, j > end, -2)                                                                      \
  LOOP(T, down_to, j >= end, -1)                                                                   \
  LOOP(T, until, j != end, 1)                                                                      \
  LOOP(T, down_until, j != end, -3)                                                                \
  LOOP(T, by_any_step, j < end, step)

// A loop that ends does so within 256 trips.
#define DEFINE(T, name, test, by)                                                                  \
  KERNEL void name##_##T(T first, T end, T step, int n, int *trips, int *last) {                   \
    for (int i = 0; i < n; i++) {                                                                  \
      T j = first;                                                                                 \
      for (; test; j += by)                                                                        \
        trips[i] += 1 + (j & 6);                                                                   \
      last[i] = j;                                                                                 \
    }                                                                                              \
  }                                                                                                \
  static int ends_##name##_##T(T j, T end, T step, int *trips) {                                   \
    for (int count = 0; count <= 256; count++, *trips += 1 + (j & 6), j += by)                     \
      if (!(test))                                                                                 \
        return 1;                                                                                  \
    return 0;                                                                                      \
  }

ALL_LOOPS(DEFINE, uint8_t)
ALL_LOOPS(DEFINE, int8_t)

// The guard must pass for a good share of them, or the formula would go untested.
#define SWEEP(T, name, test, by)                                                                   \
  fast = hash = 0;                                                                                 \
  for (int pair = 0; pair < 1 << 16; pair++) {                                                     \
    int trips = 0, expected = 0, last;                                                             \
    T step = 1 + pair % 7;                                                                         \
    if (!ends_##name##_##T(pair >> 8, pair, step, &expected))                                      \
      continue;                                                                                    \
    ran_original = 0;                                                                              \
    name##_##T(pair >> 8, pair, step, 1, &trips, &last);                                           \
    fast += !ran_original && trips;                                                                \
    hash = hash * 31 + last + (trips != expected);                                                 \
  }                                                                                                \
  printf("%s %s %u %s\n", #T, #name, hash, fast > 2000 ? "" : "is never fast");

int main(void) {
  unsigned fast, hash;
  ALL_LOOPS(SWEEP, uint8_t)
  ALL_LOOPS(SWEEP, int8_t)
}
