/* Sums two arrays through one iterator that switches from the first to the second.
   Splitting the loop on that state gives two vectorisable loops. */
#include "harness.h"

struct chain {
  const unsigned *a, *a_end, *b, *b_end;
  int in_second;
};

static int chain_next(struct chain *it, unsigned *value) {
  if (!it->in_second) {
    if (it->a != it->a_end) {
      *value = *it->a++;
      return 1;
    }
    it->in_second = 1;
  }
  if (it->b == it->b_end)
    return 0;
  *value = *it->b++;
  return 1;
}

KERNEL unsigned sum_both(const unsigned *a, size_t na, const unsigned *b, size_t nb) {
  struct chain it = {a, a + na, b, b + nb, 0};
  unsigned sum = 0, v;
  while (chain_next(&it, &v))
    sum += v;
  return sum;
}

void run(void) {
  int n = trips(200, 4000);
  unsigned *a = (unsigned *)ints(n), *b = (unsigned *)ints(n);
  TIMED_RESULTS(30000, sum_both(a, n / 2, b, n - n / 2));
}
