/* Lowers the operations that look across lanes.  */
#include "emit/compress.h"
#include "emit/vector.h"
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
  PRECAUTION(result = LLVMBuildFreeze(lowering->builder, result, ""));
  return result;
}

/* Neighbouring digits make one of twice the width, in the square of the base, up to 64 bits. */
static LLVMValueRef lower_digits(Lowering *lowering, LLVMValueRef digits, uint64_t base) {
  LLVMBuilderRef builder = lowering->builder;
  Context *context = lowering->context;
  unsigned lanes = lane_count(LLVMTypeOf(digits)),
           bits = integer_bits(LLVMGetElementType(LLVMTypeOf(digits)));
  for (; bits < 64 && lanes > 1; bits *= 2, base *= base) {
    LLVMTypeRef type = LLVMVectorType(LLVMIntTypeInContext(context->llvm, 2 * bits), lanes /= 2);
    LLVMValueRef pairs = LLVMBuildBitCast(builder, digits, type, "");
    LLVMValueRef first =
        LLVMBuildAnd(builder, pairs, constant_of(type, (INT64_C(1) << bits) - 1), "");
    digits =
        LLVMBuildAdd(builder, LLVMBuildMul(builder, first, constant_of(type, (int64_t)base), ""),
                     LLVMBuildLShr(builder, pairs, constant_of(type, bits), ""), "");
  }
  LLVMValueRef number = constant_i64(context, 0);
  for (uint64_t weight = 1; lanes-- > 0; weight *= base) {
    LLVMValueRef digit =
        LLVMBuildZExt(builder, build_lane(context, digits, lanes), LLVMTypeOf(number), "");
    number =
        LLVMBuildAdd(builder, number,
                     LLVMBuildMul(builder, digit, constant_i64(context, (int64_t)weight), ""), "");
  }
  return number;
}

LLVMValueRef lower_lanes(Lowering *lowering, const Expr *expr, LLVMValueRef *operands) {
  Context *context = lowering->context;
  unsigned lanes = lowering->vector->loop->lanes;
  LLVMValueRef vector = build_splat(context, operands[0], lanes);
  if (expr->detail == LANES_REDUCE)
    return lower_reduce(lowering, (unsigned)LLVMConstIntGetZExtValue(operands[1]), vector);
  if (expr->detail == LANES_DIGITS)
    return lower_digits(lowering, vector, LLVMConstIntGetZExtValue(operands[1]));
  if (expr->detail == LANES_PICK)
    return LLVMBuildExtractElement(lowering->builder, vector, operands[1], "");
  LLVMValueRef second = build_splat(context, operands[1], lanes);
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

static void copy_piece(Context *context, LLVMValueRef to, LLVMValueRef from, LLVMValueRef offset,
                       unsigned bytes) {
  LLVMBuildMemCpy(context->builder, build_offset(context, to, offset), 1,
                  build_offset(context, from, offset), 1, constant_i64(context, bytes));
}

/* The last piece overlaps the one before. A call of memcpy would cost the whole function a frame.
 */
static void copy_leading(Lowering *lowering, LLVMValueRef to, LLVMValueRef from, LLVMValueRef bytes,
                         unsigned element_bytes) {
  Context *context = lowering->context;
  unsigned sizes[] = {2 * lowering->nest->target.vector_bytes, element_bytes};
  Branch branch = begin_if(
      context,
      LLVMBuildICmp(lowering->builder, LLVMIntUGE, bytes, constant_i64(context, sizes[0]), ""),
      ODDS_UNKNOWN);
  for (unsigned i = 0; i < COUNT_OF(sizes); i++) {
    if (i)
      begin_else(context, &branch);
    LLVMValueRef last = LLVMBuildSub(lowering->builder, bytes, constant_i64(context, sizes[i]), "");
    CountedLoop pieces = begin_counted_loop(context, constant_i64(context, 0), last, sizes[i]);
    copy_piece(context, to, from, pieces.counter, sizes[i]);
    mark_finished(end_counted_loop(context, &pieces));
    if (!i)
      copy_piece(context, to, from, last, sizes[i]);
  }
  end_if(context, &branch);
}

bool lower_bulk_store(Lowering *lowering, const Node *statement) {
  const Expr *target = statement->target, *value = statement->value;
  if (value->kind != EXPR_LANES || (value->detail != LANES_PACK && value->detail != LANES_LEADING))
    return false;
  if (value->detail == LANES_LEADING) {
    LLVMValueRef to = lower_expr(lowering, target->operands.items[0]);
    copy_leading(lowering, to, map_get(&lowering->slots, value->operands.items[0]->array),
                 lower_bytes(lowering, value->operands.items[1], value->type),
                 size_of(lowering->nest, value->type));
    return true;
  }
  LLVMValueRef place = build_offset(lowering->context, map_get(&lowering->slots, target->array),
                                    lower_bytes(lowering, target->operands.items[0], value->type));
  unsigned lanes = lowering->vector->loop->lanes;
  LLVMValueRef vector =
      build_splat(lowering->context, lower_expr(lowering, value->operands.items[0]), lanes);
  build_compress_store(
      lowering->context, vector,
      build_splat(lowering->context, lower_expr(lowering, value->operands.items[1]), lanes), place);
  return true;
}
