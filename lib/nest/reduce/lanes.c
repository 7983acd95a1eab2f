/* Vectorises a loop that carries scalars. A wide stage does most of the iterations and a narrow one
   most of the rest; each merges its lanes into the scalars, so the original body can finish. */
#include "analysis/pragma.h"
#include "emit/compress.h"
#include "nest/edit.h"
#include "nest/plan/cost.h"
#include "nest/reduce.h"
#include "nest/reduce/carried.h"
#include "nest/reduce/trial.h"
#include "nest/sink.h"
#include "nest/stage.h"

#include <stdlib.h>

enum {
  MAX_LANES = 128,
  MAX_NARROW_LANES = 16,
  MAX_VECTORS = 4,
  MAX_VECTOR_OPERATIONS = 32,
  STRIDED_OPERATIONS = 8,
  LEAST_LANES = 4,
  LANES_TO_APPEND = 8,
};

#define KIND(name) (1U << CARRIED_##name)
#define CHOICES (KIND(EXTREME) | KIND(LAST) | KIND(FOLLOWER))

static unsigned kinds_in(const CarriedLoop *body) {
  unsigned kinds = 0;
  FOR_EACH (carried, body->carried)
    kinds |= 1U << carried->kind;
  return kinds;
}

static ExprSet all_exprs(const CarriedLoop *body) {
  ExprSet set = {0};
  FOR_EACH (statement, body->loop->body) {
    collect_node_exprs(body->nest, statement, &set);
    collect_exprs(body->nest, statement->target, &set);
  }
  return set;
}

static unsigned widest_element(const CarriedLoop *body) {
  unsigned widest = 1;
  ExprSet set = all_exprs(body);
  FOR_EACH (expr, set.exprs)
    if (expr->kind == EXPR_ACCESS && !is_temporary(expr))
      widest = MAX(widest, size_of(body->nest, expr->type));
  return widest;
}

static bool classify(CarriedLoop *body) {
  carry_best_element(body);
  match_previous(body);
  match_extremes(body);
  FOR_EACH (carried, body->carried) {
    if (carried->kind != CARRIED_OTHER)
      continue;
    carried->term = NULL;
    if (match_sum(body, carried)) {
      carried->kind = match_digits(body, carried) ? CARRIED_DIGITS : CARRIED_SUM;
      narrow_sum(body, carried, widest_element(body));
    } else if (match_append(body, carried)) {
      carried->kind = CARRIED_CURSOR;
    }
  }
  return kinds_in(body) != KIND(OTHER) && assume_appends_apart(body);
}

static bool needs_help(const CarriedLoop *body) {
  FOR_EACH (carried, body->carried)
    if (carried->kind != CARRIED_OTHER && (carried->needs_help || carried->was_tied))
      return true;
  return false;
}

/* LLVM gives up on loads that it cannot hoist and on calls that set errno. */
static bool is_blocked(const CarriedLoop *body) {
  ExprSet set = all_exprs(body);
  FOR_EACH (expr, set.exprs)
    if (expr->array && expr->kind != EXPR_ACCESS)
      return true;
  return body->nest->reloads;
}

/* Without a way to compress, the lanes are stored one by one. */
static unsigned lanes_to_append(const CarriedLoop *body) {
  unsigned lanes = LANES_TO_APPEND;
  FOR_EACH (cursor, body->carried) {
    FOR_EACH (store, cursor->stores) {
      unsigned most =
          compressible_lanes(body->nest->context, size_of(body->nest, store->target->type));
      lanes = most ? MIN(lanes, most) : lanes;
    }
  }
  return lanes;
}

/* The iterations in one trip of a stage. Only a cursor can do with no lanes of its own. */
static unsigned trip_of(const CarriedLoop *body, unsigned lanes) {
  return kinds_in(body) == KIND(CURSOR) ? LANES_TO_APPEND : lanes;
}

/* An access that is not contiguous takes several shuffles. */
static unsigned count_operations(const CarriedLoop *body) {
  ExprSet set = all_exprs(body);
  unsigned count = 1;
  FOR_EACH (expr, set.exprs) {
    int64_t stride;
    if (expr->kind != EXPR_ACCESS)
      count++;
    else if (!is_temporary(expr) && expr->array->kind != ARRAY_OPAQUE)
      count += access_stride(body->nest, expr, body->iterator, &stride) &&
                       llabs(stride) <= size_of(body->nest, expr->type)
                   ? 1
                   : STRIDED_OPERATIONS;
  }
  return count;
}

/* As many as hide the latencies, and leave half of the registers to the work. */
static unsigned choose_lanes(const CarriedLoop *body) {
  Nest *nest = body->nest;
  unsigned widest = widest_element(body), state = 0, vector = nest->target.vector_bytes;
  FOR_EACH (carried, body->carried) {
    LLVMTypeRef type = (KIND(SUM) | KIND(DIGITS)) >> carried->kind & 1 ? carried->lane_type
                                                                       : carried->scalar->type;
    unsigned own =
        CHOICES >> carried->kind & 1 && !needs_lanes(nest, carried) ? 0 : size_of(nest, type);
    unsigned position = carried->tracks_position ? size_of(nest, position_type(nest, carried)) : 0;
    widest = MAX(widest, MAX(own, position));
    state += own + position + (carried->order & ORDER_NAN ? own : 0);
  }
  unsigned lanes = MAX_LANES,
           vectors = may_change(nest, body->loop, CHANGE_INTERLEAVE) ? MAX_VECTORS : 1;
  vectors = MIN(kinds_in(body) == KIND(DIGITS) ? 1 : vectors,
                MAX_VECTOR_OPERATIONS / count_operations(body));
  while (lanes * widest > vector &&
         (lanes * widest > vectors * vector || lanes > expected_trips(nest, body->loop) ||
          lanes * state > nest->target.vector_registers / 2 * vector))
    lanes /= 2;
  return lanes;
}

static unsigned narrow_lanes(const CarriedLoop *body, unsigned wide) {
  if (wide <= 2 * LEAST_LANES && count_operations(body) > STRIDED_OPERATIONS)
    return wide;
  return MIN(MIN(wide, MAX_NARROW_LANES), MAX(wide / MAX_VECTORS, LEAST_LANES));
}

static Node *new_lane_loop(Nest *nest, const Node *point, unsigned lanes) {
  Node *loop = copy_header(nest, point);
  loop->locals = (ArrayList){0};
  loop->mode = LOOP_VECTOR;
  loop->lanes = lanes;
  loop->planned = loop->finished = true;
  return loop;
}

static void fill_stage(const Stage *stage) {
  CarriedLoop *body = stage->body;
  Nest *nest = body->nest;
  FOR_EACH (statement, body->work)
    append_node(nest, stage->point, copy_header(nest, statement));
  FOR_EACH (carried, body->carried)
    if (carried->kind == CARRIED_SUM)
      build_sum(stage, carried);
    else if (carried->kind == CARRIED_EXTREME || carried->kind == CARRIED_LAST)
      build_extreme(stage, carried);
  assign_next_values(body, stage->point, KIND(OTHER));
}

static void finish_point(const Stage *stage, unsigned first, Poly counter) {
  FOR_EACH (statement, stage->point->body)
    if (statement_index >= first)
      substitute_iterator(stage->body->nest, statement, stage->body->iterator, counter);
}

/* `counter` is the original iterator in terms of the loop's. */
static bool build_stage(CarriedLoop *body, Node *loop, Poly counter, unsigned lanes, Expr *runs) {
  Nest *nest = body->nest;
  unsigned kinds = kinds_in(body), extent = trip_of(body, lanes);
  Node *point = strip_mine(nest, loop, extent, true);
  point->body = (NodeList){0};
  counter = POLY(add, nest, counter, POLY(iterator, nest, point->iterator));
  Node *outermost = body->outermost ? body->outermost : loop;
  Stage stage = {body,  outermost->parent,
                 loop,  new_lane_loop(nest, point, extent),
                 point, new_lane_loop(nest, point, extent),
                 lanes};
  insert_before(nest, outermost, stage.before);
  insert_after(nest, outermost, stage.after);
  stage.after->predicate = body->outermost ? NULL : runs;
  fill_stage(&stage);
  finish_point(&stage, 0, counter);
  if (!(kinds & (KIND(CURSOR) | KIND(PREVIOUS) | KIND(DIGITS)))) {
    sink_loop(nest, point, &(Sinking){.mode = LOOP_VECTOR, .lanes = lanes});
    bool has_vector = false;
    FOR_EACH (part, loop->body)
      has_vector |= part->mode == LOOP_VECTOR;
    return has_vector;
  }
  if (UNSAFE(!can_run_as_vector(nest, point, lanes)))
    return false;
  point->mode = LOOP_VECTOR;
  point->lanes = lanes;
  unsigned built = point->body.count;
  FOR_EACH (carried, body->carried)
    if (carried->kind == CARRIED_CURSOR)
      build_append(&stage, carried);
    else if (carried->kind == CARRIED_DIGITS)
      build_digits(&stage, carried);
  FOR_EACH (statement, point->body)
    if (statement_index >= built && UNSAFE(!has_vector_form(nest, statement)))
      return false;
  finish_point(&stage, built, counter);
  FOR_EACH (carried, body->carried)
    if (carried->kind == CARRIED_PREVIOUS)
      build_previous(&stage, carried);
  return true;
}

/* Where the lanes leave a doubt, the extremes start again and take one element at a time. */
static void add_second_look(const CarriedLoop *body) {
  Nest *nest = body->nest;
  Node *loop = body->loop, *again = copy_header(nest, loop);
  again->predicate = body->doubt;
  again->trips = 1;
  insert_after(nest, loop, again);
  insert_before(
      nest, loop,
      new_statement(nest, body->doubt, expr_integer(nest, body->doubt->type, 0), loop->location));
  FOR_EACH (carried, body->carried) {
    if (!(CHOICES >> carried->kind & 1))
      continue;
    Expr *initial = new_temporary(nest, loop->parent, carried->scalar->type);
    insert_before(nest, loop, new_statement(nest, initial, carried->scalar, loop->location));
    Node *restore = new_statement(nest, carried->scalar, initial, loop->location);
    restore->predicate = body->doubt;
    insert_before(nest, again, restore);
  }
  FOR_EACH (statement, body->work)
    if (is_temporary(statement->target))
      append_node(nest, again, copy_header(nest, statement));
  assign_next_values(body, again, CHOICES);
}

static Node *find_left_over(const Node *loop) {
  FOR_EACH (node, loop->parent->body)
    if (node_index > child_index_of(loop) && node->iterator == loop->iterator && node->most_trips)
      return node;
  return NULL;
}

static Expr *has_at_least(Nest *nest, Expr *trips, unsigned count) {
  return expr_compare(nest, LLVMIntSGE, trips, expr_integer(nest, trips->type, count));
}

static bool build_stages(CarriedLoop *body, Poly trips, unsigned wide, unsigned narrow) {
  Nest *nest = body->nest;
  Node *loop = body->loop;
  Poly counter = POLY(iterator, nest, body->iterator);
  unsigned steps = 0;
  FOR_EACH (carried, body->carried)
    if (carried->most_steps)
      PRECAUTION(steps = steps ? MIN(steps, carried->most_steps) : carried->most_steps);
  if (body->doubt)
    add_second_look(body);
  if (steps) {
    loop = strip_mine(nest, loop, steps * trip_of(body, wide), false);
    counter = POLY(add, nest, counter, POLY(iterator, nest, loop->iterator));
  }
  Expr *all = expr_poly(nest, index_type(nest), NULL, trips);
  if (!build_stage(body, loop, counter, wide, narrow < wide ? has_at_least(nest, all, wide) : NULL))
    return false;
  Node *rest = find_left_over(loop);
  if (narrow == wide || !rest || rest->most_trips >= wide ||
      (!rest->chained && rest->trips < narrow))
    return true;
  Expr *left = expr_binary(nest, LLVMAnd, all, expr_integer(nest, all->type, wide - 1));
  return build_stage(body, rest, counter, narrow, has_at_least(nest, left, narrow));
}

static const char *describe(const CarriedLoop *body, unsigned lanes) {
  const char *what = "a reduction";
  FOR_EACH (carried, body->carried) {
    if (carried->kind == CARRIED_OTHER || !(carried->needs_help || carried->was_tied))
      continue;
    what = carried->kind == CARRIED_CURSOR ? "a conditional append"
           : carried->factor               ? "a polynomial hash"
           : carried->kind == CARRIED_SUM  ? "a sum in narrow lanes"
           : carried->kind == CARRIED_EXTREME
               ? carried->tracks_position ? "an extreme and its position" : "an extreme"
           : carried->kind == CARRIED_LAST ? "the last match"
                                           : what;
  }
  if (kinds_in(body) == KIND(PREVIOUS))
    what = "a loop that keeps a previous value";
  return arena_format(body->nest->arena, "vectorised %s (%u lanes)", what, lanes);
}

static void assume_positions_fit(Nest *nest, Poly trips) {
  LIST_PUSH(nest->arena, nest->worthwhile,
            POLY(plus, nest, POLY(scale, nest, trips, -1), INT32_MAX));
}

static const char *edit_loop(Nest *nest, Node *loop, unsigned lanes) {
  CarriedLoop body;
  bool weigh_cost = nest->context->weigh_cost;
  promote_invariants(nest, loop);
  /* A vector load of what was just stored, but for one element, would have to wait for the store.
   */
  carry_stored_values(nest, loop, 0);
  if (!read_carried(nest, loop, &body) || !classify(&body) ||
      (weigh_cost && !needs_help(&body) && !is_blocked(&body)))
    return NULL;
  unsigned kinds = kinds_in(&body);
  unsigned wide = kinds & KIND(CURSOR) ? lanes_to_append(&body)
                  : lanes              ? lanes
                                       : choose_lanes(&body);
  unsigned narrow = kinds & KIND(CURSOR) || lanes ? wide : narrow_lanes(&body, wide);
  if (wide < 2)
    return NULL;
  Poly trips = trips_of(&body);
  if (kinds & CHOICES)
    PRECAUTION(assume_positions_fit(nest, trips));
  if (weigh_cost) {
    unsigned least = least_trips_for_lanes(&body);
    if (!least || expected_trips(nest, loop) < least)
      return NULL;
    LIST_PUSH(nest->arena, nest->worthwhile, POLY(plus, nest, trips, -(int64_t)least));
  }
  double modelled = tree_cycles(nest, loop), others = tree_cycles(nest, nest->root) - modelled;
  /* Narrow lanes race LLVM's wide ones, and all else its scalar loop. */
  loop->finished = is_blocked(&body);
  FOR_EACH (carried, body.carried)
    loop->finished |= carried->was_tied ||
                      (carried->needs_help && (carried->kind != CARRIED_SUM || carried->factor));
  double before = tree_cycles(nest, loop);
  NodeList old = nodes_under(nest, nest->root);
  Map is_old = {0};
  FOR_EACH (node, old)
    map_put(nest->arena, &is_old, node, node);
  if (!build_stages(&body, trips, wide, narrow) || nest->algebra.failed ||
      stack_bytes(nest, nest->root) > MAX_STACK_BYTES)
    return NULL;
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (node, nodes)
    if (node == loop || !map_get(&is_old, node))
      node->planned = node->finished = true;
  if (weigh_cost && (tree_cycles(nest, nest->root) - others) * LEAST_REDUCTION_GAIN > before)
    return NULL;
  nest->unseen_cycles += MAX(before - modelled, 0);
  return describe(&body, wide);
}

bool vectorize_in_nest(Nest *nest, Node *loop, Node *outermost) {
  CarriedLoop body;
  if (!read_carried(nest, loop, &body))
    return false;
  body.outermost = outermost;
  FOR_EACH (carried, body.carried) {
    if (!match_sum(&body, carried))
      return false;
    carried->kind = CARRIED_SUM;
  }
  unsigned wide = choose_lanes(&body);
  if (wide < 2 || !build_stages(&body, trips_of(&body), wide, narrow_lanes(&body, wide)))
    return false;
  NodeList nodes = nodes_under(nest, outermost);
  FOR_EACH (node, nodes)
    node->planned = node->finished = true;
  return true;
}

const char *vectorize_carried(Nest *nest, Node *loop, unsigned lanes) {
  if (has_loop(loop) || loop->parent != nest->root || loop->constraints.count != 2 ||
      !nest->target.vector_bytes || !may_change(nest, loop, CHANGE_VECTORIZE))
    return NULL;
  Trial trial = begin_trial(nest, loop);
  const char *description = edit_loop(nest, trial.loop, lanes);
  if (!description)
    undo_trial(&trial);
  return description;
}
