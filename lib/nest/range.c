#include "nest/range.h"

#include "nest/dependence.h"

#include <stdlib.h>

/* Innermost first. */
static PolyList constraints_over(Nest *nest, const Node *node) {
  PolyList all = {0};
  for (; node; node = node->parent)
    FOR_EACH (constraint, node->constraints)
      LIST_PUSH(nest->arena, all, constraint);
  return all;
}

static unsigned count_moving_terms(Poly poly) {
  unsigned count = 0;
  FOR_EACH (term, poly)
    count += term.iterator != 0;
  return count;
}

/* Any constraint gives a true bound. The tightest is usually the one that cancels most of `poly`,
   and after that the first. Those from `own` on count only where they are plainly tighter. */
static Poly iterator_bound(Nest *nest, PolyList known, unsigned own, Iterator iterator, Side side,
                           Poly poly) {
  Poly best = {0};
  unsigned fewest = ~0U;
  FOR_EACH (constraint, known) {
    if (poly_factor(constraint, iterator) != side)
      continue;
    Poly bound = POLY(add_scaled, nest, POLY(iterator, nest, iterator), constraint, -side);
    unsigned moving = count_moving_terms(POLY(substitute, nest, poly, iterator, bound));
    int64_t distance;
    if (fewest != ~0U && poly_distance(bound, best, &distance)
            ? distance * side > 0
            : moving < fewest && constraint_index < own) {
      best = bound;
      fewest = moving;
    }
  }
  nest->algebra.failed |= fewest == ~0U;
  return best;
}

/* Where an iterator makes no difference, the end at which the open conditions are likelier. */
static Side roomier_side(PolyList open, Iterator iterator) {
  int64_t pull = 0;
  FOR_EACH (constraint, open)
    pull += poly_factor(constraint, iterator);
  return pull > 0 ? GREATEST : LEAST;
}

/* Eliminates the iterators from the inside out. Setting one to a bound keeps the opposite
   constraints true, so they can tighten the outer bounds. Those on the same side are left `open`:
   the node runs at the point that was chosen if they hold there, and the others too. */
static Poly eliminate(Nest *nest, const Node *node, Poly poly, Side side, PolyList *open) {
  PolyList known = constraints_over(nest, node), derived = {0};
  for (const Node *loop = node; loop && (open || !poly_is_invariant(poly)); loop = loop->parent) {
    Iterator iterator = loop->iterator;
    if (!is_loop(loop))
      continue;
    Poly coefficient = POLY(coefficient, nest, poly, iterator);
    int sign = poly_leading(coefficient).coefficient < 0 ? -1 : 1;
    if (!poly_is_constant(coefficient) &&
        !ASSUMED(assume_over(nest, NULL, POLY(scale, nest, coefficient, sign))))
      nest->algebra.failed = true;
    Side end = coefficient.count ? side * sign : open ? roomier_side(*open, iterator) : LEAST;
    unsigned own = known.count;
    FOR_EACH (constraint, derived)
      LIST_PUSH(nest->arena, known, constraint);
    bool failed = nest->algebra.failed;
    Poly value = iterator_bound(nest, known, own, iterator, end, poly);
    bool is_bound = !nest->algebra.failed;
    if (!coefficient.count && !open)
      nest->algebra.failed = failed;
    poly = POLY(substitute, nest, poly, iterator, value);
    for (unsigned i = 0; open && i < open->count; i++)
      open->items[i] = POLY(substitute, nest, open->items[i], iterator, value);
    PolyList all = known;
    known = derived = (PolyList){0};
    FOR_EACH (constraint, all) {
      int64_t factor = poly_factor(constraint, iterator) * end;
      PolyList *list = factor > 0                              ? open
                       : factor == 0 && constraint_index < own ? &known
                                                               : &derived;
      if (list && (is_bound || !factor))
        LIST_PUSH(nest->arena, *list, POLY(substitute, nest, constraint, iterator, value));
    }
  }
  const PolyList *left[] = {&known, &derived};
  for (unsigned i = 0; open && i < COUNT_OF(left); i++)
    FOR_EACH (constraint, *left[i])
      LIST_PUSH(nest->arena, *open, constraint);
  nest->algebra.failed |= !poly_is_invariant(poly);
  return poly;
}

Poly bound_over(Nest *nest, const Node *node, Poly poly, Side side) {
  return poly_is_invariant(poly) ? poly : eliminate(nest, node, poly, side, NULL);
}

bool attained_bound_over(Nest *nest, const Node *node, Poly poly, Side side, Poly *bound) {
  for (const Node *each = node; each; each = each->parent)
    if (UNSAFE(each->predicate))
      return false;
  PolyList open = {0};
  *bound = eliminate(nest, node, poly, side, &open);
  FOR_EACH (constraint, open)
    if (!ASSUMED(assume_over(nest, NULL, constraint)))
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
  PRECAUTION(note_magnitude(nest, least));
  return true;
}

void assume_no_wrap(Nest *nest, const Node *node, Poly poly) {
  note_magnitude(nest, bound_over(nest, node, poly, LEAST));
  note_magnitude(nest, bound_over(nest, node, poly, GREATEST));
}

Poly most_trips(Nest *nest, const Node *loop) {
  Poly counter = POLY(iterator, nest, loop->iterator);
  Poly first = iterator_bound(nest, loop->constraints, loop->constraints.count, loop->iterator,
                              LEAST, (Poly){0});
  return bound_over(nest, loop, POLY(plus, nest, POLY(subtract, nest, counter, first), 1),
                    GREATEST);
}

static void collect_hoisted(Nest *nest, const Expr *expr, ExprSet *set) {
  if (map_get(&set->seen, expr))
    return;
  map_put(nest->arena, &set->seen, expr, expr);
  FOR_EACH (term, expr->poly)
    for (Monomial rest = term.monomial; rest; rest >>= 8)
      collect_hoisted(nest, nest->symbols.items[(Symbol)rest - 1].value, set);
  FOR_EACH (operand, expr->operands)
    collect_hoisted(nest, operand, set);
  if (expr->kind == EXPR_HOISTED)
    LIST_PUSH(nest->arena, set->exprs, (Expr *)expr);
}

ExprList hoisted_under(Nest *nest, const Expr *expr) {
  ExprSet set = {0};
  collect_hoisted(nest, expr, &set);
  return set.exprs;
}
