// Counts in narrow lanes, long enough to fill them many times over, and polynomial hashes.
// RUN: %same-results %s %t | FileCheck %s
// RUN: %same-results --passes='loopx-vectorize<lanes=4>' %s %t | FileCheck %s
#include "samples.h"

// CHECK-DAG: sums.c:[[@LINE+3]]:{{.*}} vectorised a sum in narrow lanes
KERNEL unsigned long count(const char *s, long n, char c) {
  unsigned long found = 5;
  for (long i = 0; i < n; i++)
    if (s[i] == c)
      found++;
  return found;
}

// CHECK-DAG: sums.c:[[@LINE+3]]:{{.*}} vectorised a sum in narrow lanes
KERNEL long balance(const char *s, long n) {
  long depth = 0;
  for (long i = 0; i < n; i++)
    depth += (s[i] == 1) - (s[i] == 2);
  return depth;
}

// CHECK-DAG: sums.c:[[@LINE+3]]:{{.*}} vectorised a sum in narrow lanes
KERNEL long total(const signed char *s, long n) {
  long sum = 0;
  for (long i = 0; i < n; i++)
    sum += s[i];
  return sum;
}

// CHECK-DAG: sums.c:[[@LINE+3]]:{{.*}} vectorised a polynomial hash
KERNEL unsigned shift_and_add(const char *s, long n) {
  unsigned hash = 5381;
  for (long i = 0; i < n; i++)
    hash = (hash << 5) + hash + (unsigned char)s[i];
  return hash;
}

// CHECK-DAG: sums.c:[[@LINE+3]]:{{.*}} vectorised a polynomial hash
KERNEL unsigned short any_factor_backwards(const char *s, long n, unsigned factor) {
  unsigned short hash = 9;
  for (long i = n - 1; i >= 0; i--)
    hash = (unsigned short)((s[i] - hash) * factor);
  return hash;
}

// CHECK-DAG: sums.c:[[@LINE+3]]:{{.*}} vectorised a polynomial hash
KERNEL unsigned long decimal(const char *s, long n) {
  unsigned long value = 7;
  for (long i = 0; i < n; i++)
    value = value * 10 + (s[i] - '0');
  return value;
}

// The greatest digits in the greatest base just fit.
// CHECK-DAG: sums.c:[[@LINE+3]]:{{.*}} vectorised a polynomial hash
KERNEL unsigned long widest_base(const unsigned char *s, long n) {
  unsigned long value = 7;
  for (long i = 0; i < n; i++)
    value = value * 255 + s[i];
  return value;
}

int main(void) {
  static char s[70000];
  FOR_EACH_SAMPLE(n, style) {
    FILL(s, style);
    note(count(s, n, 2) + balance(s, n) + total((signed char *)s, n));
    note(decimal(s, n) + widest_base((unsigned char *)s, n));
    note(shift_and_add(s, n) + any_factor_backwards(s, n, next_random()));
  }
  for (volatile int value = 0; value < 256; value += value == 2 ? 125 : value == 128 ? 127 : 1) {
    memset(s, value, sizeof s);
    note(decimal(s, 99) + widest_base((unsigned char *)s, 99));
    note(count(s, sizeof s, value) + balance(s, sizeof s) + total((signed char *)s, sizeof s));
  }
  return report();
}
