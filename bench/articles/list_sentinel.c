/* While-loop unrolling: the same count, on lists that end in a sentinel linked to itself. */
// technique: While unrolling by 3 | loopx-unroll<factor=3> | 1.19x
#include "harness.h"
#include <stdlib.h>

struct node {
  struct node *next;
  int value;
};
struct node sentinel = {&sentinel, 0};

KERNEL int length(const struct node *p) {
  int count = 0;
  while (p != &sentinel) {
    p = p->next;
    count++;
  }
  return count;
}

static struct node *make_list(int n) {
  struct node *head = &sentinel;
  while (n--) {
    struct node *p = malloc(sizeof *p);
    *p = (struct node){head, n};
    head = p;
  }
  return head;
}

void run(void) {
  struct node *a = make_list(hide(100)), *b = make_list(hide(500));
  unsigned sum = 0;
  TIMED(sized(3000, 60000), sum += length(a) + length(b));
  mix(&sum, sizeof sum);
}
