// The algebra agrees with arithmetic at random points, and says when a result does not fit.
// RUN: clang -O1 -I%root/lib %s %root/lib/analysis/polynomial.c -o %t
// RUN: %t
#include "analysis/polynomial.h"

#undef NDEBUG
#include <assert.h>
#include <stdlib.h>

enum { SYMBOLS = 4, ITERATORS = 3, ROUNDS = 20000 };

static uint64_t state = 1, symbols[SYMBOLS + 1], iterators[ITERATORS + 1];

static uint64_t memory[1 << 16], used;

void *arena_copy(Arena *arena, const void *data, size_t size) {
  void *copy = memory + used;
  used += size / 8;
  assert(used < COUNT_OF(memory));
  return memcpy(copy, data, size);
}

void *arena_grow(Arena *arena, void *items, unsigned count, unsigned *capacity, size_t size) {
  return realloc(items, (count + 1) * size);
}

static uint64_t draw(uint64_t limit) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state >> 24) % limit;
}

static uint64_t value_of(Poly poly) {
  uint64_t sum = 0;
  FOR_EACH (term, poly) {
    uint64_t product = term.coefficient * (term.iterator ? iterators[term.iterator] : 1);
    for (Monomial rest = term.monomial; rest; rest >>= 8)
      product *= symbols[(Symbol)rest];
    sum += product;
  }
  return sum;
}

static Poly draw_poly(Algebra *algebra, bool moves) {
  Poly sum = {0};
  for (unsigned terms = draw(5); terms > 0; terms--) {
    Poly term = poly_constant(algebra, (int64_t)draw(25) - 12);
    for (unsigned degree = draw(3); degree > 0; degree--)
      term = poly_multiply(algebra, term, poly_symbol(algebra, 1 + draw(SYMBOLS)));
    if (moves && draw(2))
      term = poly_multiply(algebra, poly_iterator(algebra, 1 + draw(ITERATORS)), term);
    sum = poly_add(algebra, sum, term);
  }
  return sum;
}

static void check_round(Algebra *algebra) {
  for (unsigned i = 1; i <= SYMBOLS; i++)
    symbols[i] = draw(1ULL << 40);
  for (unsigned i = 1; i <= ITERATORS; i++)
    iterators[i] = draw(1ULL << 40);
  Poly a = draw_poly(algebra, true), b = draw_poly(algebra, true), c = draw_poly(algebra, false);
  uint64_t x = value_of(a), y = value_of(b), z = value_of(c);
  int64_t scale = (int64_t)draw(19) - 9, distance;
  assert(value_of(poly_add_scaled(algebra, a, b, scale)) == x + scale * y);
  assert(value_of(poly_multiply(algebra, a, c)) == x * z);
  assert(value_of(poly_complement(algebra, a)) == ~x);

  // Equal values have one form.
  assert(poly_equal(a, b) == (x == y));
  assert(poly_equal(poly_multiply(algebra, a, c), poly_multiply(algebra, c, a)));
  assert(poly_equal(poly_subtract(algebra, poly_add(algebra, a, b), a), b));
  assert(poly_distance(poly_plus(algebra, a, scale), a, &distance) && distance == scale);
  assert(!poly_distance(a, b, &distance) || x - y == (uint64_t)distance);

  Poly remainder, quotient = poly_divide(algebra, a, c, &remainder);
  assert(value_of(quotient) * z + value_of(remainder) == x);
  poly_divide(algebra, poly_multiply(algebra, a, c), c, &remainder);
  assert(remainder.count == 0);
  FOR_EACH (term, a)
    assert(term.coefficient % poly_content(a) == 0);

  Poly substituted = poly_substitute(algebra, a, 1, b), slope = poly_coefficient(algebra, a, 1);
  uint64_t expected = value_of(substituted), before = iterators[1];
  iterators[1] = y;
  assert(value_of(a) == expected && expected - x == value_of(slope) * (y - before));
  assert(poly_uses(a, 1) == (slope.count > 0) && poly_is_invariant(slope));
  assert(!algebra->failed);
}

#define FAILS(result) (algebra.failed = false, (result), assert(algebra.failed))

int main(void) {
  Algebra algebra = {0};
  for (unsigned round = 0; round < ROUNDS; round++) {
    check_round(&algebra);
    used = 0;
  }
  for (int a = -128; a < 128; a++)
    for (int b = 1; b < 128; b++)
      assert((uint64_t)(a - floor_divide(a, b) * b) < b && floor_divide(-a, -b) == floor_divide(a, b));

  PolyList least = {0};
  for (int constant = -2; constant <= 2; constant++)
    poly_list_merge(&algebra, &least, poly_plus(&algebra, poly_symbol(&algebra, 1), abs(constant)), 1);
  assert(least.count == 1 && poly_equal(least.items[0], poly_symbol(&algebra, 1)));

  Poly i = poly_iterator(&algebra, 1), n = poly_symbol(&algebra, 1), power = n, many = {0};
  Poly large = poly_constant(&algebra, 1LL << 52);
  for (unsigned degree = 1; degree < MAX_DEGREE; degree++)
    power = poly_multiply(&algebra, power, n);
  for (unsigned symbol = 1; symbol <= MAX_TERMS; symbol++)
    many = poly_add(&algebra, many, poly_symbol(&algebra, symbol));
  assert(!algebra.failed);
  FAILS(poly_multiply(&algebra, i, i));
  FAILS(poly_multiply(&algebra, power, n));
  FAILS(poly_plus(&algebra, many, 1));
  FAILS(poly_plus(&algebra, large, 1));
  FAILS(poly_scale(&algebra, large, 1 << 12));
  FAILS(poly_constant(&algebra, INT64_MIN));
}
