// RUN: %trap %s --passes 'enumerator'
/* The output can overlap the enumerator's own position and end, and the step function can replace
   itself, so neither the fields nor the call target are fixed for the whole loop. */
#include "Inputs/trap.h"

struct range {
  uint32_t at, end;
};
static inline int advance(struct range *r, uint32_t *v) {
  if (r->at >= r->end)
    return 0;
  *v = r->at++;
  return 1;
}

__attribute__((noinline)) uint32_t collect(struct range *r, uint32_t *out, uint32_t mask) {
  uint32_t v, count = 0;
  while (advance(r, &v))
    out[count++ & mask] = v + 2 + (v & 1);
  return count;
}

struct generator {
  int (*step)(struct generator *);
  int left, turn;
  uint32_t value;
};
static int falling(struct generator *g) {
  g->value -= 7;
  return g->left-- > 0;
}

static int rising(struct generator *g) {
  g->value += 3;
  if (g->left == g->turn)
    g->step = falling;
  return g->left-- > 0;
}

__attribute__((noinline)) uint32_t consume(struct generator *g) {
  uint32_t s = 0;
  while (g->step(g))
    s += g->value;
  return s;
}

__attribute__((noinline)) uint32_t start_and_consume(int n, int turn) {
  struct generator g = {rising, n, turn, 0};
  uint32_t s = 0;
  for (; g.step(&g);)
    s += g.value;
  return s + g.value;
}

__attribute__((noinline)) uint32_t drain(struct range *r, uint32_t *budget) {
  uint32_t v, s = 0;
  while (advance(r, &v))
    s += v, *budget -= 1;
  return s;
}

static uint32_t out[8192];

int main(void) {
  SWEEP(int, n, SIZES) {
    SWEEP(int, turn, -9, 0, 1, n / 2, n) {
      struct generator g = {rising, n, turn, 0};
      mix(consume(&g));
      mix(g.value + (uint32_t)g.left);
      mix(start_and_consume(n, turn));
    }
    if (n >= 0)
      SWEEP(int, inside, 0, 1) {
        struct range r = {0, n}, q = {0, n};
        mix(collect(&r, inside ? &r.at : out, inside ? 0 : 8191));
        mix(drain(&q, inside ? &q.end : out));
        mix(r.at), mix(q.at), mix(q.end);
        mix_bytes(out, sizeof out);
      }
    report("state", n);
  }
  return 0;
}
