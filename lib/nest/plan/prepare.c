#include "nest/plan/prepare.h"

#include "analysis/pragma.h"
#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/plan/cost.h"
#include "nest/range.h"
#include "nest/reduce.h"
#include "nest/simplify.h"
#include "nest/stage.h"

#include <stdlib.h>

enum { MAX_BORDER_SPLITS = 6, BORDER_TRIPS = 2, LEAST_ROW_BYTES = 64 };

#define LEAST_FUSION_GAIN 1.15

static bool is_leaf_loop(const Node *node) {
  return is_loop(node) && node->mode == LOOP_SEQUENTIAL && !has_loop(node);
}

static Node *next_loop(const Node *loop) {
  for (unsigned i = child_index_of(loop) + 1; i < loop->parent->body.count; i++)
    if (is_loop(loop->parent->body.items[i]))
      return loop->parent->body.items[i];
  return NULL;
}

static bool fuse_if_faster(Nest *nest, unsigned index) {
  Node *original = nest->root;
  double before = tree_cycles(nest, original);
  nest->root = copy_tree(nest, original);
  if (fuse_with_next(nest, nodes_under(nest, nest->root).items[index]) &&
      (!nest->context->weigh_cost || tree_cycles(nest, nest->root) * LEAST_FUSION_GAIN < before))
    return true;
  nest->root = original;
  return false;
}

/* Such a loop gains more from a plan of its own, which its neighbour might stand in the way of. */
static bool walks_columns(Nest *nest, Node *loop) {
  ReferenceList references = references_under(nest, loop);
  int64_t stride;
  FOR_EACH (reference, references)
    if (reference.access->kind == EXPR_ACCESS &&
        (!access_stride(nest, reference.access, loop->iterator, &stride) ||
         stride > LEAST_ROW_BYTES))
      return true;
  return false;
}

static bool fuse_neighbours(Nest *nest) {
  bool fused = false;
  NodeList nodes = nodes_under(nest, nest->root);
  for (unsigned i = 0; i < nodes.count; i++) {
    Node *loop = nodes.items[i],
         *next = is_leaf_loop(loop) && !loop->most_trips ? next_loop(loop) : NULL;
    if (next && is_leaf_loop(next) && !walks_columns(nest, loop) && !next->most_trips &&
        may_change(nest, loop, CHANGE_DISTRIBUTE) && may_change(nest, next, CHANGE_DISTRIBUTE) &&
        fuse_if_faster(nest, i)) {
      fused = true;
      nodes = nodes_under(nest, nest->root);
      i--;
    }
  }
  return fused;
}

static unsigned count_moving_loops(Nest *nest, Node *statement) {
  unsigned count = 0;
  ReferenceList references = references_under(nest, statement);
  FOR_EACH (reference, references)
    for (const Node *loop = statement->parent; is_loop(loop); loop = loop->parent)
      count += !is_temporary(reference.access) && access_uses(reference.access, loop->iterator);
  return count;
}

/* Of the statements under a condition on the counters, the interior's is the one that moves most.
 */
static Node *find_interior(Nest *nest, const Node *loop) {
  Node *interior = NULL;
  unsigned most = 0;
  FOR_EACH (statement, loop->body) {
    unsigned moving = statement->constraints.count ? count_moving_loops(nest, statement) : 0;
    if (moving > most) {
      most = moving;
      interior = statement;
    }
  }
  return interior;
}

/* Splits the outermost loop that the constraint is about, where it holds for all that is inside. */
static bool split_for(Nest *nest, Node *inner, Poly constraint) {
  Node *outermost = NULL;
  for (Node *loop = inner; is_loop(loop); loop = loop->parent)
    outermost = poly_uses(constraint, loop->iterator) ? loop : outermost;
  for (Node *loop = inner; outermost && loop != outermost; loop = loop->parent) {
    int64_t factor = poly_factor(constraint, loop->iterator);
    Poly bound = {0};
    if (factor && !single_bound(nest, loop, factor > 0 ? LEAST : GREATEST, &bound))
      return false;
    constraint = POLY(substitute, nest, constraint, loop->iterator, bound);
  }
  int64_t factor = outermost ? poly_factor(constraint, outermost->iterator) : 0;
  if ((factor != 1 && factor != -1) || !can_split_range(outermost) ||
      !is_possible(nest, outermost, POLY(plus, nest, constraint, -BORDER_TRIPS)))
    return false;
  Node *border = split_range(nest, outermost, constraint);
  if (outermost != inner) {
    border->trips = BORDER_TRIPS;
    NodeList nodes = nodes_under(nest, border);
    FOR_EACH (node, nodes)
      node->planned = node->finished = true;
  }
  simplify_constraints(nest, border);
  simplify_constraints(nest, outermost);
  return true;
}

/* A row of a window that is skipped at the top and bottom: a condition on a loop that relates two
   of the loops outside it. */
static bool split_for_window(Nest *nest, Node *loop) {
  FOR_EACH (constraint, loop->constraints) {
    unsigned related = 0;
    for (const Node *outer = loop->parent; outer && is_loop(outer); outer = outer->parent)
      related += poly_uses(constraint, outer->iterator);
    if (is_leaf_loop(loop) && !loop->planned && related > 1 &&
        !poly_uses(constraint, loop->iterator))
      return split_for(nest, loop->parent, constraint);
  }
  return false;
}

static bool split_borders(Nest *nest) {
  unsigned splits = 0;
  NodeList nodes = nodes_under(nest, nest->root);
  for (unsigned i = 0; i < nodes.count && splits < MAX_BORDER_SPLITS; i++) {
    Node *loop = nodes.items[i];
    Node *interior = is_leaf_loop(loop) && !loop->planned ? find_interior(nest, loop) : NULL;
    if (interior ? split_for(nest, loop, interior->constraints.items[0])
                 : split_for_window(nest, loop)) {
      splits++;
      nodes = nodes_under(nest, nest->root);
      i = 0;
    }
  }
  /* The second round merges the scalars that the first has freed. */
  for (unsigned round = 0; splits && round < 2; round++)
    simplify_temporaries(nest);
  return splits > 0;
}

/* A store that runs towards a load meets it halfway, and on either side of that they are apart. */
static bool split_at_mirror(Nest *nest, Node *loop) {
  if (loop->most_trips || !can_split_range(loop))
    return false;
  ReferenceList references = references_under(nest, loop);
  Pairs later = pairs_apart(nest, loop, 1);
  FOR_EACH (store, references) {
    const Array *array = store.access->array;
    FOR_EACH (load, references) {
      if (!store.writes || load.access->array != array || array->unshaped || !array->rank)
        continue;
      Poly stored = store.access->subscripts[array->rank - 1];
      Poly gap = POLY(subtract, nest, stored, load.access->subscripts[array->rank - 1]);
      int64_t factor = poly_factor(stored, loop->iterator);
      gap = POLY(scale, nest, gap, -factor);
      /* The far side is not split again, though a wide load or a rough test may still conflict. */
      if (llabs(factor) != 1 || poly_factor(gap, loop->iterator) != -2 || !poly_is_affine(gap) ||
          is_implied(nest, loop, POLY(complement, nest, gap)) ||
          !references_conflict(nest, store, load, &later))
        continue;
      split_range(nest, loop, gap);
      return true;
    }
  }
  return false;
}

/* Takes out what ties the iterations of a loop together without need. */
static void loosen_loops(Nest *nest) {
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (loop, nodes) {
    if (!is_leaf_loop(loop))
      continue;
    sink_stores(nest, loop);
    reload_previous(nest, loop);
    detach_reduction(nest, loop);
  }
}

/* The edit may replace the tree. */
static bool edit_leaves(Nest *nest, bool (*edit)(Nest *nest, Node *loop)) {
  bool edited = false;
  NodeList nodes = nodes_under(nest, nest->root);
  for (unsigned i = 0; i < nodes.count; i++)
    if (is_leaf_loop(nodes.items[i]) && !nodes.items[i]->planned && edit(nest, nodes.items[i])) {
      edited = true;
      nodes = nodes_under(nest, nest->root);
    }
  return edited;
}

static const char *joined(Nest *nest, const char *first, const char *second) {
  return first && second ? arena_format(nest->arena, "%s, %s", first, second)
         : first         ? first
                         : second;
}

static const char *vectorize_reductions(Nest *nest) {
  const char *description = NULL;
  for (unsigned i = 0; i < nest->root->body.count; i++) {
    Node *loop = nest->root->body.items[i];
    if (is_leaf_loop(loop) && !loop->planned && !loop->most_trips)
      description = joined(nest, description, vectorize_carried(nest, loop, 0));
  }
  return description;
}

static const struct {
  bool (*edit)(Nest *nest, Node *loop);
  const char *description;
} leaf_edits[] = {
    {peel_wrap_around, "peeled the iterations that wrap around"},
    {replace_real_counters, "computed a floating-point counter from an integer"},
    {select_terms, "took a test off the chain of a sum"},
    {merge_stores, "merged the stores of a branch"},
    {split_at_mirror, "split the loop where a store and a load cross"},
    {reorder_reduction, "interchanged the loops of a reduction"},
};

const char *prepare_nest(Nest *nest) {
  loosen_loops(nest);
  const char *description = split_borders(nest) ? "split off the borders" : NULL;
  for (unsigned i = 0; i < COUNT_OF(leaf_edits); i++)
    if (edit_leaves(nest, leaf_edits[i].edit))
      description = joined(nest, description, leaf_edits[i].description);
  description = joined(nest, description, fuse_neighbours(nest) ? "fused loops" : NULL);
  description = joined(nest, description, vectorize_reductions(nest));
  return description || !nest->reloads ? description
                                       : "hoisted loads that a store might have changed";
}
