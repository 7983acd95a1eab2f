#include "emit/widen.h"

#include "analysis/ir.h"
#include "emit/build.h"
#include "loopx/glue/edit.h"
#include "loopx/glue/target.h"

unsigned lane_count(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 0;
}

static bool fits_in_a_lane(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  unsigned bits = integer_bits(type);
  return (bits && bits <= 64) || is_floating(type) || LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

unsigned count_inputs(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                      : (unsigned)LLVMGetNumOperands(instruction);
}

static bool is_lanewise(LLVMValueRef instruction) {
  switch (opcode_of(instruction)) {
  case LLVMFNeg:
  case LLVMICmp:
  case LLVMFCmp:
  case LLVMSelect:
  case LLVMFreeze:
  case LLVMGetElementPtr:
    return true;
  case LLVMCall:
    return intrinsic_of(instruction) && LoopxIsLanewiseIntrinsic(intrinsic_of(instruction)) &&
           !LLVMGetNumOperandBundles(instruction);
  default:
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction);
  }
}

bool is_widenable(LLVMValueRef instruction) {
  if (!is_lanewise(instruction) || !fits_in_a_lane(instruction))
    return false;
  for (unsigned i = 0; i < count_inputs(instruction); i++)
    if (!fits_in_a_lane(LLVMGetOperand(instruction, i)))
      return false;
  return true;
}

bool is_same_operation(LLVMValueRef model, LLVMValueRef other) {
  LLVMOpcode opcode = opcode_of(model);
  if (opcode_of(other) != opcode || LLVMTypeOf(other) != LLVMTypeOf(model) ||
      !is_widenable(other) || count_inputs(other) != count_inputs(model) ||
      intrinsic_of(other) != intrinsic_of(model))
    return false;
  for (unsigned i = 0; i < count_inputs(model); i++)
    if (LLVMTypeOf(LLVMGetOperand(other, i)) != LLVMTypeOf(LLVMGetOperand(model, i)))
      return false;
  if (LLVMCanValueUseFastMathFlags(model) &&
      UNSAFE(LLVMGetFastMathFlags(other) != LLVMGetFastMathFlags(model)))
    return false;
  if (opcode == LLVMGetElementPtr)
    return LLVMGetGEPSourceElementType(other) == LLVMGetGEPSourceElementType(model);
  return opcode == LLVMICmp   ? SAFE(LLVMGetICmpPredicate(other) == LLVMGetICmpPredicate(model))
         : opcode == LLVMFCmp ? SAFE(LLVMGetFCmpPredicate(other) == LLVMGetFCmpPredicate(model))
                              : true;
}

bool input_stays_scalar(LLVMValueRef instruction, unsigned index) {
  unsigned intrinsic = intrinsic_of(instruction);
  return intrinsic && LoopxIsScalarOperand(intrinsic, index);
}

static LLVMValueRef build_clone(Context *context, LLVMValueRef model, LLVMValueRef *operands) {
  LLVMValueRef clone = LLVMInstructionClone(model);
  for (unsigned i = 0; i < count_inputs(model); i++)
    LLVMSetOperand(clone, i, operands[i]);
  LLVMInsertIntoBuilder(context->builder, clone);
  return clone;
}

static LLVMValueRef build_wide(Context *context, LLVMValueRef model, LLVMValueRef *given,
                               unsigned lanes) {
  LLVMBuilderRef builder = context->builder;
  LLVMOpcode opcode = opcode_of(model);
  unsigned count = count_inputs(model);
  LLVMValueRef operands[count];
  for (unsigned i = 0; i < count; i++) {
    bool as_given = opcode == LLVMGetElementPtr || (opcode == LLVMSelect && i == 0) ||
                    input_stays_scalar(model, i);
    operands[i] = as_given ? given[i] : build_splat(context, given[i], lanes);
  }
  LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(model), lanes);
  switch (opcode) {
  case LLVMFNeg:
    return LLVMBuildFNeg(builder, operands[0], "");
  case LLVMICmp:
    return LLVMBuildICmp(builder, LLVMGetICmpPredicate(model), operands[0], operands[1], "");
  case LLVMFCmp:
    return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(model), operands[0], operands[1], "");
  case LLVMSelect:
    return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
  case LLVMFreeze:
    return LLVMBuildFreeze(builder, operands[0], "");
  case LLVMGetElementPtr:
    return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(model), operands[0], operands + 1,
                         count - 1, "");
  case LLVMCall:
    return LoopxBuildIntrinsic(builder, intrinsic_of(model), type, operands, count);
  default:
    return LLVMIsACastInst(model) ? LLVMBuildCast(builder, opcode, operands[0], type, "")
                                  : LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
  }
}

LLVMValueRef build_like(Context *context, LLVMValueRef model, LLVMValueRef *operands,
                        bool keep_poison_flags) {
  unsigned lanes = 0;
  for (unsigned i = 0; i < count_inputs(model); i++)
    if (LLVMTypeOf(operands[i]) != LLVMTypeOf(LLVMGetOperand(model, i)))
      lanes = lane_count(LLVMTypeOf(operands[i]));
  LLVMValueRef result =
      lanes ? build_wide(context, model, operands, lanes) : build_clone(context, model, operands);
  /* The builder folds constants, and a cast to the same type. */
  if (!LLVMIsAInstruction(result) || (lanes && result == operands[0]))
    return result;
  LoopxCopyFlags(model, result);
  if (!keep_poison_flags) {
    PRECAUTION(LoopxDropPoisonFlags(result));
    PRECAUTION(LoopxDropUndefinedBehaviourAnnotations(result));
  }
  return result;
}

LLVMValueRef build_lane_numbers(LLVMTypeRef type, unsigned lanes, int64_t step) {
  LLVMValueRef numbers[lanes];
  for (unsigned i = 0; i < lanes; i++)
    numbers[i] = constant_of(type, (int64_t)(i * (uint64_t)step));
  return LLVMConstVector(numbers, lanes);
}

LLVMValueRef build_lanes(Context *context, LLVMValueRef vector, unsigned first, int step,
                         unsigned lanes) {
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context->llvm);
  LLVMValueRef picks = LLVMConstAdd(constant_of(LLVMVectorType(i32, lanes), first),
                                    build_lane_numbers(i32, lanes, step));
  return LLVMBuildShuffleVector(context->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)), picks,
                                "");
}

LLVMValueRef build_splat(Context *context, LLVMValueRef value, unsigned lanes) {
  if (lane_count(LLVMTypeOf(value)))
    return value;
  LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), lanes));
  LLVMValueRef first =
      LLVMBuildInsertElement(context->builder, empty, value, constant_i64(context, 0), "");
  return build_lanes(context, first, 0, 0, lanes);
}

LLVMValueRef build_reverse(Context *context, LLVMValueRef vector) {
  unsigned lanes = lane_count(LLVMTypeOf(vector));
  return build_lanes(context, vector, lanes - 1, -1, lanes);
}

/* Both back ends know this form: x86 makes it a move-mask or a test, AArch64 a reduction. */
static LLVMValueRef compare_mask(Context *context, LLVMValueRef mask, LLVMIntPredicate predicate,
                                 int64_t bits) {
  unsigned lanes = lane_count(LLVMTypeOf(mask));
  if (!lanes)
    return mask;
  LLVMTypeRef type = LLVMIntTypeInContext(context->llvm, lanes);
  return LLVMBuildICmp(context->builder, predicate,
                       LLVMBuildBitCast(context->builder, mask, type, ""), constant_of(type, bits),
                       "");
}

LLVMValueRef build_any(Context *context, LLVMValueRef mask) {
  return compare_mask(context, mask, LLVMIntNE, 0);
}

LLVMValueRef build_all(Context *context, LLVMValueRef mask) {
  return compare_mask(context, mask, LLVMIntEQ, -1);
}
