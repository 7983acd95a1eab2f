/* Minimum, maximum, the last match, and the scalars that change with them. Each lane keeps its own
   winner and the position where it won, so ties between lanes go as they did in the source. */
#include "nest/reduce/truths.h"

static bool depends_on_test(Truths truths, unsigned test) {
  return (truths & truths_of_test[test]) >> (1U << test) != (truths & ~truths_of_test[test]);
}

/* A leader's only test on a carried scalar is that its term beats itself. */
static bool match_leader(const Table *table, Carried *carried, Truths truths) {
  carried->order = 0;
  FOR_EACH (test, table->tests) {
    if (is_free(table->body, test) || !depends_on_test(truths, test_index))
      continue;
    unsigned order = order_between(test, carried->term, carried->scalar);
    bool if_true = truths & truths_of_test[test_index],
         if_false = truths & ~truths_of_test[test_index];
    if (UNSAFE(!order) || UNSAFE(carried->order) || UNSAFE(if_true == if_false) ||
        LLVMGetTypeKind(carried->scalar->type) == LLVMPointerTypeKind)
      return false;
    carried->order = if_true ? order : opposite_order(test, order);
    if (has_fast_math(test, LLVMFastMathNoNaNs))
      carried->order &= ~ORDER_NAN;
    carried->needs_help = test->opcode == LLVMFCmp &&
                          !has_fast_math(test, LLVMFastMathNoNaNs | LLVMFastMathNoSignedZeros);
  }
  return true;
}

static bool is_repeatable(const CarriedLoop *body) {
  ReferenceList references = references_under(body->nest, body->loop);
  FOR_EACH (reference, references)
    if (reference.access->kind != EXPR_ACCESS ||
        (!reference.writes && UNSAFE(is_overwritten(body, reference.access))))
      return false;
  ExprSet set = {0};
  FOR_EACH (statement, body->work)
    if (is_temporary(statement->target))
      collect_node_exprs(body->nest, statement, &set);
  FOR_EACH (expr, set.exprs)
    if (UNSAFE(!is_free(body, expr)))
      return false;
  FOR_EACH (carried, body->carried)
    if (UNSAFE(carried->kind == CARRIED_PREVIOUS))
      return false;
  return true;
}

static void match_followers(Table *table, Carried *leader, Truths truths) {
  FOR_EACH (carried, table->body->carried) {
    if (carried->kind != CARRIED_OTHER || carried == leader ||
        UNSAFE(is_observed(table->body, carried)))
      continue;
    Table own = {.body = table->body, .tests = LIST_COPY(table->body->nest->arena, table->tests)};
    Truths changes;
    if (read_changes(&own, carried, &changes) && SAFE(changes == truths))
      carried->leader = leader;
  }
}

/* Lanes cannot tell which came first of two zeros, or what came after a NaN that was taken. Both
   are rare, so they have the loop repeated. */
static bool settle_doubts(CarriedLoop *body, Carried *leader) {
  if (!leader->order || !is_floating(leader->scalar->type) || !leader->needs_help ||
      (leader->tracks_position && !(leader->order & ORDER_NAN)))
    return true;
  if (!is_repeatable(body)) {
    PRECAUTION(leader->tracks_position = true);
    return SAFE(!(leader->order & ORDER_NAN));
  }
  if (!body->doubt)
    body->doubt = new_temporary(body->nest, body->loop->parent,
                                LLVMInt1TypeInContext(body->nest->context->llvm));
  return true;
}

static void match_group(CarriedLoop *body, Carried *leader) {
  Table table = {.body = body};
  Truths truths;
  if (!read_changes(&table, leader, &truths) || !match_leader(&table, leader, truths))
    return;
  match_followers(&table, leader, truths);
  leader->tracks_position = !leader->order;
  FOR_EACH (carried, body->carried)
    leader->tracks_position |= carried->leader == leader;
  bool matched = SAFE(!is_observed(body, leader)) && settle_doubts(body, leader);
  FOR_EACH (carried, body->carried) {
    if (carried != leader && carried->leader != leader)
      continue;
    if (!matched) {
      carried->leader = NULL;
      continue;
    }
    carried->kind = carried != leader ? CARRIED_FOLLOWER
                    : leader->order   ? CARRIED_EXTREME
                                      : CARRIED_LAST;
    leader->needs_help |=
        leader->tracks_position && (leader->order || (!carried->term->invariant && ~truths));
  }
}

void match_extremes(CarriedLoop *body) {
  bool were_tied = separate_extremes(body);
  FOR_EACH (carried, body->carried)
    if (carried->kind == CARRIED_OTHER)
      match_group(body, carried);
  FOR_EACH (carried, body->carried)
    carried->was_tied = were_tied && carried->kind == CARRIED_EXTREME;
}

LLVMTypeRef position_type(Nest *nest, const Carried *leader) {
  return leader->order && size_of(nest, leader->scalar->type) > 4
             ? index_type(nest)
             : LLVMInt32TypeInContext(nest->context->llvm);
}

bool needs_lanes(Nest *nest, const Carried *carried) {
  ExprSet set = {0};
  collect_exprs(nest, carried->term, &set);
  FOR_EACH (expr, set.exprs)
    if (expr->array || expr->may_trap)
      return true;
  return carried->kind == CARRIED_EXTREME;
}

typedef struct {
  const CarriedLoop *body;
  Expr *position;
} Winner;

static Expr *move_to_winner(const Rewriter *rewriter, Expr *expr) {
  Nest *nest = rewriter->nest;
  const Winner *winner = rewriter->data;
  Iterator iterator = winner->body->iterator;
  if (!poly_uses(expr->poly, iterator))
    return expr;
  LLVMTypeRef type = expr->operands.count ? index_type(nest) : expr->type;
  Expr *slope = expr_poly(nest, type, NULL, POLY(coefficient, nest, expr->poly, iterator));
  return expr_binary(
      nest, expr->operands.count ? LLVMGetElementPtr : LLVMAdd,
      expr_substitute(nest, expr, iterator, winner->body->first),
      expr_binary(nest, LLVMMul, slope, expr_resize(nest, winner->position, type, false)));
}

static Expr *bits_of(Nest *nest, Expr *real) {
  unsigned bits = (unsigned)LLVMSizeOfTypeInBits(nest->context->layout, real->type);
  return expr_operation(nest, LLVMBitCast, 0, LLVMIntTypeInContext(nest->context->llvm, bits), real,
                        NULL, NULL);
}

static void doubt_if(const Stage *stage, Expr *lanes) {
  Nest *nest = stage->body->nest;
  Expr *any = expr_reduce(nest, "or", lanes);
  PRECAUTION(any = expr_operation(nest, LLVMFreeze, 0, any->type, any, NULL, NULL));
  assign(nest, stage->after, stage->body->doubt,
         expr_binary(nest, LLVMOr, stage->body->doubt, any));
}

static void watch_for_nan(const Stage *stage, const Carried *leader, Expr *taken) {
  Nest *nest = stage->body->nest;
  LLVMTypeRef type = bits_of(nest, leader->scalar)->type;
  Expr *starts_as_nan = compare_reals(nest, LLVMRealUNO, leader->scalar, leader->scalar);
  Expr *seen = new_lanes(stage, expr_resize(nest, starts_as_nan, type, true));
  Expr *is_nan = compare_reals(nest, LLVMRealUNO, leader->term, leader->term);
  if (!is_operation(leader->next, LLVMSelect) || !order_of(leader->next->operands.items[0]) ||
      is_free(stage->body, leader->next->operands.items[0]))
    is_nan = expr_and(nest, taken, is_nan);
  assign(nest, stage->point, seen,
         expr_binary(nest, LLVMOr, seen, expr_resize(nest, is_nan, type, true)));
  doubt_if(stage, expr_compare(nest, LLVMIntSLT, seen, expr_integer(nest, type, 0)));
}

static Expr *best_of_lanes(const Stage *stage, const Carried *leader) {
  Nest *nest = stage->body->nest;
  const char *kind = is_floating(leader->scalar->type) ? "f"
                     : leader->order & ORDER_UNSIGNED  ? "u"
                                                       : "s";
  const char *name =
      arena_format(nest->arena, "%s%s", kind, leader->order & ORDER_LESS ? "min" : "max");
  return keep_uniform(stage, expr_reduce(nest, name, leader->lanes));
}

static void merge_values(const Stage *stage, const Carried *leader) {
  Nest *nest = stage->body->nest;
  Expr *best = best_of_lanes(stage, leader), *scalar = leader->scalar;
  if (is_floating(scalar->type) && leader->needs_help) {
    PRECAUTION(doubt_if(stage, expr_and(nest, compare_reals(nest, LLVMRealOEQ, leader->lanes, best),
                                        expr_compare(nest, LLVMIntNE, bits_of(nest, leader->lanes),
                                                     bits_of(nest, best)))));
    PRECAUTION(
        best = expr_select(nest, compare_reals(nest, LLVMRealUNO, scalar, scalar), scalar, best));
  }
  assign(nest, stage->after, scalar, best);
}

/* A lane that never won has a negative position. */
static void merge_positions(const Stage *stage, const Carried *leader, Expr *positions) {
  Nest *nest = stage->body->nest;
  LLVMTypeRef type = positions->type;
  positions = expr_binary(nest, LLVMAdd, positions, lane_number(stage, type));
  Expr *best = leader->order ? best_of_lanes(stage, leader) : NULL;
  if (best)
    positions =
        expr_select(nest,
                    is_floating(best->type) ? compare_reals(nest, LLVMRealOEQ, leader->lanes, best)
                                            : expr_compare(nest, LLVMIntEQ, leader->lanes, best),
                    positions, expr_integer(nest, type, -1));
  bool takes_first = best && !(leader->order & ORDER_EQUAL);
  Expr *position = keep_uniform(stage, expr_reduce(nest, takes_first ? "umin" : "smax", positions));
  Expr *found = expr_compare(nest, LLVMIntSGE, position, expr_integer(nest, type, 0));
  Expr *lane = expr_binary(nest, LLVMAnd, position, expr_integer(nest, type, stage->lanes - 1));
  Rewriter at_winner = {nest, move_to_winner, &(Winner){stage->body, position}, {0}};
  FOR_EACH (carried, stage->body->carried) {
    if (carried != leader && carried->leader != leader)
      continue;
    Expr *value = carried == leader && best && !is_floating(best->type) ? best
                  : carried->lanes ? expr_lanes(nest, LANES_PICK, carried->lanes, lane)
                                   : rewrite_expr(&at_winner, carried->term);
    assign(nest, stage->after, carried->scalar, expr_select(nest, found, value, carried->scalar));
  }
}

void build_extreme(const Stage *stage, Carried *leader) {
  const CarriedLoop *body = stage->body;
  Nest *nest = body->nest;
  FOR_EACH (carried, body->carried)
    if (carried == leader || carried->leader == leader)
      carried->lanes = needs_lanes(nest, carried) ? new_lanes(stage, carried->scalar) : NULL;
  Expr *taken = leader->taken, *positions = NULL;
  if (leader->lanes)
    taken = expr_replace(nest, taken, leader->scalar, leader->lanes);
  if (leader->order & ORDER_NAN)
    PRECAUTION(watch_for_nan(stage, leader, taken));
  if (leader->tracks_position) {
    LLVMTypeRef type = position_type(nest, leader);
    Poly lane_zero = POLY(subtract, nest, POLY(iterator, nest, body->iterator),
                          POLY(iterator, nest, stage->point->iterator));
    Expr *here = expr_poly(nest, type, NULL, POLY(subtract, nest, lane_zero, body->first));
    positions = new_lanes(stage, expr_integer(nest, type, -(int64_t)stage->lanes));
    assign(nest, stage->point, positions, expr_select(nest, taken, here, positions));
  }
  FOR_EACH (carried, body->carried)
    if (carried->leader == leader && carried->lanes)
      assign(nest, stage->point, carried->lanes,
             expr_select(nest, taken, carried->term, carried->lanes));
  if (leader->lanes)
    assign(nest, stage->point, leader->lanes,
           expr_replace(nest, leader->next, leader->scalar, leader->lanes));
  if (positions)
    merge_positions(stage, leader, positions);
  else
    merge_values(stage, leader);
}
