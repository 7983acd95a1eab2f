#include "nest/plan/sweeps.h"

#include "analysis/pragma.h"
#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/plan/cost.h"
#include "nest/range.h"
#include "nest/simplify.h"

enum { MAX_DELAY = 4, MAX_LAG = 8, MAX_STEPS = 12, LEAST_ROWS = 48, LEAST_COLUMNS = 64 };

static unsigned height_of(const Node *node) {
  unsigned below = 0;
  FOR_EACH (child, node->body)
    below = MAX(below, height_of(child));
  return below + is_loop(node);
}

/* Moves the body of a sweep into the loop over all rows, under the sweep's own bounds. */
static void merge_sweep(Nest *nest, Node *rows, Node *sweep) {
  FOR_EACH (child, sweep->body) {
    FOR_EACH (constraint, sweep->constraints)
      add_constraint(nest, child, constraint);
    append_node(nest, rows, child);
  }
  FOR_EACH (local, sweep->locals)
    LIST_PUSH(nest->arena, rows->locals, local);
}

static bool widen_to(Nest *nest, Node *rows, const Node *sweep) {
  for (int side = LEAST; side >= GREATEST; side -= 2) {
    Poly bound, other;
    int64_t gap;
    if (!single_bound(nest, rows, side, &bound) || !single_bound(nest, sweep, side, &other))
      return false;
    /* Sweeps over the rows of different arrays are unrelated. */
    if (!poly_distance(bound, other, &gap) || !poly_is_invariant(bound))
      return false;
    FOR_EACH (constraint, rows->constraints)
      if (poly_factor(constraint, rows->iterator) == side)
        rows->constraints.items[constraint_index] =
            POLY(plus, nest, constraint, MAX(gap * side, 0));
  }
  return true;
}

static bool delay_behind(Nest *nest, Node *rows, Node *sweep) {
  ReferenceList earlier = references_under(nest, rows), later = references_under(nest, sweep);
  for (int64_t delay = 0; delay <= MAX_DELAY; delay++) {
    Poly overtakes =
        POLY(complement, nest, iterator_gap(nest, rows->iterator, sweep->iterator, delay));
    if (SAFE(!any_conflict(nest, earlier, later, &(Pairs){rows->parent, {overtakes}}))) {
      shift_loop(nest, sweep, POLY(constant, nest, delay));
      return true;
    }
  }
  return false;
}

/* What sets a boundary before the first sweep becomes a sweep of one row, above all the others. */
static Node *as_sweep(Nest *nest, Node *boundary, const Node *first) {
  Poly top;
  if (!single_bound(nest, first, LEAST, &top) || has_loop(boundary))
    return NULL;
  if (is_loop(boundary)) {
    Iterator renamed = new_iterator(nest);
    substitute_iterator(nest, boundary, boundary->iterator, POLY(iterator, nest, renamed));
    boundary->iterator = renamed;
  }
  Node *sweep = copy_header(nest, first);
  Poly row = POLY(subtract, nest, POLY(iterator, nest, first->iterator), top);
  sweep->constraints = (PolyList){0};
  sweep->locals = (ArrayList){0};
  add_constraint(nest, sweep, POLY(plus, nest, row, 1));
  add_constraint(nest, sweep, POLY(complement, nest, row));
  append_node(nest, sweep, boundary);
  return sweep;
}

/* Makes the body of the loop over time one loop over the rows. */
static Node *merge_sweeps(Nest *nest, Node *time) {
  unsigned height = height_of(time) - 1, first = 0;
  NodeList children = time->body;
  while (height_of(children.items[first]) < height)
    first++;
  Node *rows = copy_header(nest, children.items[first]);
  rows->constraints = (PolyList){0};
  rows->locals = (ArrayList){0};
  rows->extent = 0;
  FOR_EACH (bound, children.items[first]->constraints)
    if (poly_uses(bound, rows->iterator))
      add_constraint(nest, rows,
                     POLY(plus, nest, bound, first && poly_factor(bound, rows->iterator) > 0));
  time->body = (NodeList){0};
  append_node(nest, time, rows);
  FOR_EACH (child, children) {
    Node *sweep = child_index < first ? as_sweep(nest, child, children.items[first]) : child;
    if (!sweep || UNSAFE(sweep->predicate) ||
        (child_index >= first && (height_of(sweep) != height || !delay_behind(nest, rows, sweep) ||
                                  !widen_to(nest, rows, sweep))))
      return NULL;
    merge_sweep(nest, rows, sweep);
  }
  /* A boundary is set even where the sweeps are empty, so the rows have to reach it. */
  Poly top, bottom;
  if (first &&
      !(single_bound(nest, children.items[first], LEAST, &top) &&
        single_bound(nest, rows, GREATEST, &bottom) &&
        ASSUMED(assume_over(nest, NULL, POLY(plus, nest, POLY(subtract, nest, bottom, top), 1)))))
    return NULL;
  return rows;
}

/* The bytes of one row of each array, and whether every sweep streams along its innermost loop. */
static double bytes_per_row(Nest *nest, Node *time) {
  double bytes[MAX_ARRAYS] = {0}, total = 0;
  ReferenceList references = references_under(nest, time);
  FOR_EACH (reference, references) {
    const Expr *access = reference.access;
    int64_t stride;
    if (is_temporary(access) || !is_loop(reference.node->parent) ||
        has_loop(reference.node->parent))
      continue;
    if (access->kind != EXPR_ACCESS ||
        !access_stride(nest, access, reference.node->parent->iterator, &stride))
      return 0;
    double row = (double)(stride < 0 ? -stride : stride);
    for (const Node *loop = reference.node->parent; loop != time && loop->parent != time;
         loop = loop->parent)
      row *= access_uses(access, loop->iterator) ? expected_trips(nest, loop) : 1;
    if (reference.writes && access_uses(access, time->iterator))
      return 0;
    bytes[access->array->number] = MAX(bytes[access->array->number], row);
  }
  for (unsigned i = 0; i < nest->arrays.count; i++)
    total += bytes[i];
  return total;
}

/* A sweep that waits on its own results is not limited by the cache. */
static bool sweeps_are_parallel(Nest *nest, Node *time) {
  NodeList nodes = nodes_under(nest, time);
  FOR_EACH (loop, nodes)
    if (is_loop(loop) && !has_loop(loop) && has_recurrence(profile_loop(nest, loop)))
      return false;
  return true;
}

static void require_trips(Nest *nest, const Node *loop, int64_t least) {
  LIST_PUSH(nest->arena, nest->worthwhile, POLY(plus, nest, most_trips(nest, loop), -least));
}

static bool skew_steps(Nest *nest, Node *time, double row_bytes) {
  Node *rows = merge_sweeps(nest, time);
  if (!rows)
    return false;
  ReferenceList references = references_under(nest, rows);
  for (int64_t lag = 1; lag <= MAX_LAG; lag++) {
    /* A step has to finish each row before the next step is `lag` rows from it. */
    Pairs crossing = pairs_apart(nest, time, 1);
    Poly moved = POLY(add_scaled, nest, iterator_gap(nest, rows->iterator, rows->iterator, 0),
                      iterator_gap(nest, time->iterator, time->iterator, 0), lag);
    crossing.relations[1] = POLY(complement, nest, moved);
    if (any_conflict(nest, references, references, &crossing))
      continue;
    double steps = MIN(MAX_STEPS, (nest->target.l2_bytes / row_bytes - 2) / (double)lag);
    Node *point = strip_mine(nest, time, steps < 2 ? MAX_STEPS / 3 : (unsigned)steps, false);
    shift_loop(nest, rows, POLY(scale, nest, POLY(iterator, nest, point->iterator), lag));
    time->planned = point->planned = rows->planned = true;
    return interchange(nest, point) && simplify_constraints(nest, point);
  }
  return false;
}

bool tile_time_steps(Nest *nest) {
  Node *original = nest->root, *time = outermost_loop(nest);
  if (height_of(time) < 3 || !may_change(nest, time, CHANGE_DISTRIBUTE) ||
      expected_trips(nest, time) < 2)
    return false;
  const Node *columns = deepest_loop(nest, time), *rows = columns;
  while (rows->parent != time)
    rows = rows->parent;
  double row_bytes = bytes_per_row(nest, time);
  if (row_bytes == 0 ||
      (nest->context->weigh_cost &&
       row_bytes * expected_trips(nest, rows) < 2.0 * nest->target.l2_bytes) ||
      !sweeps_are_parallel(nest, time))
    return false;
  ReferenceList references = references_under(nest, (Node *)columns);
  FOR_EACH (reference, references)
    if (!is_temporary(reference.access) && access_uses(reference.access, time->iterator))
      return false;
  nest->root = copy_tree(nest, original);
  if (!skew_steps(nest, outermost_loop(nest), row_bytes) || nest->algebra.failed) {
    nest->root = original;
    nest->algebra.failed = false;
    return false;
  }
  if (nest->context->weigh_cost) {
    require_trips(nest, time, 2);
    require_trips(nest, rows, LEAST_ROWS);
    require_trips(nest, columns, columns->parent == rows ? LEAST_COLUMNS : LEAST_COLUMNS / 4);
  }
  return true;
}
