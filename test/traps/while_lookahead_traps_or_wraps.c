// RUN: %trap %s --passes 'unroll'
/* Evaluating the next round's condition early follows a null link or divides by zero unless the
   current one holds. With wrapping or rounding, "true two steps ahead" does not imply "true one
   step ahead". */
#include "Inputs/trap.h"

#include <math.h>

struct node {
  struct node *next;
  uint32_t key;
};

__attribute__((noinline)) uint32_t follow(const struct node *p, uint32_t key) {
  uint32_t s = 0;
  while (p && p->key != key) {
    s = s * 3 + p->key;
    p = p->next;
  }
  return s;
}

__attribute__((noinline)) uint64_t gcd(uint64_t a, uint64_t b) {
  while (b != 0) {
    uint64_t t = a % b;
    a = b;
    b = t;
  }
  return a;
}

__attribute__((noinline)) uint64_t climb(uint32_t x, uint32_t step, uint32_t limit) {
  uint32_t rounds = 0;
  while (x < limit) {
    x += step;
    rounds++;
  }
  return (uint64_t)rounds << 32 | x;
}

__attribute__((noinline)) int creep(float x, float step, float limit) {
  int rounds = 0;
  while (x < limit) {
    x += step;
    rounds++;
  }
  return rounds;
}

static struct node nodes[4100];

int main(void) {
  SWEEP(int, n, SIZES) {
    if (n < 0)
      continue;
    for (int i = 0; i < n; i++)
      nodes[i] = (struct node){i + 1 < n ? nodes + i + 1 : 0, (uint32_t)i * 7};
    SWEEP(int, at, 0, 1, n - 2, n - 1, n) mix(follow(n ? nodes : 0, (uint32_t)at * 7));
    SWEEP(uint64_t, a, 0, 1, 1000, 7540113804746346429u)
    SWEEP(uint64_t, b, n, 4660046610375530309u) mix(gcd(a, b));
    SWEEP(uint32_t, step, 1, 3, 8) {
      mix(climb(HIDE(0u), step, n));
      mix(climb(UINT32_MAX - 8 - n, step, HIDE(UINT32_MAX - 8)));
      mix(climb(UINT32_MAX - n, step, HIDE(5u)));
    }
    SWEEP(uint32_t, step, 0x80000001, 0xfffffffd) mix(climb(n, step, HIDE(0x80000000u)));
    SWEEP(float, step, 0.1f, 1.0f, NAN) mix(creep(HIDE(0.0f), step, n));
    report("ahead", n);
  }
  return 0;
}
