// RUN: %trap %s --passes 'unroll'
/* The end of the walk is null, an ordinary node, or a sentinel that no longer links to itself. */
#include "../Inputs/case.h"

struct node {
  struct node *next;
  unsigned value;
};
struct node sentinel = {&sentinel, 77};

KERNEL unsigned until(const struct node *p, const struct node *end) {
  unsigned sum = 0;
  for (; p != end; p = p->next)
    sum += p->value;
  return sum;
}

KERNEL unsigned until_sentinel(struct node *p) {
  unsigned count = 0;
  for (; p != &sentinel; p = p->next)
    count += p->value++ & 1;
  return count;
}

int main(void) {
  static struct node nodes[600];
  for (int n = 1; n < 600; n += 1 + n / 9) {
    for (int i = 0; i < n; i++)
      nodes[i] = (struct node){i + 1 < n ? &nodes[i + 1] : NULL, i};
    unsigned results[5] = {until(nodes, (struct node *)hide(0)), until(nodes, &nodes[n - 1])};
    nodes[n - 1].next = &sentinel;
    sentinel.next = &sentinel;
    results[2] = until_sentinel(nodes);
    sentinel.next = NULL;
    results[3] = until_sentinel(nodes);
    results[4] = sentinel.value;
    mix(results, sizeof results);
  }
  return finish();
}
