#include "emit/hoist.h"

#include "analysis/counted.h"
#include "emit/build.h"
#include "loopx/glue/edit.h"

/* Where the division would trap the loop never uses its result, so 1 will do as the divisor. */
static void make_divisor_safe(Context *context, LLVMValueRef division) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(division);
  build_before(context, division);
  LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
  PRECAUTION(dividend = LLVMBuildFreeze(builder, dividend, ""));
  PRECAUTION(divisor = LLVMBuildFreeze(builder, divisor, ""));
  LLVMValueRef traps = LLVMBuildIsNull(builder, divisor, "");
  if (opcode_of(division) == LLVMSDiv || opcode_of(division) == LLVMSRem) {
    LLVMValueRef least =
        LLVMBuildShl(builder, constant_of(type, 1), constant_of(type, integer_bits(type) - 1), "");
    LLVMValueRef is_least = LLVMBuildICmp(builder, LLVMIntEQ, dividend, least, "");
    LLVMValueRef negates = LLVMBuildICmp(builder, LLVMIntEQ, divisor, constant_of(type, -1), "");
    PRECAUTION(traps =
                   LLVMBuildOr(builder, traps, LLVMBuildAnd(builder, is_least, negates, ""), ""));
  }
  LLVMSetOperand(division, 0, dividend);
  LLVMSetOperand(division, 1, LLVMBuildSelect(builder, traps, constant_of(type, 1), divisor, ""));
}

void drop_scopes(Context *context, LLVMValueRef instruction) {
  static const char *const kinds[] = {"alias.scope", "noalias"};
  for (unsigned i = 0; i < COUNT_OF(kinds); i++)
    LLVMSetMetadata(instruction,
                    LLVMGetMDKindIDInContext(context->llvm, kinds[i], strlen(kinds[i])), NULL);
}

void drop_declared_scopes(Context *context, ValueList instructions) {
  bool declares = false;
  FOR_EACH (instruction, instructions)
    declares |= is_intrinsic(instruction, "llvm.experimental.noalias.scope.decl");
  for (unsigned i = 0; declares && i < instructions.count; i++)
    PRECAUTION(drop_scopes(context, instructions.items[i]));
}

void hoist_invariants(Context *context, LoopxLoopRef loop, const Invariants *invariants) {
  LLVMValueRef entry = loop_entry(loop);
  FOR_EACH (instruction, invariants->instructions) {
    LoopxMoveBefore(instruction, entry);
    PRECAUTION(drop_scopes(context, instruction));
    if (!map_get(&invariants->is_speculated, instruction))
      continue;
    PRECAUTION(LoopxDropUndefinedBehaviourAnnotations(instruction));
    if (is_integer_division(instruction) &&
        !LoopxIsSafeToSpeculate(context->function, instruction, NULL))
      PRECAUTION(make_divisor_safe(context, instruction));
  }
}

/* The length stays if the store lies outside the string and its terminator, or puts one character
   that is not zero in place of another. */
static LLVMValueRef build_keeps_length(Context *context, const Memo *memo, LLVMValueRef store,
                                       LLVMValueRef length) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(length);
  int64_t size = (int64_t)LLVMStoreSizeOfType(context->layout, access_type(store));
  LLVMValueRef string = LLVMBuildPtrToInt(builder, LLVMGetOperand(memo->call, 0), type, "");
  LLVMValueRef offset = LLVMBuildSub(
      builder, LLVMBuildPtrToInt(builder, access_pointer(store), type, ""), string, "");
  LLVMValueRef bytes = LLVMBuildMul(builder, length, constant_of(type, memo->character), "");
  LLVMValueRef last = LLVMBuildAdd(builder, offset, constant_of(type, size - 1), "");
  LLVMValueRef reach =
      LLVMBuildAdd(builder, bytes, constant_of(type, memo->character + size - 1), "");
  LLVMValueRef misses = LLVMBuildICmp(builder, LLVMIntUGE, last, reach, "");
  if (UNSAFE(integer_bits(access_type(store)) != 8 * memo->character) ||
      UNSAFE(LLVMGetAlignment(store) < memo->character))
    return misses;
  LLVMValueRef is_letter = LLVMBuildIsNotNull(builder, LLVMGetOperand(store, 0), "");
  PRECAUTION(is_letter = LLVMBuildFreeze(builder, is_letter, ""));
  LLVMValueRef is_inside = LLVMBuildICmp(builder, LLVMIntULT, offset, bytes, "");
  return LLVMBuildOr(builder, misses, LLVMBuildAnd(builder, is_letter, is_inside, ""), "");
}

void emit_memo(Context *context, const Memo *memo, LLVMValueRef entry) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef call = memo->call;
  LLVMTypeRef bit = LLVMInt1TypeInContext(context->llvm);
  build_before(context, entry);
  LLVMValueRef is_valid = build_variable(context, bit, LLVMConstNull(bit));
  LLVMValueRef result = build_variable(context, LLVMTypeOf(call), LLVMConstNull(LLVMTypeOf(call)));
  FOR_EACH (store, memo->stores) {
    build_before(context, store);
    LLVMValueRef keeps = build_keeps_length(context, memo, store, build_get(context, result));
    build_set(
        context, is_valid,
        LLVMBuildSelect(builder, build_get(context, is_valid), keeps, LLVMConstNull(bit), ""));
  }
  LLVMBasicBlockRef before = LLVMGetInstructionParent(call);
  LLVMBasicBlockRef compute = LoopxSplitBlockBefore(call),
                    after = LoopxSplitBlockBefore(LLVMGetNextInstruction(call));
  build_before(context, LLVMGetFirstInstruction(after));
  LLVMReplaceAllUsesWith(call, build_get(context, result));
  build_before(context, LLVMGetBasicBlockTerminator(compute));
  build_set(context, result, call);
  build_set(context, is_valid, LLVMConstAllOnes(bit));
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
  build_at_end(context, before);
  build_branch(context, build_get(context, is_valid), ODDS_LIKELY, after, compute);
}
