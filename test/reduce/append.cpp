// Conditional append. The whole output is compared, so a store past the last kept element shows.
// RUN: %same-results %s %t | FileCheck %s
// Vectors of 128 bits have no shuffle for `long`, which is stored lane by lane.
// RUN: env LOOPX_OPTIONS=-loopx-vector-width=128 %same-results %s %t | FileCheck %s
#include "samples.h"

#include <algorithm>

// CHECK-DAG: append.cpp:[[@LINE+3]]:{{.*}} conditional append
template <class T> KERNEL int keep_above(T *out, const T *in, int n, T limit) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (in[i] > limit)
      out[kept++] = in[i];
  return kept;
}

// CHECK-DAG: stl_algo.h:{{.*}} conditional append
template <class T> KERNEL long library(T *out, const T *in, int n) {
  return std::copy_if(in, in + n, out, [](T x) { return x != 2; }) - out;
}

// CHECK-DAG: append.cpp:[[@LINE+3]]:{{.*}} conditional append
KERNEL long sparse(int *places, float *values, const float *in, int n) {
  long last = -1;
  for (int i = 0; i < n; i++)
    if (in[i] != 0) {
      places[++last] = i;
      values[last] = 2 * in[i];
    }
  return last;
}

template <class T> void try_type(int n, int style) {
  static T data[2 * MOST + 8];
  // Apart, in place, and overlapping either way.
  for (int out : {MOST + 8, 4, 1, 5}) {
    FILL(data + 4, style);
    note(keep_above<T>(data + out, data + 4, n, 1));
    note(library(data + out, data + 4, n));
    note_bytes(data + out, (n + 2) * sizeof(T));
  }
}

int main() {
  static float in[MOST], values[MOST];
  static int places[MOST];
  FOR_EACH_SAMPLE(n, style) {
    if (n < 70 && n % 5)
      continue;
    try_type<unsigned char>(n, style);
    try_type<short>(n, style);
    try_type<float>(n, style);
    try_type<long>(n, style);
    FILL(in, style);
    note(sparse(places, values, in, n));
    note_bytes(places, sizeof places);
    note_bytes(values, sizeof values);
  }
  return report();
}
