/* Enumerator loop: the same sum through a heap enumerator with move_next, current and dispose. */
// technique: Enumerator loop | loopx-enumerator | much slower than the loop
#include "harness.h"
#include <stdlib.h>

struct enumerator {
  int (*move_next)(struct enumerator *);
  long (*current)(struct enumerator *);
  void (*dispose)(struct enumerator *);
};
struct range {
  struct enumerator base;
  long value, step, last;
  int started;
};

static int range_move_next(struct enumerator *e) {
  struct range *r = (struct range *)e;
  if (!r->started)
    r->started = 1;
  else
    r->value += r->step;
  return r->value <= r->last;
}
static long range_current(struct enumerator *e) { return ((struct range *)e)->value; }
static void range_dispose(struct enumerator *e) { free(e); }

KERNEL struct enumerator *range(long first, long step, long last) {
  struct range *r = malloc(sizeof *r);
  *r = (struct range){{range_move_next, range_current, range_dispose}, first, step, last, 0};
  return &r->base;
}

KERNEL long euler1(struct enumerator *e) {
  long result = 0;
  while (e->move_next(e)) {
    long i = e->current(e);
    if (i % 3 == 0 || i % 5 == 0)
      result += i;
  }
  e->dispose(e);
  return result;
}

void run(void) {
  long sum = 0;
  TIMED(12, sum += euler1(range(1, hide(1), sized(50000, 1000000))));
  mix(&sum, sizeof sum);
}
