// Methods that are replaced in ways that only inlining shows, and flags that do not settle.
// RUN: %emit-ir %s -gline-tables-only -o %t.ll && lli -O0 %t.ll > %t.expected
// RUN: %opt -passes=mem2reg,loopx-enumerator -pass-remarks=loopx %t.ll -o %t.bc 2>&1 | FileCheck %s
// RUN: lli -O0 %t.bc | diff - %t.expected
#include <stdio.h>

#define HIDDEN __attribute__((noinline))

typedef struct Pair {
  int (*next)(struct Pair *);
  long (*current)(struct Pair *);
  int at;
} Pair;

HIDDEN static int hidden_next(Pair *pair) { return (pair->at += 3) < 20; }
HIDDEN static long hidden_current(Pair *pair) { return pair->next = hidden_next, -1; }
static int plain_next(Pair *pair) { return ++pair->at < 9; }
static long plain_current(Pair *pair) { return pair->at; }

// It replaces the second method, whose replacement replaces the first.
static int turning_next(Pair *pair) {
  pair->current = hidden_current;
  return ++pair->at < 20;
}

Pair plain = {plain_next, plain_current}, turning = {turning_next, plain_current};

long sum(Pair *pair) {
  long total = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} inlined 2
  while (pair->next(pair))
    total = total * 2 + pair->current(pair);
  return total;
}

// The holder is on the stack, and does not escape.
typedef short Step(int *);
static short by_one(int *at) { return ++*at < 9; }
HIDDEN static short by_four(int *at) { return (*at += 4) < 9; }
Step *first_step = by_one;

int on_the_stack(int *at, Step *later) {
  struct {
    Step *step;
  } holder = {first_step};
  // CHECK: :[[@LINE+1]]:{{.*}} inlined 1
  while (holder.step) {
    holder.step = later;
    if (!holder.step(at))
      break;
  }
  return *at;
}

typedef struct Walker {
  char (*next)(struct Walker *);
  int at, toggle;
} Walker;

static char walk(Walker *walker) { return ++walker->at < 12; }

// One flag takes two values, one is at another place in each trip, and one may not be there.
int flags(Walker *walker, short *restrict marks, long *restrict maybe) {
  int total = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} inlined 1
  while (walker->next(walker)) {
    total = total * 2 + walker->toggle;
    if (walker->at % 3)
      walker->toggle = 1;
    else
      walker->toggle = 2;
    short *mark = marks + walker->at;
    total += *mark;
    *mark = 1;
    if (walker->at > 99)
      total += *maybe, *maybe = 1;
  }
  return total;
}

// The flag is in a new array in each trip.
int local_flag(Walker *walker, long k) {
  int total = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} inlined 1
  while (walker->next(walker)) {
    {
      long flag[2];
      if (walker->at & 1)
        flag[0] = 1;
      else
        total++, flag[0] = 1;
      total += flag[0] + flag[k];
    }
    {
      volatile long other[2];
      other[0] = other[k + 1] = 70;
    }
  }
  return total;
}

int main(void) {
  short marks[16] = {0};
  printf("%ld %ld %d\n", sum(&plain), sum(&turning), on_the_stack(&(int){0}, by_four));
  printf("%d %d\n", flags(&(Walker){walk}, marks, NULL), local_flag(&(Walker){walk}, 0));
}
