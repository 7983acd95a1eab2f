#include "emit/zeros.h"

#include "analysis/function.h"
#include "analysis/target.h"
#include "emit/block_load.h"
#include "emit/build.h"
#include "emit/widen.h"

/* The bits of a real predicate. */
enum { IF_GREATER = 2, IF_LESS = 4 };

typedef struct {
  Context *context;
  LLVMValueRef zero;
  bool is_negative;
  Map seen;
} Hiding;

static LLVMValueRef build_hidden(const Hiding *hiding) {
  Context *context = hiding->context;
  LLVMTypeRef type = LLVMTypeOf(hiding->zero);
  unsigned lanes = lane_count(type);
  build_before(context, LLVMGetFirstInstruction(
                            LLVMGetEntryBasicBlock(LoopxGetFunctionValue(context->function))));
  LLVMValueRef zero =
      LLVMBuildSIToFP(context->builder, build_opaque(context, constant_i64(context, 0)),
                      lanes ? LLVMGetElementType(type) : type, "");
  zero = hiding->is_negative ? LLVMBuildFNeg(context->builder, zero, "") : zero;
  return lanes ? build_splat(context, zero, lanes) : zero;
}

static void hide_operands(Hiding *hiding, LLVMValueRef user) {
  if (map_get(&hiding->seen, user))
    return;
  map_put(hiding->context->arena, &hiding->seen, user, user);
  LLVMValueRef hidden = NULL;
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++) {
    LLVMValueRef operand = LLVMGetOperand(user, i);
    if (operand == hiding->zero)
      LLVMSetOperand(user, i, hidden = hidden ? hidden : build_hidden(hiding));
    else if (LLVMIsAPHINode(operand))
      hide_operands(hiding, operand);
  }
}

static void hide_in_select(Context *context, LLVMValueRef select) {
  LLVMValueRef test = LLVMIsAFCmpInst(LLVMGetOperand(select, 0));
  if (!test || (LLVMGetFastMathFlags(test) & LLVMFastMathNoSignedZeros))
    return;
  unsigned order = LLVMGetFCmpPredicate(test) & (IF_GREATER | IF_LESS);
  for (unsigned side = 0; side < 2 && (order == IF_GREATER || order == IF_LESS); side++) {
    LLVMValueRef term = LLVMGetOperand(test, side);
    bool is_first = term == LLVMGetOperand(select, 1);
    if (LLVMIsConstant(term) || (!is_first && term != LLVMGetOperand(select, 2)))
      continue;
    bool is_minimum = (order == IF_LESS) == (is_first == !side);
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(select));
    Hiding hiding = {context, is_minimum ? zero : LLVMBuildFNeg(context->builder, zero, ""),
                     .is_negative = !is_minimum};
    hide_operands(&hiding, select);
    return;
  }
}

void hide_extreme_zeros(Context *context) {
  if (describe_target(context).architecture != ARCHITECTURE_AARCH64)
    return;
  FOR_EACH_BLOCK (block, LoopxGetFunctionValue(context->function))
    FOR_EACH_INSTRUCTION (instruction, block)
      if (LLVMIsASelectInst(instruction))
        PRECAUTION(hide_in_select(context, instruction));
}
