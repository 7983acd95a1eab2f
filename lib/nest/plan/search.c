/* Plans a nest: takes its innermost loops in turn, and decides whether the whole pays. */
#include "analysis/cold.h"
#include "analysis/counted.h"
#include "nest/assume.h"
#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/lower.h"
#include "nest/plan/candidates.h"
#include "nest/plan/prepare.h"
#include "nest/plan/reroll.h"
#include "nest/plan/sweeps.h"
#include "nest/range.h"
#include "nest/share.h"
#include "support/decision.h"

#include <llvm-c/DebugInfo.h>
#include <math.h>

enum { MAX_PLANS = 40, MAX_TRIALS = 12, LEAST_MAP_TRIPS = 100, MAX_MAP_OPERATIONS = 6 };

/* The core overlaps shorter chains of dependent operations by itself. */
enum { LEAST_CHAIN_TRIPS = 80 };

enum { MOST_SHORT_TRIPS = 31 };

/* The model is rough, so a small predicted gain is not trusted. */
#define LEAST_GAIN 1.25
#define LEAST_GAIN_OVER_VECTORS 1.6
#define LEAST_SHARE 0.006

static const char *name_of(Nest *nest, const Node *loop) {
  unsigned line = loop->location ? LLVMDILocationGetLine(loop->location) : 0;
  return line             ? arena_format(nest->arena, "the loop at line %u", line)
         : has_loop(loop) ? "an outer loop"
                          : "the inner loop";
}

static const char *describe(Nest *nest, const Plan *plan) {
  Arena *arena = nest->arena;
  const char *text = "";
  if (plan->inner != plan->innermost)
    text = arena_format(arena, "%s, moved %s innermost", text, name_of(nest, plan->inner));
  if (plan->vector)
    text = arena_format(arena, "%s, %svectorised %s (%u x %u lanes)", text,
                        plan->lag ? "skewed and " : "",
                        is_loop(plan->innermost->parent) ? name_of(nest, plan->vector) : "the loop",
                        plan->vectors, plan->lanes);
  if (plan->jam)
    text = arena_format(arena, "%s, %sjammed %u iterations of %s", text,
                        plan->lag ? "skewed and " : "", plan->rows, name_of(nest, plan->jam));
  if (plan->depth)
    text = arena_format(arena, "%s, transposed a strided access in registers", text);
  if (plan->pack)
    text = arena_format(arena, "%s, tiled for the cache with a packed operand", text);
  return text + 2;
}

/* Tries the plan on a copy of the tree, which stays if the plan is legal and turns out as fast as
   was thought. */
static bool try_plan(Nest *nest, Plan *chosen, double cycles_to_beat) {
  Plan plan = *chosen;
  Node *original = nest->root;
  NodeList before = nodes_under(nest, original);
  nest->root = copy_tree(nest, original);
  NodeList after = nodes_under(nest, nest->root);
  Node **loops[] = {&plan.innermost, &plan.inner, &plan.vector, &plan.jam};
  for (unsigned i = 0; i < COUNT_OF(loops); i++)
    *loops[i] = *loops[i] ? after.items[index_in(before, *loops[i])] : NULL;
  if (apply_plan(nest, &plan)) {
    Node *inner = NULL;
    after = nodes_under(nest, nest->root);
    FOR_EACH (node, after)
      for (inner = node->tracked ? node : inner; inner && !inner->planned;)
        inner = inner->parent;
    if (tree_cycles(nest, inner) < cycles_to_beat)
      return true;
  }
  chosen->obstacle = plan.obstacle;
  nest->root = original;
  nest->algebra.failed = false;
  return false;
}

/* Shorter runs go to the original loops. */
static PolyList least_trips(Nest *nest, const Plan *plan, double saved) {
  PolyList conditions = {0};
  const Node *loop = plan->vector ? plan->vector : plan->jam ? plan->jam : plan->inner;
  double least = MAX(MAX(LEAST_TRIPS, plan->lanes * (plan->lag ? plan->vectors : 1)), plan->rows);
  /* A smaller gain, or a reordering with its buffers, takes longer to repay the set-up. */
  if (is_loop(plan->innermost->parent) &&
      (saved < 3 * plan->cycles || (plan->inner != plan->innermost && !plan->pack)))
    least *= 2;
  FOR_EACH (pair, nest->disjoint)
    if (pair.a->kind == ARRAY_ROWS && pair.b->kind == ARRAY_ROWS && plan->inner == plan->vector)
      least = MAX(least, 3 * LEAST_TRIPS);
  if (!is_loop(plan->innermost->parent) && nest->disjoint.count > 1)
    least =
        MAX(least, MIN(ceil(guard_cycles(nest) * expected_trips(nest, loop) / saved), 8 * least));
  const Node *loops[] = {
      loop, plan->lag || plan->depth || (!plan->vector && plan->jam) ? plan->inner : NULL};
  for (unsigned i = 0; i < COUNT_OF(loops) && loops[i] && loops[i]->step == 1; i++) {
    Poly trips = most_trips(nest, loops[i]);
    if (!poly_is_constant(trips) && !nest->algebra.failed)
      LIST_PUSH(
          nest->arena, conditions,
          POLY(plus, nest, trips,
               -(int64_t)(i ? MAX(plan->lag || !plan->vector ? LEAST_CHAIN_TRIPS : LEAST_TRIPS,
                                  4 * MAX(plan->rows, plan->lanes * plan->vectors) * plan->lag)
                            : least)));
    nest->algebra.failed = false;
  }
  return conditions;
}

typedef struct {
  Nest *nest;
  const char *description;
  bool is_committed; /* To rebuilding the nest. */
  bool leaves_to_inner_nests;
  unsigned plans;
  bool found_gain; /* Some plan would have paid, had it been legal. */

} Planner;

static bool meets_known_obstacle(const Plan *plan, const Plan *tried, unsigned count) {
  for (const Plan *other = tried; other < tried + count; other++)
    if (other->obstacle == OBSTACLE_INNER ? other->inner == plan->inner
        : other->obstacle == OBSTACLE_VECTOR
            ? other->inner == plan->inner && other->vector == plan->vector &&
                  other->lag == plan->lag
            : other->obstacle == OBSTACLE_JAM && other->inner == plan->inner &&
                  other->jam == plan->jam && other->lag == plan->lag)
      return true;
  return false;
}

static bool is_left_to_llvm(Nest *nest, Node *loop) {
  double with_llvm = tree_cycles(nest, loop);
  bool finished = loop->finished;
  loop->finished = true;
  double scalar = tree_cycles(nest, loop);
  loop->finished = finished;
  return with_llvm < scalar;
}

/* Whether the outermost loop only holds several nests, which the plan leaves where they are. Each
   then does better with a guard of its own, since their sizes may differ widely. */
static bool only_holds_nests(const Nest *nest, const Plan *plan) {
  const Node *outermost = outermost_loop(nest);
  unsigned nests = 0;
  FOR_EACH (child, outermost->body)
    nests += has_loop(child);
  return nests > 1 && plan->inner != outermost && plan->vector != outermost &&
         plan->jam != outermost;
}

static void plan_loop(Planner *planner, Node *loop, double cycles) {
  Nest *nest = planner->nest;
  Profile *profile = profile_loop(nest, loop);
  PlanList plans = find_plans(nest, loop, profile);
  /* Where cost is ignored, only a plan that changes nothing is passed over. */
  double limit = nest->context->weigh_cost
                     ? cycles / (planner->description || planner->is_committed ? 1.1
                                 : is_left_to_llvm(nest, loop) ? LEAST_GAIN_OVER_VECTORS
                                                               : LEAST_GAIN)
                     : INFINITY;
  for (unsigned i = 0, trials = 0;
       i < plans.count && trials < MAX_TRIALS && plans.items[i].cycles < limit; i++) {
    Plan *plan = &plans.items[i];
    if (meets_known_obstacle(plan, plans.items, i))
      continue;
    trials++;
    planner->found_gain = true;
    bool is_first = !planner->description;
    PolyList conditions = is_first && nest->context->weigh_cost
                              ? least_trips(nest, plan, cycles - plan->cycles)
                              : (PolyList){0};
    bool holds_nests = is_first && !planner->is_committed && nest->context->weigh_cost &&
                       only_holds_nests(nest, plan);
    if (!try_plan(nest, plan, limit))
      continue;
    if (holds_nests) {
      planner->plans = MAX_PLANS;
      planner->leaves_to_inner_nests = true;
      return;
    }
    if (is_first) {
      planner->description = describe(nest, plan);
      FOR_EACH (condition, conditions)
        LIST_PUSH(nest->arena, nest->worthwhile, condition);
    }
    return;
  }
  loop->planned = true;
}

/* The costliest innermost loop that is still to be planned, if it matters at all. */
static Node *find_costliest(Planner *planner, double *most) {
  Nest *nest = planner->nest;
  NodeList nodes = nodes_under(nest, nest->root);
  Node *costliest = NULL;
  double total = 0;
  *most = 0;
  FOR_EACH (node, nodes) {
    if (!is_loop(node) || node->mode != LOOP_SEQUENTIAL || has_sequential_loop(node))
      continue;
    double cycles = tree_cycles(nest, node);
    total += cycles;
    if (!node->planned && node->step == 1 && cycles > *most) {
      *most = cycles;
      costliest = node;
    }
  }
  return *most > LEAST_SHARE * total /
                     (planner->is_committed && costliest && costliest->finished ? 10 : 1)
             ? costliest
             : NULL;
}

static void plan_loops(Planner *planner) {
  double cycles;
  for (Node *loop; planner->plans < MAX_PLANS && (loop = find_costliest(planner, &cycles));
       planner->plans++)
    plan_loop(planner, loop, cycles);
}

/* LLVM cannot be relied on to vectorise a loop that has been rebuilt, so those that were left to it
   are planned again, against their scalar cost. */
static void take_over_from_llvm(Nest *nest) {
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (loop, nodes) {
    if (!is_loop(loop) || has_loop(loop) || loop->finished || loop->mode != LOOP_SEQUENTIAL)
      continue;
    loop->finished = is_left_to_llvm(nest, loop);
    loop->planned &= !loop->finished;
  }
}

/* A loop that maps arrays to others, element by element, for a count known only at run time. LLVM
   vectorises it too, but ends with scalar iterations, which cost as much as a short loop's body.
   Inside another loop LLVM makes its checks only once, and stays ahead. */
static bool is_simple_map(Nest *nest) {
  Node *loop = outermost_loop(nest);
  if (nest->root->body.count != 1 || LoopxGetParentLoop(nest->loops.items[0]) || has_loop(loop) ||
      loop->extent || !natural_lanes(nest, loop) || expected_trips(nest, loop) < LEAST_MAP_TRIPS)
    return false;
  bool loads = false;
  FOR_EACH (statement, loop->body) {
    ExprSet set = {0};
    collect_node_exprs(nest, statement, &set);
    collect_exprs(nest, statement->target, &set);
    FOR_EACH (expr, set.exprs) {
      int64_t stride;
      if (statement->predicate || statement->constraints.count || expr->kind == EXPR_POLY ||
          (expr->may_trap && expr->kind != EXPR_ACCESS && !expr->detail &&
           (expr->opcode == LLVMCall || division_may_trap(expr))) ||
          (expr->kind == EXPR_ACCESS && (!access_stride(nest, expr, loop->iterator, &stride) ||
                                         stride != size_of(nest, statement->target->type) ||
                                         expr->type != statement->target->type)))
        return false;
      if (expr_index >= MAX_MAP_OPERATIONS)
        return false;
      loads |= expr->kind == EXPR_ACCESS && expr != statement->target;
    }
  }
  return loads && loop->body.count == 1 && can_repeat(nest, loop);
}

static bool explain_refusal(const Planner *planner) {
  Nest *nest = planner->nest;
  LoopxLoopRef loop = nest->loops.items[0];
  if (nest->queries > MAX_QUERIES)
    return decline(nest->context, loop, REASON_LIMIT, NULL,
                   "the nest is past the limit of %d dependence tests", MAX_QUERIES);
  if (planner->description || !planner->found_gain)
    return decline(nest->context, loop, REASON_NO_GAIN, NULL,
                   "no other arrangement would beat LLVM's own code");
  FOR_EACH (array, nest->arrays)
    if (array->may_overlap && array->kind != ARRAY_ERRNO)
      return decline(nest->context, loop, REASON_ILLEGAL, "declare the pointers restrict",
                     "an access whose place depends on the data may overlap another array");
  return decline(nest->context, loop, REASON_ILLEGAL, NULL,
                 "iterations depend on earlier ones in a way that forbids a faster order");
}

/* More code has to promise more, and far more if its function spends its time elsewhere. The
   rewrites that prepare a single loop have weighed themselves already. */
static double gain_for_size(Nest *nest, bool is_prepared) {
  double gain = LEAST_GAIN + MIN(lowered_size(nest) / 600.0, 1.25);
  return nest->deepest_trips.count < 2
             ? (is_prepared && !nest->reloads ? LEAST_GAIN : MAX(gain, 1.5))
         : is_minor(nest->context, nest->loops.items[0]) ? 3 * gain
                                                         : gain;
}

/* Returns a description of the new tree, or null if it does not pay. */
static const char *plan_tree(Planner *planner) {
  Nest *nest = planner->nest;
  double original = original_cycles(nest);
  bool rerolled = reroll_loops(nest);
  bool swept = !nest->algebra.failed && tile_time_steps(nest);
  const char *prepared = prepare_nest(nest);
  if (nest->algebra.failed)
    return NULL;
  original += nest->unseen_cycles;
  if (swept)
    prepared = arena_format(nest->arena, "tiled across time steps%s%s", prepared ? ", " : "",
                            prepared ? prepared : "");
  bool is_map = is_simple_map(nest);
  planner->is_committed = swept;
  if (!is_map && !swept)
    plan_loops(planner);
  if (planner->leaves_to_inner_nests)
    return NULL;
  if (planner->description || prepared || is_map || rerolled) {
    take_over_from_llvm(nest);
    planner->is_committed = true;
    plan_loops(planner);
  }
  const char *description =
      planner->description && prepared
          ? arena_format(nest->arena, "%s, %s", prepared, planner->description)
      : prepared ? prepared
                 : planner->description;
  if (description && (!nest->context->weigh_cost || swept || is_map ||
                      (tree_cycles(nest, nest->root) + guard_cycles(nest)) *
                              gain_for_size(nest, prepared != NULL) <
                          original * 1.05))
    return description;
  return NULL;
}

/* LLVM vectorises an inner integer sum well only if it is long. Has the guard require a short one.
 */
static bool assume_short_sum(Nest *nest) {
  Node *inner = deepest_loop(nest, nest->root);
  if (!is_loop(inner->parent) || !has_recurrence(profile_loop(nest, inner)) ||
      !is_left_to_llvm(nest, inner))
    return false;
  Poly trips = most_trips(nest, inner), outer_trips = most_trips(nest, inner->parent);
  Monomial count = poly_leading(trips).monomial;
  if (monomial_degree(count) != 1 || nest->is_margin[count] ||
      poly_uses_symbol(outer_trips, (Symbol)count))
    return false;
  nest->is_margin[count] = true;
  LIST_PUSH(nest->arena, nest->worthwhile,
            POLY(plus, nest, POLY(scale, nest, trips, -1), MOST_SHORT_TRIPS));
  return true;
}

static bool plan_nest(Nest *nest) {
  guess_sizes(nest);
  share_exprs(nest);
  Node *lifted = copy_tree(nest, nest->root);
  PolyList worthwhile = LIST_COPY(nest->arena, nest->worthwhile);
  Planner planner = {.nest = nest};
  const char *description = plan_tree(&planner);
  if (planner.leaves_to_inner_nests) {
    decision_covers(nest->context, nest->loops.items[0]);
    return false;
  }
  if (!description) {
    nest->root = lifted;
    nest->worthwhile = worthwhile;
    nest->unseen_cycles = 0;
    description = assume_short_sum(nest) ? plan_tree(&(Planner){.nest = nest}) : NULL;
  }
  return description ? commit_nest(nest, description) : explain_refusal(&planner);
}

bool optimize_nest(Context *context, LoopxLoopRef loop, unsigned adjacent) {
  enum { LARGE_BODY = 128, FEW_TRIPS = 16 };
  bool is_single = context->weigh_cost && is_innermost(context, loop);
  if (is_single && adjacent == 1 && is_minor(context, loop))
    return decline(context, loop, REASON_NO_MATCH, NULL, "little of its function's time is in it");
  /* Such loops are unrolled by hand already. */
  if (is_single && loop_size(context, loop) > LARGE_BODY &&
      LoopxGetMaxBackedgeCount(context->function, loop) < FEW_TRIPS)
    return decline(context, loop, REASON_NO_GAIN, NULL, "it has a large body and few trips");
  return with_nest(context, loop, adjacent, plan_nest);
}
