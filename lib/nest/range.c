#include "nest/range.h"

#include "nest/dependence.h"

#include <stdlib.h>

static bool is_innermost_iterator(const Node *node, const Node *loop, Poly constraint) {
  for (; node != loop; node = node->parent)
    if (is_loop(node) && poly_uses(constraint, node->iterator))
      return false;
  return true;
}

/* Any constraint gives a true bound. A condition inside the loop is usually the tighter. */
static Poly iterator_bound(Nest *nest, const Node *node, const Node *loop, Side side) {
  Poly best = {0};
  for (const Node *each = node; each != loop->parent; each = each->parent) {
    FOR_EACH (constraint, each->constraints) {
      int64_t distance;
      if (poly_factor(constraint, loop->iterator) == side &&
          is_innermost_iterator(node, loop, constraint) &&
          (!best.count || (poly_distance(constraint, best, &distance) && distance < 0)))
        best = constraint;
    }
  }
  nest->algebra.failed |= !best.count;
  return POLY(add_scaled, nest, POLY(iterator, nest, loop->iterator), best, -side);
}

/* Eliminates the iterators from the inside out, in `poly` and in each of `others`. */
static Poly eliminate(Nest *nest, const Node *node, Poly poly, Side side, PolyList *others) {
  for (const Node *loop = node; loop; loop = loop->parent) {
    if (!is_loop(loop) || (!others->count && !poly_uses(poly, loop->iterator)))
      continue;
    Poly coefficient = POLY(coefficient, nest, poly, loop->iterator);
    int sign = poly_leading(coefficient).coefficient < 0 ? -1 : 1;
    if (!poly_is_constant(coefficient) &&
        !assume_over(nest, NULL, POLY(scale, nest, coefficient, sign)))
      nest->algebra.failed = true;
    Poly value = iterator_bound(nest, node, loop, coefficient.count ? side * sign : LEAST);
    poly = POLY(substitute, nest, poly, loop->iterator, value);
    FOR_EACH (other, *others)
      others->items[other_index] = POLY(substitute, nest, other, loop->iterator, value);
  }
  nest->algebra.failed |= !poly_is_invariant(poly);
  return poly;
}

Poly bound_over(Nest *nest, const Node *node, Poly poly, Side side) {
  return eliminate(nest, node, poly, side, &(PolyList){0});
}

bool attained_bound_over(Nest *nest, const Node *node, Poly poly, Side side, Poly *bound) {
  PolyList constraints = {0};
  for (const Node *each = node; each; each = each->parent) {
    if (each->predicate)
      return false;
    FOR_EACH (constraint, each->constraints)
      LIST_PUSH(nest->arena, constraints, constraint);
  }
  *bound = eliminate(nest, node, poly, side, &constraints);
  FOR_EACH (constraint, constraints)
    if (!assume_over(nest, NULL, constraint))
      return false;
  return true;
}

double static_bound(const Nest *nest, Poly invariant, Side side) {
  double sum = 0;
  FOR_EACH (term, invariant) {
    double low = (double)term.coefficient, high = low;
    for (Monomial rest = term.monomial; rest; rest >>= 8) {
      const SymbolInfo *symbol = &nest->symbols.items[(Symbol)rest - 1];
      double a = low * (double)symbol->least, b = low * (double)symbol->greatest;
      double c = high * (double)symbol->least, d = high * (double)symbol->greatest;
      low = MIN(MIN(a, b), MIN(c, d));
      high = MAX(MAX(a, b), MAX(c, d));
    }
    double value = side == LEAST ? low : high;
    if (value * side < -0x1p47)
      return -0x1p100 * side;
    sum += side * MIN(value * side, 0x1p47);
  }
  return sum;
}

static void note_magnitude(Nest *nest, Poly invariant) {
  if (!poly_is_constant(invariant))
    poly_list_merge(&nest->algebra, &nest->magnitudes, invariant, 1);
}

bool assume_over(Nest *nest, const Node *node, Poly constraint) {
  bool is_type_limit = llabs(poly_factor(constraint, 0)) >= 1 << 30;
  if (poly_is_constant(constraint) && poly_factor(constraint, 0) >= 0)
    return true;
  if (!is_type_limit && poly_is_affine(constraint) && is_implied(nest, node, constraint))
    return true;
  Poly least = bound_over(nest, node, constraint, LEAST);
  if (nest->algebra.failed)
    return false;
  if (static_bound(nest, least, LEAST) >= 0)
    return true;
  if (static_bound(nest, least, GREATEST) < 0 ||
      (!is_type_limit && !is_possible(nest, node, least)))
    return false;
  poly_list_merge(&nest->algebra, &nest->assumptions, least, 1);
  note_magnitude(nest, least);
  return true;
}

void assume_no_wrap(Nest *nest, const Node *node, Poly poly) {
  note_magnitude(nest, bound_over(nest, node, poly, LEAST));
  note_magnitude(nest, bound_over(nest, node, poly, GREATEST));
}

Poly most_trips(Nest *nest, const Node *loop) {
  Poly span = POLY(subtract, nest, iterator_bound(nest, loop, loop, GREATEST),
                   iterator_bound(nest, loop, loop, LEAST));
  return bound_over(nest, loop->parent, POLY(plus, nest, span, 1), GREATEST);
}
