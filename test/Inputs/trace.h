/* Shows the order in which iterations run. The lie that `visit` is const lets loopx reorder it. */
#include <stdio.h>

__attribute__((const, noinline, optnone)) static int visit(int tens, int units) {
  return printf(" %d%d", tens, units);
}

static int first[10][10], second[10][10];
