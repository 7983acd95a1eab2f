/* The cycles of a whole tree, counting on LLVM to vectorise what it can. */
#include "nest/dependence.h"
#include "nest/plan/profile.h"

static bool is_in_source_loop(const Node *loop, Reference reference) {
  return !loop->source || !reference.access->value ||
         defined_in_loop(loop->source, reference.access->value);
}

/* It tells two places in one array apart only if they move together. */
static bool hinders_llvm(Nest *nest, const Node *loop, Reference late, Reference early,
                         const Pairs *near) {
  if (late.access->array == early.access->array && (late.writes || early.writes) &&
      late.access->array->kind == ARRAY_FLAT && is_in_source_loop(loop, late) &&
      is_in_source_loop(loop, early) &&
      poly_uses(
          POLY(subtract, nest, access_offset(nest, late.access), access_offset(nest, early.access)),
          loop->iterator))
    return true;
  return references_conflict(nest, late, early, near);
}

/* LLVM vectorises an innermost loop whose only recurrences may be reordered. */
static bool llvm_vectorizes(Nest *nest, const Profile *profile) {
  Node *loop = profile->loop;
  FOR_EACH (chain, profile->chains)
    if (chain.carried_by & loop_set(profile, loop) && !chain.reorderable && chain.distance < 4)
      return false;
  FOR_EACH (operation, profile->operations)
    if (operation.expr->array && operation.expr->kind != EXPR_ACCESS)
      return false;
  ReferenceList references = references_under(nest, loop);
  Pairs later = pairs_apart(nest, loop, 1);
  later.relations[1] =
      POLY(complement, nest, iterator_gap(nest, loop->iterator, loop->iterator, -4));
  FOR_EACH (late, references)
    for (unsigned i = 0; i < late_index && !is_temporary(late.access); i++)
      if (hinders_llvm(nest, loop, late, references.items[i], &later))
        return false;
  return true;
}

static double innermost_cycles(Nest *nest, Node *loop, bool may_vectorize) {
  Profile *profile = profile_loop(nest, loop);
  Plan plan = {.inner = loop};
  double cycles = estimate_cycles(profile, &plan, true);
  plan = (Plan){.inner = loop,
                .vector = loop,
                .lanes = natural_lanes(nest, loop),
                .vectors = profile->operations.count < 16 ? 4 : 2};
  if (!may_vectorize || has_loop(loop) || loop->finished || loop->most_trips || !plan.lanes)
    return cycles;
  double vectorized = estimate_cycles(profile, &plan, true);
  /* Each run also has its checks, a last few scalar iterations, and any sum across the lanes. */
  double trips = MAX(profile->trips[profile->depth - 1], 1),
         scalar = loop->extent ? loop->extent % plan.lanes : plan.lanes / 2.0;
  vectorized +=
      profile->runs / trips * (profile->chains.count ? 16 : 4) + cycles * MIN(scalar / trips, 1);
  return vectorized < cycles && llvm_vectorizes(nest, profile) ? vectorized : cycles;
}

static double cycles_under(Nest *nest, Node *node, bool may_vectorize) {
  if (is_loop(node) && node->mode == LOOP_SEQUENTIAL && !has_sequential_loop(node))
    return innermost_cycles(nest, node, may_vectorize);
  ExprSet set = {0};
  collect_node_exprs(nest, node, &set);
  double cycles = 0;
  FOR_EACH (expr, set.exprs)
    cycles += timing_of(nest, expr).throughput /
              (node->parent->mode == LOOP_VECTOR && !stays_scalar(expr) ? node->parent->lanes : 1);
  cycles *= cycles ? expected_runs(nest, node) : 0;
  FOR_EACH (child, node->body)
    cycles += cycles_under(nest, child, may_vectorize);
  return cycles;
}

double tree_cycles(Nest *nest, Node *node) { return cycles_under(nest, node, true); }

double original_cycles(Nest *nest) {
  return cycles_under(nest, nest->root, !nest->reloads_innermost);
}
