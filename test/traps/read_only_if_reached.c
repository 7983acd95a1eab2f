// RUN: %trap %s --passes 'search|licm'
/* Each loop has a read or a division that the program never reaches, and that would crash. */
#include "Inputs/trap.h"

#include <setjmp.h>

#define KERNEL __attribute__((noinline))

KERNEL int both_match(const int *first, const int *second, int n) {
  for (int i = 0; i < n; i++)
    if (first[i] == 7 && second[i] == 7)
      return i;
  return -1;
}

KERNEL int match_if_enabled(const int *items, const int *enabled, int n) {
  for (int i = 0; i < n; i++)
    if (items[i] == 7 && *enabled)
      return i;
  return -1;
}

/* The test of the counter is not a count, and stops the loop just before the end of the items. */
KERNEL unsigned long until_square(const int *items, unsigned square) {
  unsigned long i = 0;
  while ((unsigned)(i * i) != square && items[i] != 7)
    i++;
  return i;
}

static jmp_buf refusal;

KERNEL void refuse_zero(int divisor) {
  if (!divisor)
    longjmp(refusal, 1);
}

KERNEL int sum_quotients(int dividend, int divisor, int n) {
  int sum = 0;
  do {
    refuse_zero(divisor);
    sum += dividend / divisor;
  } while (--n > 0);
  return sum;
}

int main(void) {
  int *end = (int *)((char *)guarded() + SPAN);
  SWEEP(int, n, 0, 64, 300) {
    mix(both_match(end - n, HIDE(end), n));
    mix(match_if_enabled(end - n, HIDE(end), n));
    mix(until_square(end - n, n * n));
    if (!setjmp(refusal))
      mix(sum_quotients(HIDE(1000), n, HIDE(9)));
    report("n", n);
  }
}
