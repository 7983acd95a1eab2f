/* Guesses trip counts, by evaluating the bounds in the middle of the loops outside. */
#include "nest/plan/cost.h"

#include <math.h>

enum { USUAL_SIZE = 400, USUAL_MARGIN = 12, MAX_PATH = 32 };

typedef struct {
  Iterator iterators[MAX_PATH];
  double values[MAX_PATH];
  unsigned count;
} Point;

static double evaluate(const Nest *nest, const Point *point, Poly poly, Iterator without) {
  double sum = 0;
  FOR_EACH (term, poly) {
    double product = term.iterator == without ? 0 : (double)term.coefficient;
    for (Monomial rest = term.monomial; rest; rest >>= 8) {
      const SymbolInfo *symbol = &nest->symbols.items[(Symbol)rest - 1];
      product *= MAX(
          MIN(nest->is_margin[(Symbol)rest] ? USUAL_MARGIN : USUAL_SIZE, (double)symbol->greatest),
          (double)symbol->least);
    }
    for (unsigned i = 0; i < point->count; i++)
      product *= point->iterators[i] == term.iterator ? point->values[i] : 1;
    sum += product;
  }
  return sum;
}

static bool has_symbol(Poly poly) { return poly_leading(poly).monomial != 0; }

static double enter(const Nest *nest, const Node *loop, Point *point) {
  if (!is_loop(loop))
    return 1;
  enter(nest, loop->parent, point);
  double low = -INFINITY, high = INFINITY;
  bool is_guess = false;
  FOR_EACH (constraint, loop->constraints) {
    int64_t factor = poly_factor(constraint, loop->iterator);
    double bound = factor ? evaluate(nest, point, constraint, loop->iterator) / (double)-factor : 0;
    low = factor > 0 ? MAX(low, bound) : low;
    high = factor < 0 ? MIN(high, bound) : high;
    is_guess |= has_symbol(constraint);
  }
  /* Two sizes that are guessed alike would leave nothing between them. */
  if (is_guess && high < low && !loop->most_trips)
    high = low + USUAL_MARGIN;
  double trips = MAX(floor((high - low) / (double)loop->step) + 1, 0);
  if (point->count < MAX_PATH) {
    point->iterators[point->count] = loop->iterator;
    point->values[point->count++] = low + floor(MAX(trips - 1, 0) / 2) * (double)loop->step;
  }
  return loop->trips ? loop->trips : trips;
}

double expected_trips(Nest *nest, const Node *loop) {
  return enter(nest, loop, &(Point){.count = 0});
}

/* A condition that pins an outer iterator to one value is rarely met. */
static bool is_pinned(Nest *nest, const Node *node) {
  FOR_EACH (a, node->constraints)
    FOR_EACH (b, node->constraints)
      if (!poly_is_invariant(a) && !(is_loop(node) && poly_uses(a, node->iterator)) &&
          POLY(add, nest, a, b).count == 0)
        return true;
  return false;
}

double expected_runs(Nest *nest, const Node *node) {
  double runs = is_pinned(nest, node) ? 1.0 / USUAL_SIZE : 1;
  for (const Node *loop = node->parent; loop; loop = loop->parent)
    runs *= expected_trips(nest, loop) * (loop->predicate ? 0.5 : 1) /
            (is_pinned(nest, loop) ? USUAL_SIZE : 1);
  return runs;
}

/* In `if (i - k >= 0)` the inner loop is a window, which is small beside the outer one. */
static void guess_window(Nest *nest, const Node *loop, Poly condition) {
  Poly trips, outer_trips;
  if (!is_loop(loop) || !poly_uses(condition, loop->iterator) ||
      !single_bound(nest, loop, -1, &trips))
    return;
  for (const Node *outer = loop->parent; is_loop(outer); outer = outer->parent) {
    if (!poly_uses(condition, outer->iterator) || !single_bound(nest, outer, -1, &outer_trips))
      continue;
    FOR_EACH (term, trips)
      if (monomial_degree(term.monomial) == 1 &&
          !poly_uses_symbol(outer_trips, (Symbol)term.monomial))
        nest->is_margin[term.monomial] = true;
  }
}

void guess_sizes(Nest *nest) {
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (node, nodes)
    FOR_EACH (condition, node->constraints)
      for (const Node *loop = node->parent;
           loop && !poly_uses(condition, node->iterator ? node->iterator : UINT16_MAX);
           loop = loop->parent)
        guess_window(nest, loop, condition);
  FOR_EACH (trips, nest->deepest_trips) {
    bool has_size = false;
    FOR_EACH (term, trips)
      has_size |= term.monomial && term.coefficient > 0;
    FOR_EACH (term, trips)
      if (has_size && term.coefficient < 0 && monomial_degree(term.monomial) == 1)
        nest->is_margin[term.monomial] = true;
  }
}
