// Enumerators with methods in the object, in a table and as arguments; one that the pass cannot
// see; and one that replaces its own step midway.
// RUN: %same-results --passes=loopx-enumerator %s %t | FileCheck %s
// RUN: %same-results %s %t | FileCheck %s
#include "case.h"

struct enumerator {
  int (*move_next)(struct enumerator *);
  long (*current)(struct enumerator *);
  long value, step, last;
  int started;
};

static int range_next(struct enumerator *e) {
  if (e->started)
    e->value += e->step;
  else
    e->started = 1;
  return e->value <= e->last;
}

KERNEL static int hidden_next(struct enumerator *e) { return (e->value += 5) <= e->last; }

static int turning_next(struct enumerator *e) {
  if (e->value % 7 == 3)
    e->move_next = hidden_next;
  return ++e->value <= e->last;
}

static long plain_current(struct enumerator *e) { return e->value; }

KERNEL void start(struct enumerator *e, int kind) {
  e->move_next = kind == 0 ? range_next : kind == 1 ? turning_next : hidden_next;
  e->current = plain_current;
}

KERNEL long sum(struct enumerator *e) {
  long result = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} inlined 2 implementations
  while (e->move_next(e))
    result += e->current(e) % 3 ? 0 : e->current(e);
  return result;
}

// The output may be the enumerator's own end.
KERNEL void drain(struct enumerator *e, long *left) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} inlined 2 implementations
  while (e->move_next(e))
    --*left;
}

struct cursor {
  const struct methods *methods;
  const int *at, *end;
};

struct methods {
  const char *name;
  const int *(*next)(struct cursor *);
};

static const int *forwards(struct cursor *c) { return c->at == c->end ? NULL : c->at++; }
static const int *backwards(struct cursor *c) { return c->at == c->end ? NULL : --c->end; }
const struct methods tables[] = {{"forwards", forwards}, {"backwards", backwards}};

KERNEL unsigned hash(struct cursor *c) {
  unsigned result = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} inlined 2 implementations
  for (const int *item; (item = c->methods->next(c));)
    result = result * 3 + *item;
  return result;
}

KERNEL int count_odd(const int *(*next)(struct cursor *), struct cursor *c) {
  int count = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} inlined 2 implementations
  for (const int *item; (item = next(c));)
    count += *item & 1;
  return count;
}

int main(void) {
  int *data = ints(64);
  for (int last = -1; last < 50; last++)
    for (int kind = 0; kind < 9; kind++) {
      struct enumerator e = {.value = 1, .step = 1 + last % 3 * (last > 0), .last = last, .started = kind / 3};
      start(&e, kind % 3);
      struct enumerator other = e;
      long left = 0, total = sum(&e);
      drain(&other, last % 2 ? &left : &other.last);
      struct cursor c = {tables + kind % 2, data, data + last + 1}, d = c;
      printf("%ld %ld %d %ld %ld %u %d\n", total, e.value, e.started, left, other.value, hash(&c), count_odd(d.methods->next, &d));
    }
}
