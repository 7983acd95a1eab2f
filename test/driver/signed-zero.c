// A minimum that starts at zero keeps it against -0.0, also once its first trip is on its own.
// RUN: %same-results %s %t
#include <stdio.h>

#define EXTREME(name, T, start, beats)                                                             \
  __attribute__((noinline)) void name(T *restrict out, const T *restrict a, int n, int channels) { \
    for (int i = 0; i < n; i++) {                                                                  \
      T best = start;                                                                              \
      for (int c = 0; c < channels; c++) {                                                         \
        T x = a[i * channels + c];                                                                 \
        if (beats)                                                                                 \
          best = x;                                                                                \
      }                                                                                            \
      out[i] = best;                                                                               \
    }                                                                                              \
  }                                                                                                \
  void try_##name(int n, int channels) {                                                           \
    T a[40 * 6], out[40];                                                                          \
    for (int i = 0; i < n * channels; i++)                                                         \
      a[i] = i % 11 ? -(T)start : i % 3 - 1;                                                       \
    name(out, a, n, channels);                                                                     \
    for (int i = 0; i < n; i++)                                                                    \
      printf("%g ", out[i]);                                                                       \
    puts("");                                                                                      \
  }

EXTREME(least, float, 0.0, x < best)
EXTREME(least_reversed, double, 0.0, best > x)
EXTREME(greatest, float, -0.0, x > best)
EXTREME(greatest_from_zero, float, 0.0, x > best)

int main(void) {
  for (volatile int channels = 1; channels <= 6; channels++) {
    volatile int n = 37;
    try_least(n, channels);
    try_least_reversed(n, channels);
    try_greatest(n, channels);
    try_greatest_from_zero(n, channels);
  }
}
