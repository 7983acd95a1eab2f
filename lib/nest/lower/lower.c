/* Lowers loops and statements, and joins the result to the function. */
#include "nest/lower.h"

#include "analysis/pragma.h"
#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/lower/lowering.h"
#include "nest/plan.h"

#include <stdlib.h>

enum { LEAST_SLOT_WITH_LIFETIME = 64, INSTRUCTIONS_PER_LANE = 3, INSTRUCTIONS_PER_LOOP = 8 };

static void lower_node(Lowering *lowering, const Node *node);

static LLVMValueRef evaluate(Lowering *lowering, const Expr *expr) {
  lowering->values = (Map){0};
  return lower_expr(lowering, expr);
}

static bool needs_lifetime(const Lowering *lowering, const Array *local) {
  return local->elements * size_of(lowering->nest, local->type) >= LEAST_SLOT_WITH_LIFETIME;
}

/* Lifetimes let the buffers of different loops share stack. */
static void lower_body(Lowering *lowering, const Node *node) {
  ReferenceList references =
      node->locals.count ? references_under(lowering->nest, (Node *)node) : (ReferenceList){0};
  ValueList living = {0};
  FOR_EACH (local, node->locals) {
    if (!uses_array(references, local))
      continue;
    LLVMTypeRef type = local->type;
    if (local->rank)
      type = LLVMArrayType2(integer_bits(type) == 1 ? LLVMInt8TypeInContext(lowering->context->llvm)
                                                    : type,
                            padded_elements(lowering->nest, local, references));
    else if (node->mode == LOOP_VECTOR)
      type = LLVMVectorType(type, node->lanes);
    /* A value from an earlier iteration would otherwise be carried round the loop. */
    LLVMValueRef slot =
        build_variable(lowering->context, type, local->rank ? NULL : LLVMGetUndef(type));
    map_put(lowering->nest->arena, &lowering->slots, local, slot);
    if (!needs_lifetime(lowering, local))
      continue;
    if (!local->is_unaligned)
      LLVMSetAlignment(slot, MAX(lowering->nest->target.vector_bytes,
                                 local->rank ? 16 : LLVMGetAlignment(slot)));
    LoopxBuildLifetime(lowering->builder, slot, true);
    LIST_PUSH(lowering->nest->arena, living, slot);
  }
  FOR_EACH (child, node->body)
    lower_node(lowering, child);
  FOR_EACH (slot, living)
    LoopxBuildLifetime(lowering->builder, slot, false);
}

/* Null if it is known to hold. A vector if it differs between lanes. */
static LLVMValueRef lower_constraint(Lowering *lowering, Poly constraint) {
  Nest *nest = lowering->nest;
  Poly bound = bind_positions(lowering, constraint);
  const Node *vector = lowering->vector ? lowering->vector->loop : NULL;
  int64_t step = vector ? poly_factor(bound, vector->iterator) : 0,
          span = step * (vector ? vector->lanes - 1 : 0);
  if (step)
    bound = POLY(substitute, nest, bound, vector->iterator, (Poly){0});
  if (poly_is_constant(bound) && poly_factor(bound, 0) + MIN(span, 0) >= 0)
    return NULL;
  LLVMValueRef first = lower_index(lowering, constraint);
  if (!step)
    return LLVMBuildICmp(lowering->builder, LLVMIntSGE, first, constant_i64(lowering->context, 0),
                         "");
  /* Clamped, the comparison fits lanes as narrow as the data's. */
  unsigned bits =
      SAFE(llabs(span) < 64) ? MIN(MAX(8 * nest->target.vector_bytes / vector->lanes, 8), 64) : 64;
  LLVMTypeRef type = LLVMIntTypeInContext(lowering->context->llvm, bits);
  if (bits < 64) {
    first = build_binary_intrinsic(lowering->context, "llvm.smin", first,
                                   constant_i64(lowering->context, llabs(span)));
    first = build_binary_intrinsic(lowering->context, "llvm.smax", first,
                                   constant_i64(lowering->context, -llabs(span) - 1));
    first = LLVMBuildTrunc(lowering->builder, first, type, "");
  }
  return LLVMBuildICmp(lowering->builder, LLVMIntSGE,
                       build_splat(lowering->context, first, vector->lanes),
                       build_lane_numbers(type, vector->lanes, -step), "");
}

static void add_condition(Lowering *lowering, LLVMValueRef condition, LLVMValueRef *scalar,
                          LLVMValueRef *mask) {
  LLVMValueRef *kind = condition && lane_count(LLVMTypeOf(condition)) ? mask : scalar;
  *kind = build_both(lowering, *kind, condition);
}

/* What is loaded under a branch is not available after it. */
typedef struct {
  Branch branch;
  unsigned known;
} Arm;

static Arm open_arm(Lowering *lowering, LLVMValueRef condition) {
  return (Arm){condition ? begin_if(lowering->context, condition, ODDS_UNKNOWN) : (Branch){0},
               lowering->known.count};
}

static void close_arm(Lowering *lowering, const Arm *arm) {
  if (!arm->branch.next)
    return;
  end_if(lowering->context, &arm->branch);
  lowering->known.count = MIN(lowering->known.count, arm->known);
}

/* A load, division or call that is the same for all lanes runs once, and so only if some lane does.
 */
static bool needs_a_lane(Lowering *lowering, const Node *statement) {
  ExprSet set = {0};
  collect_node_exprs(lowering->nest, statement, &set);
  FOR_EACH (expr, set.exprs)
    if (expr->may_trap && (expr->kind != EXPR_ACCESS || expr->array->kind != ARRAY_FLAT
                               ? expr->array || expr->opcode == LLVMCall || division_may_trap(expr)
                               : !access_uses(expr, lowering->vector->loop->iterator)))
      return true;
  return !is_temporary(statement->target);
}

static void lower_statement(Lowering *lowering, const Node *statement, LLVMValueRef mask) {
  lowering->statement = statement;
  lowering->mask = build_both(lowering, lowering->loop_mask, mask);
  if (mask)
    PRECAUTION(lowering->mask = LLVMBuildFreeze(lowering->builder, lowering->mask, ""));
  Arm arm = open_arm(lowering, mask && UNSAFE(needs_a_lane(lowering, statement))
                                   ? build_any(lowering->context, lowering->mask)
                                   : NULL);
  lowering->values = (Map){0};
  if (!lower_bulk_store(lowering, statement))
    lower_store(lowering, statement->target, lower_expr(lowering, statement->value));
  close_arm(lowering, &arm);
  lowering->mask = NULL;
}

static LLVMValueRef lower_bound(Lowering *lowering, const Node *loop, int side) {
  Nest *nest = lowering->nest;
  LLVMValueRef tightest = NULL;
  FOR_EACH (constraint, loop->constraints) {
    int64_t factor = poly_factor(constraint, loop->iterator) * side;
    if (factor <= 0)
      continue;
    /* factor * side * iterator + rest >= 0 */
    Poly rest = POLY(substitute, nest, constraint, loop->iterator, (Poly){0});
    LLVMValueRef bound = lower_index(lowering, factor == 1 ? POLY(scale, nest, rest, -side) : rest);
    if (factor > 1) {
      LLVMValueRef sign =
          LLVMBuildAShr(lowering->builder, bound, constant_i64(lowering->context, 63), "");
      bound = LLVMBuildUDiv(lowering->builder, LLVMBuildXor(lowering->builder, bound, sign, ""),
                            constant_i64(lowering->context, factor), "");
      bound = LLVMBuildXor(lowering->builder, bound, sign, "");
      bound = side > 0 ? LLVMBuildNeg(lowering->builder, bound, "") : bound;
    }
    tightest = tightest
                   ? build_binary_intrinsic(lowering->context, side > 0 ? "llvm.smax" : "llvm.smin",
                                            tightest, bound)
                   : bound;
  }
  return tightest;
}

static void forget_all(Lowering *lowering) {
  for (unsigned i = 0; i < lowering->known.count; i++)
    lowering->known.items[i].stale = true;
}

static void lower_sequential(Lowering *lowering, const Node *loop) {
  Context *context = lowering->context;
  const void *key = (const char *)lowering + loop->iterator;
  LLVMValueRef stopped = map_get(&lowering->counters, key);
  LLVMValueRef first = loop->resumes ? build_get(context, stopped) : lower_bound(lowering, loop, 1);
  if (loop->chained && !loop->resumes) {
    stopped = build_variable(context, index_type(lowering->nest), first);
    map_put(lowering->nest->arena, &lowering->counters, key, stopped);
  }
  PRECAUTION(forget_all(lowering));
  unsigned known = lowering->known.count;
  CountedLoop counted =
      begin_counted_loop(context, first, lower_bound(lowering, loop, -1), loop->step);
  Frame frame = {lowering->frame, loop, counted.counter, 0};
  lowering->frame = &frame;
  lower_body(lowering, loop);
  lowering->frame = frame.outer;
  lowering->known.count = known;
  LLVMSetCurrentDebugLocation2(lowering->builder, loop->location);
  if (loop->chained)
    build_set(
        context, stopped,
        LLVMBuildNSWAdd(lowering->builder, counted.counter, constant_i64(context, loop->step), ""));
  LLVMValueRef latch = end_counted_loop(context, &counted);
  bool is_left_over = false;
  for (const Node *each = loop; each; each = each->parent)
    is_left_over |= each->most_trips != 0;
  if (loop->finished || is_left_over || has_loop(loop) ||
      !may_change(lowering->nest, (Node *)loop,
                  CHANGE_VECTORIZE | CHANGE_UNROLL | CHANGE_INTERLEAVE))
    mark_finished(latch);
  else
    mark_done(latch);
}

/* The statements of a vector loop rely on having at least one lane. */
static LLVMValueRef lower_has_lanes(Lowering *lowering, const Node *loop) {
  PolyList conditions = project_out(lowering->nest, loop->constraints, loop->iterator);
  LLVMValueRef all = NULL;
  FOR_EACH (condition, conditions)
    if (!is_implied(lowering->nest, loop->parent, condition))
      all = build_both(lowering, all, lower_constraint(lowering, condition));
  return all;
}

/* Bounds such as `j <= 2 * i <= j` can meet between two lanes, which projection does not see. */
static bool has_scaled_bound(const Node *loop) {
  FOR_EACH (constraint, loop->constraints)
    if (llabs(poly_factor(constraint, loop->iterator)) > 1)
      return true;
  return false;
}

static void lower_copies(Lowering *lowering, const Node *loop) {
  bool is_vector = loop->mode == LOOP_VECTOR;
  bool is_partial = is_vector && UNSAFE(!is_whole(loop));
  bool tests_mask = is_partial && UNSAFE(has_scaled_bound(loop));
  Arm whole =
      open_arm(lowering, is_partial && !tests_mask ? lower_has_lanes(lowering, loop) : NULL);
  Frame frame = {lowering->frame, loop, NULL, 0};
  lowering->frame = &frame;
  lowering->vector = is_vector ? &frame : NULL;
  for (; frame.position < loop->extent; frame.position += is_vector ? loop->lanes : 1) {
    LLVMValueRef condition = NULL;
    FOR_EACH (constraint, loop->constraints)
      if (poly_uses(constraint, loop->iterator))
        add_condition(lowering, lower_constraint(lowering, constraint), &condition,
                      &lowering->loop_mask);
    if (tests_mask && lowering->loop_mask)
      condition = build_any(lowering->context, lowering->loop_mask);
    Arm arm = open_arm(lowering, condition);
    lower_body(lowering, loop);
    close_arm(lowering, &arm);
    lowering->loop_mask = NULL;
  }
  lowering->vector = NULL;
  lowering->frame = frame.outer;
  close_arm(lowering, &whole);
}

static void lower_node(Lowering *lowering, const Node *node) {
  LLVMSetCurrentDebugLocation2(lowering->builder, node->location);
  LLVMValueRef condition = NULL, mask = NULL;
  FOR_EACH (constraint, node->constraints)
    if (!is_loop(node) || !poly_uses(constraint, node->iterator))
      add_condition(lowering, lower_constraint(lowering, constraint), &condition, &mask);
  if (node->predicate) {
    LLVMValueRef predicate = evaluate(lowering, node->predicate);
    if (!lane_count(LLVMTypeOf(predicate)))
      PRECAUTION(predicate = LLVMBuildFreeze(lowering->builder, predicate, ""));
    add_condition(lowering, predicate, &condition, &mask);
  }
  if (condition && LLVMIsNull(condition))
    return;
  Arm arm = open_arm(lowering, condition);
  if (!is_loop(node))
    lower_statement(lowering, node, mask);
  else if (node->mode == LOOP_SEQUENTIAL)
    lower_sequential(lowering, node);
  else
    lower_copies(lowering, node);
  close_arm(lowering, &arm);
}

static LLVMValueRef first_after_phis(LLVMValueRef instruction) {
  while (LLVMIsAPHINode(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return instruction;
}

/* A value that is used later goes through a variable, which both paths set. */
static LLVMValueRef route_through_variable(Nest *nest, LLVMValueRef value) {
  Context *context = nest->context;
  ValueList users = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
    LIST_PUSH(nest->arena, users, LLVMGetUser(use));
  build_before(context, first_after_phis(LLVMGetNextInstruction(value)));
  LLVMValueRef variable = build_variable(context, LLVMTypeOf(value), value);
  FOR_EACH (user, users) {
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++) {
      if (LLVMGetOperand(user, i) != value)
        continue;
      LLVMBasicBlockRef from = LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, i) : NULL;
      build_before(context, from ? LLVMGetBasicBlockTerminator(from) : user);
      LLVMValueRef loaded = build_get(context, variable);
      for (unsigned j = i; j < (unsigned)LLVMGetNumOperands(user); j++)
        if (from ? LLVMGetIncomingBlock(user, j) == from : j == i)
          LLVMSetOperand(user, j, loaded);
    }
  }
  return variable;
}

FastPath lower_nest(Nest *nest) {
  Context *context = nest->context;
  BlockList latches = {0};
  FOR_EACH (block, nest->blocks) {
    LoopxLoopRef loop = LoopxGetLoopFor(context->function, block);
    if (loop && LoopxGetLoopHeader(loop) == block)
      LIST_PUSH(nest->arena, latches, LoopxGetLoopLatch(loop));
  }
  Guard guard = guard_begin(context, nest->loops.items[0]);
  Lowering lowering = {.nest = nest, .context = context, .builder = context->builder};
  lowering.guarded = require_assumptions(nest, &guard);
  guard_enter(&guard);
  FOR_EACH (latch, latches)
    mark_done(LLVMGetBasicBlockTerminator(latch));
  FastPath path = {new_block(context, "fast"), NULL};
  LLVMBuildBr(context->builder, path.entry);
  build_at_end(context, path.entry);
  declare_scopes(&lowering);
  lower_body(&lowering, nest->root);
  ValueList results = {0};
  FOR_EACH (live_out, nest->live_outs)
    LIST_PUSH(nest->arena, results, evaluate(&lowering, live_out.value));
  LLVMValueRef leave =
      LLVMBuildBr(context->builder,
                  LoopxSplitBlockBefore(first_after_phis(LLVMGetFirstInstruction(nest->exit))));
  FOR_EACH (live_out, nest->live_outs) {
    LLVMValueRef variable = route_through_variable(nest, live_out.instruction);
    build_before(context, leave);
    build_set(context, variable, results.items[live_out_index]);
  }
  path.exit = LLVMGetSuccessor(leave, 0);
  return path;
}

/* A vector that is not contiguous may take an address, an access and a move for each lane. */
static unsigned count_scattered(Nest *nest, const Node *statement, ExprList exprs) {
  unsigned count = 0;
  int64_t stride;
  LIST_PUSH(nest->arena, exprs, statement->target);
  FOR_EACH (expr, exprs)
    count += expr->kind == EXPR_ACCESS &&
             !(access_stride(nest, expr, statement->parent->iterator, &stride) &&
               llabs(stride) <= size_of(nest, expr->type));
  return count;
}

static double size_under(Nest *nest, const Node *node, unsigned per_scattered_lane) {
  ExprSet set = {0};
  collect_node_exprs(nest, node, &set);
  double size = node->target != NULL;
  /* Lanes that overflow a register take several. */
  unsigned lanes = node->target && node->parent->mode == LOOP_VECTOR ? node->parent->lanes : 0;
  FOR_EACH (expr, set.exprs)
    size += is_temporary(expr)
                ? 1
                : MAX(1, lanes * size_of(nest, expr->type) / MAX(nest->target.vector_bytes, 1));
  if (lanes && per_scattered_lane)
    size += per_scattered_lane * lanes * count_scattered(nest, node, set.exprs);
  FOR_EACH (child, node->body)
    size += size_under(nest, child, per_scattered_lane);
  if (node->mode == LOOP_SEQUENTIAL)
    return size + (is_loop(node) ? INSTRUCTIONS_PER_LOOP : 0);
  return size * node->extent / (node->mode == LOOP_VECTOR ? node->lanes : 1);
}

unsigned lowered_size(Nest *nest) {
  return (unsigned)MIN(size_under(nest, nest->root, 0) + guard_cycles(nest), 1e9);
}

unsigned size_lane_by_lane(Nest *nest) {
  return (unsigned)MIN(size_under(nest, nest->root, INSTRUCTIONS_PER_LANE), 1e9);
}
