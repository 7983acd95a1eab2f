#include "nest/plan/candidates.h"

#include "analysis/pragma.h"
#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/lift.h"

#include <math.h>

enum { LOOPS_CONSIDERED = 4, MAX_LAG = 2, MAX_INNER_VECTORS = 4, MAX_SKEWED_LANES = 16 };

static const unsigned tile_sizes[] = {1, 2, 3, 4, 6, 8};

typedef struct {
  Nest *nest;
  Node *loop;
  Profile *profile;
  NodeList around;  /* The loops that can be cut into tiles, innermost first. */
  Node *repeatable; /* A left-over loop that can end with an overlapping vector. */
  bool has_vector, has_rows;
  unsigned lanes;
  PlanList plans; /* The best of each family, cheapest first. */
} Search;

static bool fits(Nest *nest, const Node *loop, unsigned tile) {
  if (loop->most_trips)
    return tile <= loop->most_trips;
  return tile <= expected_trips(nest, loop);
}

static void keep_if_better(const Search *search, Plan plan, Plan *best) {
  plan.cycles = plan_cycles(search->profile, &plan);
  if (plan.cycles < best->cycles)
    *best = plan;
}

static void try_rows(const Search *search, Plan plan, Plan *best) {
  Nest *nest = search->nest;
  unsigned depth = plan.vector == plan.inner || plan.pack || plan.masked || plan.lag
                       ? 0
                       : depth_to_transpose(search->profile, &plan);
  for (unsigned i = plan.jam != NULL; i < (plan.jam ? COUNT_OF(tile_sizes) : 1); i++) {
    plan.rows = plan.jam ? tile_sizes[i] : 0;
    if (plan.jam && (!fits(nest, plan.jam, plan.rows) || (plan.jam->most_trips && plan.rows > 4)))
      break;
    plan.depth = 0;
    if (plan.vector || plan.jam || plan.inner != plan.innermost)
      keep_if_better(search, plan, best);
    plan.depth = depth;
    if (depth && fits(nest, plan.inner, depth))
      keep_if_better(search, plan, best);
  }
}

static void add_family(Search *search, Plan plan) {
  Nest *nest = search->nest;
  Plan best = {.cycles = INFINITY};
  plan.lanes = plan.vector ? search->lanes : 0;
  if (!plan.vector)
    try_rows(search, plan, &best);
  for (unsigned i = 0; plan.vector && i < COUNT_OF(tile_sizes) &&
                       fits(nest, plan.vector, plan.lanes * tile_sizes[i]);
       i++) {
    plan.vectors = tile_sizes[i];
    /* Each size of left-over tile is more code, so they shrink quickly. */
    bool shrinks =
        !plan.vector->resumes || 3 * plan.lanes * plan.vectors <= plan.vector->most_trips + 1;
    /* Along the inner loop more vectors only save loop overhead, and each skewed lane lengthens
       the scalar ends. */
    if ((plan.vector == plan.inner && plan.vectors > MAX_INNER_VECTORS) ||
        (plan.lag && i > 0 && plan.lanes * plan.vectors > MAX_SKEWED_LANES))
      break;
    if (i == 0 || (shrinks &&
                   !(plan.innermost->predicate && !plan.innermost->predicate->invariant &&
                     plan.vector != plan.innermost) &&
                   may_change(nest, plan.vector, CHANGE_INTERLEAVE)))
      try_rows(search, plan, &best);
  }
  if (plan.vector && plan.vector == search->repeatable && !plan.lag && !plan.pack &&
      plan.inner == plan.innermost && (!plan.jam || is_under(plan.jam, plan.vector))) {
    plan.vectors = 1;
    plan.overlaps = true;
    try_rows(search, plan, &best);
    plan.overlaps = false;
  }
  if (plan.vector && !plan.lag && plan.vector->most_trips > 1 && nest->target.masked_bytes) {
    plan.vectors = 1;
    plan.masked = true;
    try_rows(search, plan, &best);
  }
  unsigned at = search->plans.count;
  while (at > 0 && search->plans.items[at - 1].cycles > best.cycles)
    at--;
  if (best.inner)
    LIST_INSERT(nest->arena, search->plans, at, best);
}

static void add_families(Search *search, Node *inner, Node *vector, const bool *carries) {
  Nest *nest = search->nest;
  Plan plan = {.innermost = search->loop, .inner = inner, .vector = vector};
  if (vector && vector != inner && carries[index_in(search->around, vector)]) {
    plan.lag = MAX_LAG + 1;
    add_family(search, plan);
    return;
  }
  add_family(search, plan);
  FOR_EACH (jam, search->around) {
    if (search->has_rows || jam == inner ||
        (jam->most_trips && (vector || search->has_vector || jam->most_trips < LEAST_TRIPS - 1)) ||
        jam == vector || !may_change(nest, jam, CHANGE_JAM))
      continue;
    plan.jam = jam;
    plan.pack = false;
    bool may_skew = carries[jam_index] && !vector && !search->has_vector && inner == search->loop &&
                    jam == inner->parent;
    for (plan.lag = 0; plan.lag <= (may_skew ? MAX_LAG : 0); plan.lag++)
      add_family(search, plan);
    plan.lag = 0;
    plan.pack = true;
    if (vector && vector != inner && (is_under(vector, jam) || jam->extent))
      add_family(search, plan);
  }
}

static bool carries_dependence(Nest *nest, const Node *loop, ReferenceList references) {
  Pairs later = pairs_apart(nest, loop, 1);
  return any_conflict(nest, references, references, &later);
}

/* A loop over time steps, whose sweeps feed one another, looks free when one is seen alone. */
static bool only_repeats(Nest *nest, Node *outer, const Node *innermost, ReferenceList references) {
  FOR_EACH (reference, references)
    if (access_uses(reference.access, outer->iterator))
      return false;
  NodeList nodes = nodes_under(nest, outer);
  FOR_EACH (node, nodes)
    if (is_loop(node) && !is_under(innermost, node) && !is_under(node, innermost))
      return true;
  return false;
}

/* What was split off as ragged would only be split off again. */
static bool has_ragged_end(const Node *outer, const Node *innermost) {
  for (const Node *loop = innermost; loop != outer && outer->iterator > MAX_NEST_DEPTH;
       loop = loop->parent)
    FOR_EACH (constraint, loop->constraints)
      if (loop->most_trips && poly_uses(constraint, outer->iterator))
        return true;
  return false;
}

/* Whether a later iteration of the outer loop depends on an earlier one, further on inside it. */
static bool crosses_inner_loop(Nest *nest, const Node *outer, const Node *innermost,
                               ReferenceList references) {
  Pairs crossing = pairs_apart(nest, outer, 1);
  for (const Node *loop = innermost; loop != outer; loop = loop->parent) {
    crossing.relations[1] =
        POLY(complement, nest, iterator_gap(nest, loop->iterator, loop->iterator, 0));
    if (any_conflict(nest, references, references, &crossing))
      return true;
  }
  return false;
}

PlanList find_plans(Nest *nest, Node *loop, Profile *profile) {
  Search search = {
      .nest = nest, .loop = loop, .profile = profile, .lanes = natural_lanes(nest, loop)};
  NodeList nodes = nodes_under(nest, loop);
  FOR_EACH (node, nodes) {
    search.has_vector |= node->mode == LOOP_VECTOR;
    search.has_rows |= node->mode == LOOP_UNROLLED;
  }
  ReferenceList references = references_under(nest, loop);
  for (Node *each = loop; is_loop(each) && !each->planned && search.around.count < LOOPS_CONSIDERED;
       each = each->parent)
    if (each->step == 1 && each->mode == LOOP_SEQUENTIAL && !has_ragged_end(each, loop) &&
        !only_repeats(nest, each, loop, references))
      LIST_PUSH(nest->arena, search.around, each);
  bool can_be_vector[LOOPS_CONSIDERED], carries[LOOPS_CONSIDERED];
  FOR_EACH (each, search.around) {
    can_be_vector[each_index] =
        search.lanes && !search.has_vector && may_change(nest, each, CHANGE_VECTORIZE);
    if (can_be_vector[each_index] && each->resumes && SAFE(each->most_trips < search.lanes) &&
        can_repeat(nest, each))
      search.repeatable = each;
    carries[each_index] = search.around.count > 1 && carries_dependence(nest, each, references);
  }
  FOR_EACH (inner, search.around) {
    /* A left-over loop may resume another, and then has to stay whole and beside it. */
    if (inner != loop &&
        (has_loop(loop) || UNSAFE(inner->most_trips) ||
         !may_change(nest, inner, CHANGE_DISTRIBUTE) ||
         (carries[inner_index] && crosses_inner_loop(nest, inner, loop, references))))
      continue;
    add_families(&search, inner, NULL, carries);
    FOR_EACH (vector, search.around)
      if (can_be_vector[vector_index] &&
          (!carries[vector_index] ||
           (inner == loop && (vector == loop || (vector == loop->parent && !has_loop(loop))))))
        add_families(&search, inner, vector, carries);
  }
  return search.plans;
}
