// An event changes a counter, a bound or a flag that the loop tests, or the work its elements.
// RUN: %same-results --passes='loopx-search<prefix=2>' %s %t | FileCheck %s
// CHECK-COUNT-3: skips ahead
#include "sweep.h"

long jumped;

KERNEL long jumps(const char *text, long n) {
  long i = 0;
  for (; i < n; i++)
    if (text[i])
      i += 40, jumped++;
  return i;
}

KERNEL long shrinks(const char *text, long *n) {
  long i = 0;
  for (; i < *n; i++)
    if (text[i])
      *n -= 40;
  return i;
}

KERNEL long stops(const char *text, long n) {
  long i = 0;
  for (int left = 2; left && i < n; i++)
    if (text[i])
      left--;
  return i;
}

// CHECK-COUNT-2: split from its work
KERNEL long tests_what_it_stored(char *to, const char *text) {
  long i = -1;
  do
    i++, to[i] = 100 - i;
  while (text[i]);
  return i;
}

// Wider stores catch up from behind.
KERNEL long overtakes(short *to, const char *text) {
  long i = 0;
  for (; text[i]; i++)
    to[i] = 1;
  return i;
}

DRIVER int main(void) {
  _Alignas(short) char ones[800];
  memset(ones, 1, sizeof ones), ones[300] = 0;
  note(tests_what_it_stored(ones, ones));
  memset(ones, 1, sizeof ones), ones[300] = 0;
  note(overtakes((short *)ones, ones + 60));
  RANGE (first, 0, 70) {
    RANGE (second, first, first + 50) {
      char text[400] = {0};
      text[first] = text[second] = 1;
      EACH (length, 45, 60, 100, 300) {
        long n = length;
        note(jumps(text, n)), note(stops(text, n)), note(shrinks(text, &n));
      }
    }
  }
  report("state");
}
