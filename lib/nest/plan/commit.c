/* The way into and out of the nest engine, for every pass that uses it. */
#include "analysis/freeing.h"
#include "analysis/pragma.h"
#include "loopx/glue/facts.h"
#include "nest/edit.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "nest/plan.h"
#include "nest/stage.h"
#include "support/decision.h"

enum { LEAST_OUTLINED_SIZE = 100, LEAST_OUTLINED_BUFFERS = 512, POSITION_MARGIN = 16 };

/* Most of it may be one block, and LLVM's SLP vectoriser takes minutes over a longer one. */
enum { MAX_NEW_SIZE = 12000 };

bool may_change(Nest *nest, Node *loop, unsigned changes) {
  NodeList nodes = nodes_under(nest, loop);
  FOR_EACH (node, nodes)
    if (node->source && forbidden_changes(node->source) & changes)
      return false;
  return true;
}

static void cover_loops(Context *context, LoopxLoopRef loop) {
  decision_covers(context, loop);
  for (unsigned i = 0; i < LoopxCountSubLoops(context->function, loop); i++)
    cover_loops(context, LoopxGetSubLoop(context->function, loop, i));
}

static void try_positions(Nest *nest, const Node *node, Poly poly) {
  for (; node; node = node->parent)
    if (node->mode != LOOP_SEQUENTIAL && poly_uses(poly, node->iterator))
      poly = POLY(substitute, nest, poly, node->iterator,
                  POLY(plus, nest, POLY(iterator, nest, node->iterator),
                       (int64_t)POSITION_MARGIN * node->extent));
}

/* Lowering puts each copy's position into the polynomials, when it is too late to fail. */
static bool polynomials_fit(Nest *nest) {
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (node, nodes) {
    ExprSet set = {0};
    collect_node_exprs(nest, node, &set);
    collect_exprs(nest, node->target, &set);
    FOR_EACH (expr, set.exprs)
      try_positions(nest, node, expr->kind == EXPR_ACCESS ? access_offset(nest, expr) : expr->poly);
    FOR_EACH (constraint, node->constraints)
      try_positions(nest, node, constraint);
  }
  return !nest->algebra.failed;
}

/* Buffers that stay in the function's frame would be on the stack once for each level. */
static bool burdens_recursion(Nest *nest) {
  return stack_bytes(nest, nest->root) >= LEAST_OUTLINED_BUFFERS &&
         !has_attribute(LoopxGetFunctionValue(nest->context->function), "norecurse");
}

/* LLVM would drop the mask from a load through a reference, or hoist it, even if the object is
   gone. As an argument of another function, the reference is a plain pointer. */
static bool may_read_freed(Nest *nest, bool is_nest) {
  ReferenceList references = references_under(nest, nest->root);
  FOR_EACH (read, references) {
    const Expr *base = read.access->array->base;
    if (read.writes || !base || base->kind != EXPR_VALUE ||
        !(is_nest || read.node->predicate || read.node->constraints.count))
      continue;
    uint64_t size;
    LoopxGetReadableObject(nest->context->function, base->value, &size);
    if (size && may_be_freed(nest->context, base->value))
      return true;
  }
  return false;
}

bool commit_nest(Nest *nest, const char *description) {
  Context *context = nest->context;
  LoopxLoopRef first = nest->loops.items[0];
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (node, nodes)
    if (is_loop(node) && node->mode == LOOP_SEQUENTIAL && !has_sequential_loop(node))
      promote_invariants(nest, node);
  if (UNSAFE(!polynomials_fit(nest)))
    return decline(context, first, REASON_LIMIT, NULL,
                   "a counter or subscript is too large or has too many terms");
  if (stack_bytes(nest, nest->root) > MAX_STACK_BYTES)
    return decline(context, first, REASON_LIMIT, NULL, "it would need more than %d KiB of stack",
                   MAX_STACK_BYTES >> 10);
  unsigned size = lowered_size(nest), most = size_lane_by_lane(nest);
  if (most > MAX_NEW_SIZE)
    return decline(context, first, REASON_LIMIT, NULL,
                   "its new code would be past the limit of %d instructions", MAX_NEW_SIZE);
  if (!decide(context, first, MAX(size, most), "%s%s", description,
              nest->disjoint.count ? ", after checking that the arrays do not overlap" : ""))
    return false;
  FOR_EACH (loop, nest->loops)
    cover_loops(context, loop);
  bool is_nest = nest->deepest_trips.count > 1;
  FastPath path = lower_nest(nest);
  if (context->automatic &&
      ((is_nest && size >= LEAST_OUTLINED_SIZE) || UNSAFE(burdens_recursion(nest)) ||
       UNSAFE(may_read_freed(nest, is_nest))))
    outline_fast_path(context, path);
  return true;
}

bool with_nest(Context *context, LoopxLoopRef loop, unsigned adjacent,
               bool (*transform)(Nest *nest)) {
  Nest *nest = lift_nest(context, loop, adjacent);
  if (!nest)
    return false;
  bool changed = has_loop(nest->root)
                     ? transform(nest)
                     : decline(context, loop, REASON_NO_MATCH, NULL, "it does nothing but count");
  release_nest(nest);
  return changed;
}
