// Extremes and their places, on data with ties, NaNs and zeros of both signs.
// RUN: %same-results %s %t | FileCheck %s
// RUN: %same-results --passes=loopx-vectorize %s %t | FileCheck %s --check-prefix=NAMED
#include "samples.h"

#include <algorithm>
#include <cmath>

// CHECK-DAG: extremes.cpp:[[@LINE+3]]:{{.*}} vectorised an extreme and its position
template <class T> KERNEL long index_only(const T *a, int n) {
  int best = 0;
  for (int i = 1; i < n; i++)
    if (a[i] < a[best])
      best = i;
  return best;
}

// CHECK-DAG: extremes.cpp:[[@LINE+3]]:{{.*}} vectorised an extreme and its position
KERNEL long pivot(const float *a, int n) {
  long best = 0;
  for (long i = 1; i < n; i++)
    if (std::fabs(a[i]) >= std::fabs(a[best]))
      best = i;
  return best;
}

// CHECK-DAG: extremes.cpp:[[@LINE+4]]:{{.*}} vectorised an extreme and its position
template <class T> KERNEL long last_greatest_backwards(const T *a, const T *b, int n) {
  T best = a[0], label = 0;
  int where = -1;
  for (int i = n - 1; i >= 0; i--)
    if (b[i] > 0 && a[i] >= best)
      best = a[i], label = b[i], where = i;
  return mixed(best) + 3 * mixed(label) + where;
}

// CHECK-DAG: stl_algo.h:{{.*}} vectorised an extreme and its position
template <class T> KERNEL long library(const T *a, int n) { return std::max_element(a, a + n) - a; }

// CHECK-DAG: extremes.cpp:[[@LINE+3]]:{{.*}} vectorised an extreme (
KERNEL long both_ends(const float *a, int n) {
  float low = a[0], high = a[1];
  for (int i = 0; i < n; i++) {
    low = a[i] < low ? a[i] : low;
    high = a[i] >= high ? a[i] : high;
  }
  return mixed(low) + 3 * mixed(high);
}

// CHECK-DAG: extremes.cpp:[[@LINE+3]]:{{.*}} vectorised an extreme (
KERNEL long takes_nan(const double *a, int n) {
  double low = a[0];
  for (int i = 0; i < n; i++)
    low = low < a[i] ? low : a[i];
  return mixed(low);
}

// CHECK-DAG: extremes.cpp:[[@LINE+3]]:{{.*}} vectorised an extreme
KERNEL long in_place(float *a, int n) {
  float high = -1;
  for (int i = 0; i < n; i++) {
    high = std::max(high, a[i]);
    a[i] = -a[i];
  }
  return mixed(high);
}

// NAMED: extremes.cpp:[[@LINE+3]]:{{.*}} vectorised the last match
KERNEL long last_match(const short *a, const double *b, int n) {
  double value = 7;
  for (int i = 0; i < n; i++)
    if (a[i] == 2)
      value = b[i];
  return mixed(value);
}

// CHECK-DAG: extremes.cpp:[[@LINE+4]]:{{.*}} vectorised an extreme
template <class T> KERNEL long one_or_other(const T *a, int n) {
  T low = a[0], high = a[1];
  int where = 0;
  for (int i = 0; i < n; i++)
    if (a[i] < low)
      low = a[i];
    else if (a[i] >= high)
      high = a[i], where = i;
  return mixed(low) + 3 * mixed(high) + where;
}

struct Range {
  float low, high;
};

// On x86-64 the result is a vector, which the loop carries.
// CHECK-DAG: extremes.cpp:[[@LINE+3]]:{{.*}} vectorised an extreme (
KERNEL Range in_a_pair(const float *a, int n) {
  Range range = {a[0], a[1]};
  for (int i = 0; i < n; i++) {
    if (a[i] < range.low)
      range.low = a[i];
    if (a[i] > range.high)
      range.high = a[i];
  }
  return range;
}

template <class T> void try_type(int n, int style) {
  static T a[MOST], b[MOST];
  FILL(a, style);
  FILL(b, style);
  note(index_only(a, n));
  note(last_greatest_backwards(a, b, n));
  note(library(a, n));
  note(one_or_other(a, n));
}

int main() {
  static float f[MOST];
  static double d[MOST];
  static short s[MOST];
  FOR_EACH_SAMPLE(n, style) {
    try_type<float>(n, style);
    try_type<unsigned char>(n, style);
    try_type<long>(n, style);
    FILL(f, style);
    FILL(d, style);
    FILL(s, style);
    note(pivot(f, n) + both_ends(f, n) + takes_nan(d, n) + last_match(s, d, n));
    Range range = in_a_pair(f, n);
    note(mixed(range.low) + 3 * mixed(range.high));
    note(in_place(f, n));
  }
  return report();
}
