/* Calls each of the kernels, and prints a hash of the results. */
#include "kernels.c"
#include "sweep.h"

DRIVER int main(void) {
  EACH (n, 0, 1, 7, 33, 70) {
    int *a = ints(n * n + 1), *b = ints(n * n + 1), *c = ints(n * n + 1);
    unsigned char *in = bytes(3 * n + 1), *out = bytes(3 * n + 1);
    struct node *nodes = calloc(n + 1, sizeof *nodes);
    RANGE (i, 1, n)
      nodes[i - 1] = (struct node){&nodes[i], a[i]};
    note(digits(in, n));
    note(drain(&(struct source){next_number, 0, n}));
    note(rest(1000 * n, 7));
    ring(a, n * n / 2 + 1, n, b, n * n);
    brighten(out, in, n, 3);
    product(n, a, b, c);
    note(find(c, n * n, c[n * n / 2]));
    invert(&(struct buffer){out, 3 * n});
    divide(c, n * n, -7);
    note(total(nodes));
    RANGE (i, 0, n * n)
      note(c[i] + out[i % (3 * n + 1)]);
    free(a), free(b), free(c), free(in), free(out), free(nodes);
  }
  report("kernels");
}
