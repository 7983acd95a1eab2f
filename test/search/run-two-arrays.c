// Searches of two arrays, at every skew. Each holds only the elements that the loop reads.
// RUN: %same-results %s %t | FileCheck %s
// RUN: %same-results --passes='loopx-search<prefix=2>' %s %t | FileCheck %s
#include "Inputs/edges.h"

#define MISMATCH(name, T)                                                                          \
  KERNEL long name(const T *a, const T *b, size_t n) {                                             \
    size_t i = 0;                                                                                  \
    while (i < n && a[i] == b[i])                                                                  \
      i++;                                                                                         \
    return (long)i;                                                                                \
  }
// CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
MISMATCH(mismatch_bytes, char)
// CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
MISMATCH(mismatch_shorts, short)
// CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
MISMATCH(mismatch_floats, float)
MISMATCH(mismatch_longs, long)

KERNEL int compare_text(const char *a, const char *b) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
  while (*a && *a == *b)
    a++, b++;
  return *a;
}

// Where a[i] is 7, b[i] is not read.
KERNEL long either_ends(const char *a, const char *b, long n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
  for (long i = 0; i < n; i++)
    if (a[i] == 7 || b[i] == 7)
      return i;
  return -1;
}

KERNEL long common_suffix(const char *a, const char *b, long n) {
  long i = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
  while (i < n && *--a == *--b)
    i++;
  return i;
}

KERNEL long mirrored(const short *a, const short *b, long n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
  for (long i = 0; i < n; i++)
    if (a[i] != b[-i])
      return i;
  return n;
}

// Elements differ from their neighbours, so that a wrong rotation shows.
#define ARRAY(slot, T, n, gap, backwards, last)                                                    \
  ({                                                                                               \
    T *a = place(slot, (n) * sizeof(T), (gap) * sizeof(T), backwards);                             \
    for (int i = 0; i < (n); i++)                                                                  \
      a[backwards ? (n) - 1 - i : i] = i == (n) - 1 && (last) >= 0 ? (last) : 10 + i % 101;        \
    a;                                                                                             \
  })

#define RUN(name, T)                                                                               \
  note(name(ARRAY(0, T, n, x, 0, 7), ARRAY(1, T, n, y, 0, -1), SIZE_MAX));                         \
  note(name(ARRAY(0, T, n, x, 0, -1), ARRAY(1, T, n, y, 0, -1), n))

static void run(int n, int x, int y) {
  RUN(mismatch_bytes, char);
  RUN(mismatch_shorts, short);
  RUN(mismatch_floats, float);
  RUN(mismatch_longs, long);
  note(compare_text(ARRAY(0, char, n, x, 0, 0), ARRAY(1, char, n - 1, y, 0, -1)));
  note(compare_text(ARRAY(0, char, n, x, 0, -1), ARRAY(1, char, n, y, 0, 0)));
  note(either_ends(ARRAY(0, char, n, x, 0, 7), ARRAY(1, char, n - 1, y, 0, -1), n + 99));
  note(either_ends(ARRAY(0, char, n, x, 0, -1), ARRAY(1, char, n, y, 0, 7), n + 99));
  note(common_suffix(ARRAY(0, char, n, x, 1, 7) + n, ARRAY(1, char, n, y, 1, -1) + n, n + 99));
  note(mirrored(ARRAY(0, short, n, x, 0, 7), ARRAY(1, short, n, y, 1, -1) + n - 1, n + 99));
}

int main(void) {
  FOR_EACH_LENGTH(n) {
    for (int skew = n % 3; skew < 33; skew += 3) {
      run(n, 0, skew);
      run(n, skew, 0);
    }
    report("two arrays");
  }
}
