/* Lowers polynomials and expressions, for one iteration or for a vector of them. */
#include "emit/vector.h"
#include "loopx/glue/target.h"
#include "nest/dependence.h"
#include "nest/lower/lowering.h"

#include <llvm-c/DebugInfo.h>

Poly bind_positions(Lowering *lowering, Poly poly) {
  Nest *nest = lowering->nest;
  for (const Frame *frame = lowering->frame; frame; frame = frame->outer) {
    Iterator iterator = frame->loop->iterator;
    if (frame->counter || !poly_uses(poly, iterator))
      continue;
    Poly lane = frame == lowering->vector ? POLY(iterator, nest, iterator) : (Poly){0};
    poly = POLY(substitute, nest, poly, iterator, POLY(plus, nest, lane, frame->position));
  }
  return poly;
}

/* Its operands are frozen already. loopx-parallel moves such a bound, so the guard must not use it.
 */
static bool is_clamp(const Expr *expr) {
  FOR_EACH (operand, expr->operands)
    if (operand->kind != EXPR_VALUE && operand->kind != EXPR_POLY)
      return false;
  return expr->kind == EXPR_OPERATION && expr->opcode == LLVMCall;
}

static LLVMValueRef lower_symbol(Lowering *lowering, Symbol symbol) {
  LLVMValueRef *slot = &lowering->guarded->symbols[symbol];
  if (*slot)
    return *slot;
  const SymbolInfo *info = &lowering->nest->symbols.items[symbol - 1];
  LLVMValueRef value = lower_expr(lowering, info->value);
  /* It may come from code that never runs, and poison would spread to the other checks. */
  if (!LLVMIsAFreezeInst(value) && !is_clamp(info->value))
    PRECAUTION(value = LLVMBuildFreeze(lowering->builder, value, ""));
  LLVMTypeRef type = index_type(lowering->nest);
  return *slot = integer_bits(info->value->type)
                     ? LLVMBuildIntCast2(lowering->builder, value, type, !info->is_unsigned, "")
                     : LLVMBuildPtrToInt(lowering->builder, value, type, "");
}

static LLVMValueRef add_values(Lowering *lowering, LLVMValueRef a, LLVMValueRef b) {
  return LLVMIsNull(a) ? b : LLVMIsNull(b) ? a : LLVMBuildAdd(lowering->builder, a, b, "");
}

static LLVMValueRef multiply_values(Lowering *lowering, LLVMValueRef a, LLVMValueRef b) {
  int64_t constant;
  return get_constant(a, &constant) && constant == 1 ? b
                                                     : LLVMBuildMul(lowering->builder, a, b, "");
}

static LLVMValueRef lower_coefficient(Lowering *lowering, Poly poly, Iterator iterator,
                                      bool with_constant) {
  LLVMValueRef sum = constant_i64(lowering->context, 0);
  FOR_EACH (term, poly) {
    if (term.iterator != iterator || (!term.monomial && !with_constant))
      continue;
    LLVMValueRef product = constant_i64(lowering->context, 1);
    for (Monomial rest = term.monomial; rest; rest >>= 8)
      product = multiply_values(lowering, product, lower_symbol(lowering, (Symbol)rest));
    sum = add_values(
        lowering, sum,
        multiply_values(lowering, constant_i64(lowering->context, term.coefficient), product));
  }
  return sum;
}

/* Outer loops' terms come first, so that their sum can be hoisted. */
static LLVMValueRef lower_counters(Lowering *lowering, Poly poly, const Frame *frame) {
  if (!frame)
    return lower_coefficient(lowering, poly, 0, false);
  LLVMValueRef sum = lower_counters(lowering, poly, frame->outer);
  if (!frame->counter || !poly_uses(poly, frame->loop->iterator))
    return sum;
  LLVMValueRef coefficient = lower_coefficient(lowering, poly, frame->loop->iterator, true);
  return add_values(lowering, sum, multiply_values(lowering, coefficient, frame->counter));
}

LLVMValueRef lower_index(Lowering *lowering, Poly poly) {
  poly = bind_positions(lowering, poly);
  return add_values(lowering, lower_counters(lowering, poly, lowering->frame),
                    constant_i64(lowering->context, poly_factor(poly, 0)));
}

LLVMValueRef lower_poly(Lowering *lowering, Poly poly, LLVMTypeRef type) {
  LLVMBuilderRef builder = lowering->builder;
  LLVMValueRef first = LLVMBuildTrunc(builder, lower_index(lowering, poly), type, "");
  const Node *vector = lowering->vector ? lowering->vector->loop : NULL;
  if (!vector || !poly_uses(poly, vector->iterator))
    return first;
  LLVMValueRef step =
      LLVMBuildTrunc(builder, lower_coefficient(lowering, poly, vector->iterator, true), type, "");
  LLVMValueRef offsets = LLVMBuildMul(builder, build_splat(lowering->context, step, vector->lanes),
                                      build_lane_numbers(type, vector->lanes, 1), "");
  return LLVMBuildAdd(builder, build_splat(lowering->context, first, vector->lanes), offsets, "");
}

/* The second may be poison where the first is false. Null stands for true. */
LLVMValueRef build_both(Lowering *lowering, LLVMValueRef a, LLVMValueRef b) {
  return a && b ? LLVMBuildSelect(lowering->builder, a, b, LLVMConstNull(LLVMTypeOf(b)), "")
         : a    ? a
                : b;
}

static LLVMValueRef lower_operation(Lowering *lowering, const Expr *expr, LLVMValueRef *operands,
                                    unsigned lanes) {
  LLVMBuilderRef builder = lowering->builder;
  LLVMTypeRef type = lanes ? LLVMVectorType(expr->type, lanes) : expr->type;
  for (unsigned i = 0; lanes && i < expr->operands.count; i++)
    operands[i] = build_splat(lowering->context, operands[i], lanes);
  switch (expr->opcode) {
  case LLVMSelect:
    return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
  case LLVMICmp:
    return LLVMBuildICmp(builder, (LLVMIntPredicate)expr->detail, operands[0], operands[1], "");
  case LLVMFCmp:
    return LLVMBuildFCmp(builder, (LLVMRealPredicate)expr->detail, operands[0], operands[1], "");
  case LLVMFreeze:
    return LLVMBuildFreeze(builder, operands[0], "");
  case LLVMGetElementPtr:
    return build_offset(lowering->context, operands[0], operands[1]);
  case LLVMCall:
    return LoopxBuildIntrinsic(builder, expr->detail, type, operands, expr->operands.count);
  default:
    return expr->operands.count == 1
               ? LLVMBuildCast(builder, expr->opcode, operands[0], type, "")
               : LLVMBuildBinOp(builder, expr->opcode, operands[0], operands[1], "");
  }
}

typedef struct {
  Lowering *lowering;
  const Expr *call;
  LLVMValueRef *operands;
} LaneCall;

static LLVMValueRef call_for_lane(void *data, unsigned lane) {
  const LaneCall *each = data;
  Context *context = each->lowering->context;
  LLVMValueRef *operands = NEW_ARRAY(context->arena, LLVMValueRef, each->call->operands.count);
  for (unsigned i = 0; i < each->call->operands.count; i++)
    operands[i] = build_lane(context, each->operands[i], lane);
  return build_like(context, each->call->value, operands, true);
}

/* Only a negative argument sets errno, so only then is the library called. */
static LLVMValueRef lower_square_root(Lowering *lowering, LaneCall *each) {
  Context *context = lowering->context;
  LLVMValueRef argument = each->operands[0];
  PRECAUTION(argument = LLVMBuildFreeze(lowering->builder, argument, ""));
  LLVMTypeRef type = LLVMTypeOf(argument);
  LLVMValueRef root =
      LoopxBuildIntrinsic(lowering->builder, intrinsic_named("llvm.sqrt"), type, &argument, 1);
  LLVMValueRef result = build_variable(context, type, root);
  LLVMValueRef negative =
      LLVMBuildFCmp(lowering->builder, LLVMRealOLT, argument, LLVMConstNull(type), "");
  PRECAUTION(negative = build_both(lowering, lowering->mask, negative));
  Branch branch = begin_if(context, build_any(context, negative), ODDS_UNLIKELY);
  CountedLoop lanes = begin_counted_loop(context, constant_i64(context, 0),
                                         constant_i64(context, lane_count(type) - 1), 1);
  Branch lane =
      begin_if(context, LLVMBuildExtractElement(lowering->builder, negative, lanes.counter, ""),
               ODDS_UNKNOWN);
  LLVMValueRef scalar = LLVMBuildExtractElement(lowering->builder, argument, lanes.counter, "");
  scalar = build_like(context, each->call->value, &scalar, true);
  build_set(context, result,
            LLVMBuildInsertElement(lowering->builder, build_get(context, result), scalar,
                                   lanes.counter, ""));
  end_if(context, &lane);
  mark_finished(end_counted_loop(context, &lanes));
  end_if(context, &branch);
  return build_get(context, result);
}

static LLVMValueRef lower_instruction(Lowering *lowering, const Expr *expr, LLVMValueRef *operands,
                                      unsigned lanes) {
  Context *context = lowering->context;
  FOR_EACH (known, lowering->known)
    if (expr->array && UNSAFE(may_share_memory(lowering->nest, known.array, expr->array)))
      lowering->known.items[known_index].stale = true;
  if (lanes && expr->opcode == LLVMCall && !expr->detail) {
    LaneCall each = {lowering, expr, operands};
    return expr->is_square_root
               ? lower_square_root(lowering, &each)
               : build_each_lane(context, expr->type, lanes, lowering->mask, call_for_lane, &each);
  }
  if (lanes && lowering->mask && UNSAFE(division_may_trap(expr))) {
    LLVMValueRef divisor = build_splat(context, operands[1], lanes);
    operands[1] = LLVMBuildSelect(lowering->builder, lowering->mask, divisor,
                                  constant_of(LLVMTypeOf(divisor), 1), "");
  }
  LLVMValueRef value =
      build_like(context, expr->value, operands, !expr->drop_flags && SAFE(!expr->invariant));
  /* An intrinsic may now run where the program skips it, so on undefined values. */
  if (expr->opcode == LLVMCall && expr->detail && LLVMIsAInstruction(value))
    PRECAUTION(LoopxDropUndefinedBehaviourAnnotations(value));
  return value;
}

static LLVMValueRef lower_anew(Lowering *lowering, const Expr *expr) {
  if (expr->kind == EXPR_VALUE)
    return UNSAFE(lowering->in_guard) && !LLVMIsAConstantInt(expr->value) &&
                   !LLVMIsAGlobalValue(expr->value) &&
                   LLVMGetTypeKind(expr->type) != LLVMPointerTypeKind
               ? LLVMBuildFreeze(lowering->builder, expr->value, "")
               : expr->value;
  if (expr->kind == EXPR_ACCESS)
    return lower_load(lowering, expr);
  LLVMValueRef *operands = NEW_ARRAY(lowering->nest->arena, LLVMValueRef, expr->operands.count);
  unsigned lanes = 0;
  FOR_EACH (operand, expr->operands) {
    operands[operand_index] = lower_expr(lowering, operand);
    lanes = MAX(lanes, lane_count(LLVMTypeOf(operands[operand_index])));
  }
  if (expr->kind == EXPR_POLY)
    return expr->operands.count
               ? build_offset(lowering->context, operands[0],
                              lower_poly(lowering, expr->poly, index_type(lowering->nest)))
               : lower_poly(lowering, expr->poly, expr->type);
  if (expr->kind == EXPR_LANES)
    return lower_lanes(lowering, expr, operands);
  if (expr->kind == EXPR_OPERATION)
    return lower_operation(lowering, expr, operands, lanes);
  LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(lowering->builder);
  if (LLVMInstructionGetDebugLoc(expr->value))
    LLVMSetCurrentDebugLocation2(lowering->builder, LLVMInstructionGetDebugLoc(expr->value));
  LLVMValueRef value = lower_instruction(lowering, expr, operands, lanes);
  LLVMSetCurrentDebugLocation2(lowering->builder, location);
  /* The program may not make this load, and then promises nothing of its address. */
  if (expr->kind == EXPR_HOISTED && LLVMIsALoadInst(value))
    PRECAUTION(LLVMSetAlignment(value, 1));
  if (expr->kind == EXPR_HOISTED && LLVMIsAInstruction(value) && integer_bits(expr->type))
    PRECAUTION(value = LLVMBuildFreeze(lowering->builder, value, ""));
  return value;
}

LLVMValueRef lower_expr(Lowering *lowering, const Expr *expr) {
  LLVMValueRef value = map_get(&lowering->guarded->hoisted, expr);
  value = value ? value : map_get(&lowering->values, expr);
  if (!value) {
    value = lower_anew(lowering, expr);
    map_put(lowering->nest->arena,
            lowering->in_guard ? &lowering->guarded->hoisted : &lowering->values, expr, value);
  }
  return value;
}
