/* Lowers the operations that look across lanes. Outside a vector loop there is just one lane. */
#include "emit/compress.h"
#include "loopx/glue/target.h"
#include "nest/lower/lowering.h"

/* The least or greatest of lanes that hold a NaN is unspecified. */
static LLVMValueRef lower_reduce(Lowering *lowering, unsigned intrinsic, LLVMValueRef vector) {
  LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(vector));
  bool multiplies = intrinsic == intrinsic_named("llvm.vector.reduce.fmul");
  bool has_start = multiplies || intrinsic == intrinsic_named("llvm.vector.reduce.fadd");
  LLVMValueRef arguments[] = {has_start ? LLVMConstReal(type, multiplies ? 1 : -0.0) : NULL,
                              vector};
  LLVMValueRef result = LoopxBuildIntrinsic(lowering->builder, intrinsic, type,
                                            arguments + !has_start, 1 + has_start);
  if (!is_floating(type))
    return result;
  LLVMSetFastMathFlags(result, has_start ? LLVMFastMathAllowReassoc : LLVMFastMathNoNaNs);
  return LLVMBuildFreeze(lowering->builder, result, "");
}

LLVMValueRef lower_lanes(Lowering *lowering, const Expr *expr, LLVMValueRef *operands) {
  if (!lowering->vector)
    return operands[0];
  Context *context = lowering->context;
  unsigned lanes = lowering->vector->loop->lanes;
  LLVMValueRef vector = build_splat(context, operands[0], lanes);
  if (expr->detail == LANES_REDUCE)
    return lower_reduce(lowering, (unsigned)LLVMConstIntGetZExtValue(operands[1]), vector);
  if (expr->detail == LANES_PICK)
    return LLVMBuildExtractElement(lowering->builder, vector, operands[1], "");
  LLVMValueRef second = build_splat(context, operands[1], lanes);
  if (expr->detail == LANES_PACK)
    return build_compress(context, vector, second);
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context->llvm);
  return LLVMBuildShuffleVector(lowering->builder, vector, second,
                                LLVMConstAdd(constant_of(LLVMVectorType(i32, lanes), lanes - 1),
                                             build_lane_numbers(i32, lanes, 1)),
                                "");
}

static LLVMValueRef lower_bytes(Lowering *lowering, const Expr *count, LLVMTypeRef element) {
  return LLVMBuildMul(lowering->builder, lower_expr(lowering, count),
                      constant_i64(lowering->context, size_of(lowering->nest, element)), "");
}

bool lower_bulk_store(Lowering *lowering, const Node *statement) {
  const Expr *target = statement->target, *value = statement->value;
  if (value->kind != EXPR_LANES || (value->detail != LANES_PACK && value->detail != LANES_LEADING))
    return false;
  if (value->detail == LANES_LEADING) {
    LLVMBuildMemCpy(lowering->builder, lower_expr(lowering, target->operands.items[0]), 1,
                    map_get(&lowering->slots, value->operands.items[0]->array), 1,
                    lower_bytes(lowering, value->operands.items[1], value->type));
    return true;
  }
  LLVMValueRef place = build_offset(lowering->context, map_get(&lowering->slots, target->array),
                                    lower_bytes(lowering, target->operands.items[0], value->type));
  LLVMSetAlignment(LLVMBuildStore(lowering->builder, lower_expr(lowering, value), place),
                   target->alignment);
  return true;
}
