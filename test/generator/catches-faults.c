// The harness must notice each kind of miscompile. Here the subject is wrong on purpose.
// RUN: clang -I%S/Inputs -DREFERENCE -fsanitize-coverage=func,trace-loads,trace-stores \
// RUN:   -c %s -o %t.o
// RUN: clang -I%S/Inputs -O1 %s %t.o %S/Inputs/harness/*.c -lm -o %t
// RUN: not %t | FileCheck %s
#include "harness.h"

#ifdef REFERENCE
#define WRONG 0
#else
#define WRONG 1
#endif

// CHECK: same right 106 of 106
static void right(void) {
  unsigned *a = array(0), *b = array(1);
  for (long i = 0; i < size(0); i++)
    a[i] += b[i];
}

// CHECK: wrong reads_past_end {{.*}} Segmentation fault
static void reads_past_end(void) {
  for (long i = 0; i < size(0) + WRONG; i++)
    (void)((volatile unsigned *)array(0))[i];
}

// CHECK: wrong reads_before_start {{.*}} Segmentation fault
static void reads_before_start(void) {
  for (long i = size(0) ? -WRONG : 0; i < size(0); i++)
    (void)((volatile unsigned *)array(0))[i];
}

// CHECK: wrong stores_value_back {{.*}} Segmentation fault
static void stores_value_back(void) {
  volatile unsigned *a = array(0);
  unsigned value = *a;
  if (WRONG)
    *a = value;
}

// The overlap check is off by one element, at one end.
// CHECK: wrong overlap_at_edge {{.*}} is array
static void overlap_at_edge(void) {
  unsigned *a = array(0), *b = array(1);
  long n = size(0);
  int backwards = WRONG && n > 8 && (a == b + n - 1 || b == a + n - 1);
  for (long i = 0; i < n; i++)
    a[backwards ? n - 1 - i : i] = b[backwards ? n - 1 - i : i] + 1;
}

// CHECK: wrong rows_assumed_distinct {{.*}} row order
static void rows_assumed_distinct(void) {
  unsigned **row = array(1);
  for (long i = 0; i < size(0); i++)
    row[WRONG ? size(0) - 1 - i : i][0] = i;
}

// CHECK: wrong sign_of_zero {{.*}} kept values
static void sign_of_zero(void) {
  float *a = array(0), least = 1;
  for (long i = 0; i < size(0); i++)
    if (WRONG ? a[i] <= least : a[i] < least)
      least = a[i];
  keep(least);
}

// CHECK: wrong long_trips_only
static void long_trips_only(void) { keep(WRONG && size(0) > 300); }

// CHECK: same undefined 0 of 106
static void undefined(void) { ((unsigned *)array(0))[1L << 30] = WRONG; }

#define ENTRY(name, arrays) {#name, name, arrays, {1}, 5000, 1, 1}
const Kernel KERNELS[] = {ENTRY(right, "II"),
                          ENTRY(reads_past_end, "I"),
                          ENTRY(reads_before_start, "I"),
                          ENTRY(stores_value_back, "I"),
                          ENTRY(overlap_at_edge, "II"),
                          ENTRY(rows_assumed_distinct, "Ir"),
                          ENTRY(sign_of_zero, "f"),
                          ENTRY(long_trips_only, ""),
                          ENTRY(undefined, "I"),
                          {0}};
