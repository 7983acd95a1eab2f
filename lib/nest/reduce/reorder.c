/* Edits that use the freedom to reorder a reduction, so that the loops round it can move. */
#include "analysis/pragma.h"
#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/plan/cost.h"
#include "nest/range.h"
#include "nest/reduce.h"
#include "nest/reduce/carried.h"
#include "nest/reduce/trial.h"

enum { LEAST_INNER_TRIPS = 8 };

static bool only_reduces(Nest *nest, Node *loop, CarriedLoop *body) {
  if (!read_carried(nest, loop, body))
    return false;
  FOR_EACH (statement, body->work)
    if (!only_sets_scalar(statement))
      return false;
  FOR_EACH (carried, body->carried)
    if (!match_sum(body, carried) || UNSAFE(carried->factor))
      return false;
  return true;
}

/* Each sum goes on in the scalar that is its `lanes`, without the flags that another order voids.
 */
static void rebuild(const CarriedLoop *body) {
  Nest *nest = body->nest;
  body->loop->body = (NodeList){0};
  FOR_EACH (statement, body->work)
    append_node(nest, body->loop, statement);
  FOR_EACH (sum, body->carried)
    assign(nest, body->loop, sum->lanes, continue_sum(nest, sum, sum->lanes));
}

static bool move_innermost(Nest *nest, Node *outer, Node *inner) {
  CarriedLoop body;
  if (!only_reduces(nest, inner, &body))
    return false;
  FOR_EACH (sum, body.carried)
    sum->lanes = sum->scalar;
  /* The sums are all that orders the iterations, so the loops move while empty. */
  inner->body = (NodeList){0};
  for (Node *loop = outer; loop != inner; loop = loop->body.items[0])
    if (!interchange(nest, loop))
      return false;
  rebuild(&body);
  return true;
}

static bool move_if_faster(Nest *nest, Node *inner, unsigned levels) {
  double before = tree_cycles(nest, nest->root);
  Trial trial = begin_trial(nest, inner);
  Node *outer = trial.loop;
  while (levels--)
    outer = outer->parent;
  if (move_innermost(nest, outer, trial.loop)) {
    Poly trips = most_trips(nest, trial.loop);
    if (nest->context->weigh_cost && !poly_is_constant(trips))
      LIST_PUSH(nest->arena, nest->worthwhile, POLY(plus, nest, trips, -LEAST_INNER_TRIPS));
    if (vectorize_in_nest(nest, trial.loop, outer) && !nest->algebra.failed &&
        tree_cycles(nest, nest->root) * LEAST_REDUCTION_GAIN < before)
      return true;
  }
  undo_trial(&trial);
  return false;
}

/* A plan for a loop beside it might move the loops round it, which lanes that are merged forbid. */
static bool is_alone(const Node *loop) {
  for (; is_loop(loop->parent); loop = loop->parent)
    FOR_EACH (other, loop->parent->body)
      if (other != loop && is_loop(other))
        return false;
  return true;
}

bool reorder_reduction(Nest *nest, Node *loop) {
  if (!nest->target.vector_bytes)
    return false;
  unsigned levels = 1;
  for (Node *outer = loop->parent; is_loop(outer) && outer->body.count == 1 &&
                                   may_change(nest, outer, CHANGE_DISTRIBUTE | CHANGE_VECTORIZE);
       outer = outer->parent, levels++)
    if (is_alone(outer) && move_if_faster(nest, loop, levels))
      return true;
  return false;
}

/* Whether an iteration of the loop uses memory that the one before it wrote. */
static bool is_recurrent(Nest *nest, Node *loop) {
  ReferenceList references = references_under(nest, loop);
  Pairs later = pairs_apart(nest, loop, 1);
  FOR_EACH (store, references)
    FOR_EACH (load, references)
      if (store.writes && !load.writes && !is_temporary(store.access) &&
          load.node->parent == loop && references_conflict(nest, store, load, &later))
        return true;
  return false;
}

void detach_reduction(Nest *nest, Node *loop) {
  CarriedLoop body;
  if (!is_loop(loop->parent) || !only_reduces(nest, loop, &body) ||
      !is_recurrent(nest, loop->parent))
    return;
  FOR_EACH (sum, body.carried)
    if (is_floating(sum->scalar->type))
      return;
  FOR_EACH (sum, body.carried) {
    sum->lanes = new_temporary(nest, loop->parent, sum->scalar->type);
    insert_before(nest, loop,
                  new_statement(nest, sum->lanes, identity_of(nest, sum), loop->location));
    insert_after(nest, loop,
                 new_statement(nest, sum->scalar, combine(nest, sum, sum->scalar, sum->lanes),
                               loop->location));
  }
  rebuild(&body);
}
