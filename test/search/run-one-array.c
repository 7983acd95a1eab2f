// Searches of one array whose last readable element ends the search, at every alignment.
// RUN: %same-results %s %t | FileCheck %s
// RUN: %same-results --passes='loopx-search<prefix=2>' %s %t | FileCheck %s
#include "Inputs/edges.h"

#define FIND(name, T)                                                                              \
  KERNEL long name(T const *a, long n, T key) {                                                    \
    for (long i = 0; i < n; i++)                                                                   \
      if (a[i] == key)                                                                             \
        return i;                                                                                  \
    return -1;                                                                                     \
  }
// CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
FIND(find_byte, char)
// CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
FIND(find_short, short)
// CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
FIND(find_float, float)
FIND(find_long, long)

KERNEL long last_above(const int *a, int n, int limit) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
  for (int i = n - 1; i >= 0; i--)
    if (a[i] > limit)
      return i;
  return -1;
}

KERNEL long trim(const char *end) {
  const char *p = end;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
  while (p[-1] < 5)
    p--;
  return end - p;
}

KERNEL long either(const char *s, char key) {
  const char *p = s;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
  while (*p && *p != key)
    p++;
  return p - s;
}

KERNEL long delimiter(const char *s, unsigned n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
  for (unsigned i = 0; i <= n; i++)
    switch (s[i]) {
    case 7:
    case ',':
    case '\n':
      return i;
    }
  return -1;
}

KERNEL long sorted_until(const int *a, long n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
  for (long i = 1; i < n; i++)
    if (a[i - 1] < a[i])
      return i;
  return n;
}

typedef struct {
  short key, value;
} Pair;

KERNEL long find_field(const Pair *p, const Pair *end, short value) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
  for (; p != end; p++)
    if (p->value == value)
      return p->key;
  return -1;
}

KERNEL long above_index(const int *a, int n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} searches
  for (int i = 0; i < n; i++)
    if (a[i] > 5 ? a[i] > i - 100 : a[i] + 200 < i)
      return i;
  return -1;
}

// LLVM leaves the return value in a variable of the loop.
KERNEL size_t needs_escape(const char *p, size_t n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} at a time
  for (size_t i = 0; i < n; i++) {
    char c = p[i];
    if (c == 7 || c == '\\' || (unsigned char)c > 200)
      return i;
  }
  return n;
}

// The array holds ones, and a seven at the far end.
#define ARRAY(T, backwards)                                                                        \
  ({                                                                                               \
    T *a = place(0, n * sizeof(T), gap * sizeof(T), backwards);                                    \
    for (int i = 0; i < n; i++)                                                                    \
      a[i] = i == (backwards ? 0 : n - 1) ? 7 : 1;                                                 \
    a;                                                                                             \
  })

int main(void) {
  FOR_EACH_LENGTH(n) {
    for (int gap = 0; gap < 33; gap += gap < 3 ? 1 : 5) {
      long limits[] = {n - 1, n, n + 1, 1000000};
      for (int i = 0; i < 4; i++) {
        note(find_byte(ARRAY(char, 0), limits[i], hide(7)));
        note(find_short(ARRAY(short, 0), limits[i], hide(7)));
        note(find_float(ARRAY(float, 0), limits[i], hide(7)));
        note(find_long(ARRAY(long, 0), limits[i], hide(7)));
        note(delimiter(ARRAY(char, 0), limits[i]));
        note(needs_escape(ARRAY(char, 0), limits[i]));
        note(sorted_until(ARRAY(int, 0), n > 1 ? limits[i] : 0));
      }
      note(find_byte(ARRAY(char, 0), n, hide(9)));
      note(last_above(ARRAY(int, 1), n, hide(6)));
      note(last_above(ARRAY(int, 1), n, hide(7)));
      note(trim(ARRAY(char, 1) + n));
      note(either(ARRAY(char, 0), hide(7)));
      char *text = ARRAY(char, 0);
      text[n - 1] = 0;
      note(either(text, hide(7)));
      note(above_index(ARRAY(int, 0), n));
      const Pair *pairs = (const Pair *)(ARRAY(short, 0) + n % 2);
      note(find_field(pairs, pairs + n / 2, hide(7)));
      note(find_field(pairs, pairs + n / 2, hide(8)));
      char *odd = place(0, n * sizeof(short), gap, 0);
      memset(odd, 1, n * sizeof(short));
      odd[2 * n - 1] = 2;
      note(find_short((const short *)odd, n + 100, hide(0x201)));
    }
    report("one array");
  }
}
