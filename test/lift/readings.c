// Values that look linear in the counters and are not, or are so only within limits.
// RUN: %S/Inputs/paths loopx-nest %s %t
#include "shapes.h"

#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max

// Bits.
NEST(shifted, (int n, ARRAYS), y[j] += a[(i + j) >> 1])
NEST(mask_with_gap, (int n, ARRAYS), y[j] += a[(i + j) & 0x7fffffef])
NEST(mask_of_even, (int n, ARRAYS), y[j] += a[(i + j) & 0x7ffffffe])
NEST(mask_of_50_bits, (int n, long p, ARRAYS), if (((p + i) & ((1L << 50) - 1)) < 9) y[j] += a[i])
NEST(flipped, (int n, ARRAYS), y[j] += a[(i ^ 7) + j])
NEST(odd, (int n, ARRAYS), y[j] += a[(i | 1) + j])

KERNEL void flipped_in_part(int n, ARRAYS) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < 4; i++)
      y[j] += a[(i ^ 5) + j];
}

// Values that leave their type.
NEST(below_zero, (int n, unsigned long p, ARRAYS), if (p + i < 9) y[j] += a[i])
NEST(wraps_down, (int n, uint16_t p, ARRAYS), y[j] += a[(uint16_t)(p - i - j)])
NEST(equal_above, (int n, unsigned p, unsigned q, ARRAYS), if (p + q == i) y[j]++; y[j] += a[i])
NEST(equal_below, (int n, unsigned p, unsigned q, ARRAYS), if (i == p + q) y[j]++; y[j] += a[i])
NEST(equal_wide, (int n, unsigned long p, ARRAYS), if (p == i) y[j]++; y[j] += a[i])
NEST(less_wide, (int n, long p, long q, ARRAYS), if (p + i < q) y[j]++; y[j] += a[i])
NEST(far_apart, (int n, ARRAYS), if (i + (1L << 52) == j - (1L << 52)) y[j] += a[i])
NEST(product, (int n, unsigned long p, unsigned long q, ARRAYS), if ((int)(p * q + i) < 9) y[j]++)

// Each term is small enough for 60 bits, and their sum is not.
KERNEL void many_terms(int n, const long *p, ARRAYS) {
  long sum = p[0] + p[1] + p[2] + p[3] + p[4] + p[5] + p[6] + p[7] + p[8];
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      if ((long)((unsigned long)(sum + i) << 4) >> 4 < 0)
        y[j]++;
      y[j] += a[i];
    }
}

// Remainders, joins and tests.
NEST(negative_remainder, (int n, ARRAYS), y[j] += a[(i - 50) % n + j])
NEST(large_remainder, (int n, ARRAYS), y[j] += a[(i + 100) % n + j])
NEST(either_counter, (int n, ARRAYS), int k = j; if (a[i] > 0.3f) k = i; y[j] += a[k])
NEST(either_size, (int n, int p, ARRAYS), int k = n; if (a[i] > 0.3f) k = p; y[j] += k)
NEST(cleared, (int n, int p, ARRAYS), int k = p; if (p != 0) k = 0; y[j] += k)
NEST(off_diagonal, (int n, ARRAYS), if (i != j) y[j] += a[i])

// Trip counts.
LOOP(to_greater, (int n, int p, ARRAYS), for (int i = 0; i < MAX(j, p); i++) y[j] += a[i])
LOOP(receding, (int n, ARRAYS), for (uint8_t i = 5; i < 9; i--) y[j]++;
     for (int i = 0; i < n; i++) y[j] += a[i])
LOOP(past_end, (int n, ARRAYS), for (uint8_t i = 0; i != 100; i += 3) y[j] += a[j])
LOOP(no_step, (int n, long p, ARRAYS), for (long i = 0; i != n * p; i += p) y[j] += a[j])
LOOP(wrapped_start, (int n, unsigned p, ARRAYS), for (int i = p + p; i < n; i++) y[j]++)
LOOP(wrapped_step, (int n, uint8_t p, ARRAYS), for (uint8_t i = 0; i < p; i += 100) y[j]++)
LOOP(wrapped_trip, (int n, uint8_t p, ARRAYS), uint8_t i = p; do y[j]++; while ((i += 2) >= 100))
LOOP(stores_in_test, (int n, ARRAYS), for (int i = 0; y[j]++, i < n; i++) y[j] += a[i])
LOOP(left_midway, (int n, ARRAYS), for (int i = 0;; i++) {
  if (a[i] >= 0)
    y[j]++;
  if (i >= n)
    break;
  y[j] += a[i];
})
LOOP(left_twice, (int n, ARRAYS), int i = 0; do {
  if (a[i + j] > 0.7f)
    break;
  y[j]++;
} while (++i < n))

// What a loop leaves.
LOOP(two_ends, (int n, int p, ARRAYS), int i = 0; for (; i < MIN(j, p); i++) y[j] += a[i];
     y[j] += i)
LOOP(never_entered, (int n, int p, ARRAYS), int i = 0; for (; i < p; i++) y[j] += a[i]; y[j] += i)
LOOP(read_in_test, (int n, ARRAYS), float t; for (int i = 0; t = a[i], i < n; i++) y[j]++;
     y[j] += t)

// A window whose first element is not what memory holds there.
#define WINDOW(first)                                                                              \
  float left = first;                                                                              \
  int i = 0;                                                                                       \
  do {                                                                                             \
    float right = a[i + 1];                                                                        \
    y[i] += left + right;                                                                          \
    left = right;                                                                                  \
  } while (++i < n)

LOOP(other_element, (int n, double *y, float *a), WINDOW(a[7]))
LOOP(stored_at_entry, (int n, double *y, float *a), float old = a[0]; a[0] = j; WINDOW(old))
LOOP(stored_in_trip, (int n, float *a), float left = a[0]; int i = 0; do {
  float right = a[i + 1];
  a[i + 1] = left;
  left = right;
} while (++i < n))

KERNEL void stored_in_nest(int n, double *y, float *a) {
  float old = a[0];
  int j = 0;
  do {
    WINDOW(old);
    a[0] = j;
  } while (++j < n);
}

KERNEL void stored_before_nest(int n, double *y, float *a) {
  float old = a[0];
  a[0] = 9;
  for (int j = 0; j < n; j++) {
    WINDOW(old);
  }
}

int main(void) {
  enum { N = 40 };
  float *y = floats(N), *a = floats((1 << 16) + 2 * N) + 2 * N;
  double *z = doubles(N);
  EITHER(shifted(N, y, a));
  EITHER(mask_with_gap(N, y, a));
  EITHER(mask_of_even(N, y, a));
  EITHER(mask_of_50_bits(N, (1L << 50) - 5, y, a));
  EITHER(flipped(N, y, a));
  EITHER(odd(N, y, a));
  EITHER(flipped_in_part(N, y, a));

  EITHER(below_zero(N, -5, y, a));
  EITHER(wraps_down(N, 9, y, a));
  EITHER(equal_above(N, INT32_MIN, INT32_MIN + 5, y, a));
  EITHER(equal_below(N, INT32_MIN, INT32_MIN + 5, y, a));
  FAST(equal_wide(N, 5, y, a));
  SLOW(equal_wide(N, INT64_MIN + 5, y, a));
  EITHER(less_wide(N, INT64_MIN + 9, INT64_MAX - 9, y, a));
  EITHER(far_apart(N, y, a));
  FAST(product(N, 1, 2, y, a));
  SLOW(product(N, 1L << 32, 1L << 32, y, a));
  long large = (1L << 56) - 1;
  EITHER(many_terms(N, (long[]){large, large, large, large, large, large, large, large, 9}, y, a));

  EITHER(negative_remainder(N, y, a));
  EITHER(large_remainder(N, y, a));
  EITHER(either_counter(N, y, a));
  EITHER(either_size(N, 3, y, a));
  EITHER(cleared(N, 3, y, a));
  EITHER(off_diagonal(N, y, a));

  EITHER(to_greater(N, 9, y, a));
  EITHER(receding(N, y, a));
  EITHER(past_end(N, y, a));
  FAST(no_step(N, 3, y, a));
  SLOW(no_step(N, 0, y, a));
  EITHER(wrapped_start(N, INT32_MAX, y, a));
  EITHER(wrapped_step(N, 250, y, a));
  EITHER(wrapped_trip(N, 200, y, a));
  EITHER(stores_in_test(N, y, a));
  EITHER(left_midway(N, y, a));
  EITHER(left_twice(N, y, a));

  EITHER(two_ends(N, 9, y, a));
  
  EITHER(never_entered(N, -9, y, a));
  EITHER(read_in_test(N, y, a));

  EITHER(other_element(N, z, a));
  EITHER(stored_at_entry(N, z, a));
  EITHER(stored_in_trip(N, a));
  EITHER(stored_in_nest(N, z, a));
  EITHER(stored_before_nest(N, z, a));
}
