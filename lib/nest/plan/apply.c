/* Carries out a plan as a series of edits.  */
#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/plan.h"
#include "nest/range.h"
#include "nest/sink.h"
#include "nest/stage.h"

enum { BLOCK_OF_SCALARS = 512, BLOCK_OF_ROWS = 96 };

static Node *find_tracked(Node *node) {
  FOR_EACH (child, node->body) {
    Node *found = find_tracked(child);
    if (found)
      return found;
  }
  return node->tracked ? node : NULL;
}

Node *tracked_loop(Nest *nest, Iterator iterator) {
  Node *node = find_tracked(nest->root);
  while (node && node->iterator != iterator)
    node = node->parent;
  return node;
}

/* The sequential loop that is closest round the tracked statement. */
static Node *find_innermost(Nest *nest) {
  Node *node = find_tracked(nest->root);
  while (node && !(is_loop(node) && node->mode == LOOP_SEQUENTIAL))
    node = node->parent;
  return node;
}

/* The statement with the most to do. */
void track_busiest(Nest *nest, Node *loop) {
  NodeList nodes = nodes_under(nest, nest->root);
  Node *busiest = NULL;
  unsigned most = 0;
  FOR_EACH (node, nodes) {
    node->tracked = false;
    ExprSet set = {0};
    if (node->target && is_under(node, loop))
      collect_node_exprs(nest, node, &set);
    if (node->target && is_under(node, loop) && set.exprs.count >= most) {
      most = set.exprs.count;
      busiest = node;
    }
  }
  if (busiest)
    busiest->tracked = true;
}

static bool has_scalars_to_expand(Nest *nest, Node *loop) {
  ReferenceList references = references_under(nest, loop);
  FOR_EACH (local, loop->locals)
    if (uses_array(references, local))
      return true;
  return false;
}

/* Scalars can be expanded only over a block of bounded size. */
static Iterator sink_sequentially(Nest *nest, Node *loop, Iterator stop) {
  if (loop->step == 1 && has_scalars_to_expand(nest, loop) &&
      !(loop->extent && loop->extent <= BLOCK_OF_SCALARS))
    loop = strip_mine(nest, loop, BLOCK_OF_SCALARS, false);
  Iterator iterator = loop->iterator;
  sink_loop(nest, loop, &(Sinking){.mode = LOOP_SEQUENTIAL, .stop = stop});
  return iterator;
}

bool move_inwards(Nest *nest, Node *loop, Iterator stop) {
  loop = tracked_loop(nest, sink_sequentially(nest, loop, stop));
  Node *next = find_tracked(nest->root);
  while (next && next->parent != loop)
    next = next->parent;
  return next && next->iterator == stop;
}

/* The iterators that stand for the plan's loops as the edits go on. */
typedef struct {
  Nest *nest;
  Plan *plan;
  Iterator inner, vector, jam;
} Application;

static bool inner_is_innermost(const Application *application) {
  const Node *innermost = find_innermost(application->nest);
  return innermost && innermost->iterator == application->inner;
}

static bool bring_inner_inside(Application *application) {
  application->plan->obstacle = OBSTACLE_INNER;
  Iterator moved = sink_sequentially(application->nest, application->plan->inner, 0);
  if (application->vector == application->inner)
    application->vector = moved;
  application->inner = moved;
  return inner_is_innermost(application);
}

static bool jam_rows(Application *application) {
  application->plan->obstacle = application->plan->pack ? OBSTACLE_OTHER : OBSTACLE_JAM;
  Nest *nest = application->nest;
  Node *loop = tracked_loop(nest, application->jam);
  if (!loop || loop->step != 1)
    return false;
  Node *point = strip_mine(nest, loop, application->plan->rows, true);
  Iterator iterator = point->iterator;
  sink_loop(nest, point,
            &(Sinking){.mode = LOOP_UNROLLED,
                       .skewed = application->inner,
                       .lag = application->plan->lag});
  point = tracked_loop(nest, iterator);
  return point && point->mode == LOOP_UNROLLED && inner_is_innermost(application);
}

static bool uses_inner_iterator(Nest *nest, Node *loop, Poly poly) {
  NodeList nodes = nodes_under(nest, loop);
  FOR_EACH (inner, nodes)
    if (inner != loop && is_loop(inner) && poly_uses(poly, inner->iterator))
      return true;
  return false;
}

/* Where the stores pass a load that stands still, or that comes from the other end. */
static void split_at_crossing(Nest *nest, Node *loop) {
  ReferenceList references = references_under(nest, loop);
  Pairs later = pairs_apart(nest, loop, 1);
  FOR_EACH (store, references) {
    FOR_EACH (load, references) {
      const Array *array = store.access->array;
      if (!can_split_range(loop) || !store.writes || load.access->array != array ||
          array->unshaped || array->by_bytes || !references_conflict(nest, store, load, &later))
        continue;
      for (unsigned i = 0; i < array->rank; i++) {
        Poly gap = POLY(subtract, nest, store.access->subscripts[i], load.access->subscripts[i]);
        int64_t factor = poly_factor(gap, loop->iterator);
        if (factor == 0 || factor < -2 || factor > 2 ||
            UNSAFE(uses_inner_iterator(nest, loop, gap)))
          continue;
        gap = POLY(scale, nest, gap, factor > 0 ? 1 : -1);
        Node *before = split_range(nest, loop, POLY(plus, nest, gap, -1));
        Node *crossing = split_range(nest, before, POLY(complement, nest, gap));
        crossing->trips = crossing->most_trips = 1;
        return;
      }
    }
  }
}

static bool vectorize(Application *application) {
  application->plan->obstacle = application->plan->jam ? OBSTACLE_OTHER : OBSTACLE_VECTOR;
  Nest *nest = application->nest;
  const Plan *plan = application->plan;
  Node *loop = tracked_loop(nest, application->vector);
  if (!loop || loop->step != 1)
    return false;

  NodeList nodes = nodes_under(nest, loop);
  FOR_EACH (passed, nodes)
    if (is_loop(passed) && passed != loop && passed->mode == LOOP_SEQUENTIAL)
      carry_stored_values(nest, passed, 0);
  Node *point = plan->overlaps ? overlap_last_tile(nest, loop, plan->lanes)
                               : strip_mine(nest, loop, plan->lanes * plan->vectors, !plan->masked);
  if (!point)
    return false;
  sink_loop(nest, point,
            &(Sinking){.mode = LOOP_VECTOR,
                       .lanes = plan->lanes,
                       .skewed = application->inner,
                       .lag = plan->lag});
  const Node *tracked = find_tracked(nest->root);
  return tracked && tracked->parent->mode == LOOP_VECTOR && inner_is_innermost(application);
}

static bool is_shared_by_rows(const Application *application, Reference reference) {
  const Expr *access = reference.access;
  return !reference.writes && access->kind == EXPR_ACCESS && !is_temporary(access) &&
         access_uses(access, application->inner) && access_uses(access, application->vector) &&
         !access_uses(access, application->jam);
}

/* Blocks the inner loop so that a panel of the shared operands fits the level 1 cache and the
   stack, and the rows so that the panel is used often before it is replaced. */
static bool tile_for_cache(Application *application) {
  application->plan->obstacle = OBSTACLE_OTHER;
  Nest *nest = application->nest;
  const Plan *plan = application->plan;
  Node *inner = tracked_loop(nest, application->inner);
  ReferenceList references = references_under(nest, inner);
  unsigned row_bytes = 0, tile = plan->lanes * plan->vectors, scalar_bytes = 0;
  FOR_EACH (reference, references) {
    unsigned bytes = tile * size_of(nest, reference.access->type);
    row_bytes += is_shared_by_rows(application, reference) ? bytes : 0;
    scalar_bytes += reference.writes && is_temporary(reference.access) ? bytes : 0;
  }
  unsigned rows = BLOCK_OF_ROWS;
  while (rows * scalar_bytes > MAX_STACK_BYTES / 3 && rows % (2 * plan->rows) == 0)
    rows /= 2;
  unsigned reserved = (rows + 2 * plan->rows) * scalar_bytes + 2 * plan->rows * row_bytes;
  if (!row_bytes || reserved >= MAX_STACK_BYTES)
    return false;
  unsigned depth =
      MIN(MAX_STACK_BYTES - reserved, nest->target.l1_bytes * 3 / 4) / MAX(row_bytes, 1) / 8 * 8;
  if (!is_under(tracked_loop(nest, application->vector), tracked_loop(nest, application->jam)))
    return inner->extent != 0;
  if (depth == 0 || inner->chained)
    return false;
  if (!inner->extent || inner->extent > depth)
    application->inner = strip_mine(nest, inner, depth, false)->iterator;
  Node *block = strip_mine(nest, tracked_loop(nest, application->jam), rows, false);
  application->jam = block->iterator;
  sink_loop(nest, block, &(Sinking){.mode = LOOP_SEQUENTIAL, .stop = application->inner});
  inner = tracked_loop(nest, application->inner);
  return inner && inner->parent->iterator == application->jam;
}

static bool pack_operands(Application *application) {
  Nest *nest = application->nest;
  Node *rows = tracked_loop(nest, application->jam);
  ReferenceList references = rows ? references_under(nest, rows) : (ReferenceList){0};
  bool packed = false;
  FOR_EACH (reference, references)
    if (is_shared_by_rows(application, reference) &&
        uses_array(references_under(nest, rows), reference.access->array))
      packed |= stage_reference(nest, rows, reference);
  return packed;
}

static bool unroll_inner(Application *application) {
  application->plan->obstacle = OBSTACLE_OTHER;
  Node *inner = tracked_loop(application->nest, application->inner);
  if (inner->step != 1)
    return false;
  strip_mine(application->nest, inner, application->plan->depth, true)->mode = LOOP_UNROLLED;
  return true;
}

/* Outer loops go first: a loop that has been cut into tiles can no longer be passed at a slant. */
static bool arrange(Application *application) {
  Nest *nest = application->nest;
  const Plan *plan = application->plan;
  if (plan->vector == plan->innermost)
    split_at_crossing(nest, plan->vector);
  if (plan->inner != plan->innermost && !bring_inner_inside(application))
    return false;
  carry_stored_values(nest, tracked_loop(nest, application->inner),
                      plan->vector == plan->inner ? plan->lanes : 0);
  if (plan->pack)
    return tile_for_cache(application) && vectorize(application) && pack_operands(application) &&
           jam_rows(application);
  bool jam_first = plan->jam && (!plan->vector || is_under(tracked_loop(nest, application->vector),
                                                           tracked_loop(nest, application->jam)));
  return (!jam_first || jam_rows(application)) && (!plan->vector || vectorize(application)) &&
         (!plan->jam || jam_first || jam_rows(application)) &&
         (!plan->depth || unroll_inner(application));
}

bool apply_plan(Nest *nest, Plan *plan) {
  Application application = {nest, plan, plan->inner->iterator,
                             plan->vector ? plan->vector->iterator : 0,
                             plan->jam ? plan->jam->iterator : 0};
  track_busiest(nest, plan->innermost);
  if (!find_tracked(nest->root) || !arrange(&application))
    return false;
  plan->obstacle = OBSTACLE_OTHER;
  Node *inner = find_innermost(nest);
  inner->planned = true;
  inner->finished = has_loop(inner);
  return !nest->algebra.failed && stack_bytes(nest, nest->root) <= MAX_STACK_BYTES;
}

unsigned natural_lanes(Nest *nest, Node *loop) {
  unsigned narrowest = 8, widest = 1;
  NodeList nodes = nodes_under(nest, loop);
  FOR_EACH (node, nodes) {
    ExprSet set = {0};
    collect_node_exprs(nest, node, &set);
    collect_exprs(nest, node->target, &set);
    FOR_EACH (expr, set.exprs) {
      bool is_data = expr->kind == EXPR_ACCESS || is_floating(expr->type) ||
                     (integer_bits(expr->type) && integer_bits(expr->type) < 64);
      if (!is_data || integer_bits(expr->type) == 1)
        continue;
      widest = MAX(widest, size_of(nest, expr->type));
      if (expr->kind == EXPR_ACCESS)
        narrowest = MIN(narrowest, size_of(nest, expr->type));
    }
  }
  unsigned lanes = nest->target.vector_bytes / MAX(MAX(narrowest, widest / 2), 1);
  return lanes > 1 ? lanes : 0;
}
