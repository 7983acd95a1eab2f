#include "analysis/ir.h"

LLVMOpcode opcode_of(LLVMValueRef value) { return LLVMGetInstructionOpcode(value); }

bool is_call_site(LLVMValueRef value) { return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value); }

unsigned intrinsic_of(LLVMValueRef value) {
  return LLVMIsAIntrinsicInst(value) ? LLVMGetIntrinsicID(LLVMGetCalledValue(value)) : 0;
}

unsigned intrinsic_named(const char *name) { return LLVMLookupIntrinsicID(name, strlen(name)); }

bool is_intrinsic(LLVMValueRef value, const char *name) {
  unsigned intrinsic = intrinsic_of(value);
  return intrinsic && intrinsic == intrinsic_named(name);
}

bool is_lifetime_marker(LLVMValueRef instruction) {
  return is_intrinsic(instruction, "llvm.lifetime.start") ||
         is_intrinsic(instruction, "llvm.lifetime.end");
}

bool is_annotation(LLVMValueRef instruction) {
  return intrinsic_of(instruction) &&
         (LLVMIsADbgInfoIntrinsic(instruction) || is_intrinsic(instruction, "llvm.assume") ||
          is_lifetime_marker(instruction) ||
          is_intrinsic(instruction, "llvm.experimental.noalias.scope.decl"));
}

unsigned integer_bits(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

bool is_floating(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMFloatTypeKind || LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

bool get_constant(LLVMValueRef value, int64_t *constant) {
  unsigned bits = integer_bits(LLVMTypeOf(value));
  if (!LLVMIsAConstantInt(value) || bits == 0 || bits > 64)
    return false;
  *constant = LLVMConstIntGetSExtValue(value);
  return true;
}

bool is_plain_access(LLVMValueRef instruction) {
  return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
         SAFE(!LLVMGetVolatile(instruction)) &&
         SAFE(LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic);
}

LLVMValueRef access_pointer(LLVMValueRef access) {
  return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

LLVMTypeRef access_type(LLVMValueRef access) {
  return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (LLVMGetIncomingBlock(phi, i) == block)
      return LLVMGetIncomingValue(phi, i);
  return NULL;
}

LLVMIntPredicate inverse_predicate(LLVMIntPredicate predicate) {
  static const LLVMIntPredicate inverse[] = {LLVMIntNE,  LLVMIntEQ,  LLVMIntULE, LLVMIntULT,
                                             LLVMIntUGE, LLVMIntUGT, LLVMIntSLE, LLVMIntSLT,
                                             LLVMIntSGE, LLVMIntSGT};
  return inverse[predicate - LLVMIntEQ];
}

LLVMIntPredicate swapped_predicate(LLVMIntPredicate predicate) {
  static const LLVMIntPredicate swapped[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntULT, LLVMIntULE,
                                             LLVMIntUGT, LLVMIntUGE, LLVMIntSLT, LLVMIntSLE,
                                             LLVMIntSGT, LLVMIntSGE};
  return swapped[predicate - LLVMIntEQ];
}

bool is_signed_predicate(LLVMIntPredicate predicate) { return predicate >= LLVMIntSGT; }

unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool has_attribute(LLVMValueRef function, const char *name) {
  unsigned kind = attribute_kind(name);
  return kind ? LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind)
              : LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name,
                                              (unsigned)strlen(name));
}

bool is_freestanding(Context *context) {
  return has_attribute(LoopxGetFunctionValue(context->function), "no-builtins");
}

BlockList predecessors_of(Context *context, LLVMBasicBlockRef block) {
  unsigned count = LoopxGetPredecessors(block, NULL);
  BlockList blocks = {NEW_ARRAY(context->arena, LLVMBasicBlockRef, count), count, count};
  LoopxGetPredecessors(block, blocks.items);
  return blocks;
}

LoopxLoopRef loop_headed_by(Context *context, LLVMBasicBlockRef block) {
  LoopxLoopRef loop = LoopxGetLoopFor(context->function, block);
  return loop && LoopxGetLoopHeader(loop) == block ? loop : NULL;
}

BlockList loop_blocks(Context *context, LoopxLoopRef loop) {
  unsigned count = LoopxCountLoopBlocks(loop);
  BlockList blocks = {NEW_ARRAY(context->arena, LLVMBasicBlockRef, count), count, count};
  LoopxGetLoopBlocks(context->function, loop, blocks.items);
  return blocks;
}

ValueList loop_instructions(Context *context, LoopxLoopRef loop) {
  ValueList instructions = {0};
  BlockList blocks = loop_blocks(context, loop);
  FOR_EACH (block, blocks)
    FOR_EACH_INSTRUCTION (instruction, block)
      LIST_PUSH(context->arena, instructions, instruction);
  return instructions;
}

unsigned loop_size(Context *context, LoopxLoopRef loop) {
  unsigned size = 0;
  BlockList blocks = loop_blocks(context, loop);
  FOR_EACH (block, blocks)
    FOR_EACH_INSTRUCTION (instruction, block)
      size += !is_annotation(instruction);
  return size;
}

bool defined_in_loop(LoopxLoopRef loop, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && LoopxLoopContainsBlock(loop, LLVMGetInstructionParent(value));
}

bool is_innermost(Context *context, LoopxLoopRef loop) {
  return LoopxCountSubLoops(context->function, loop) == 0;
}

unsigned loop_height(Context *context, LoopxLoopRef loop) {
  unsigned deepest = 0;
  for (unsigned i = 0; i < LoopxCountSubLoops(context->function, loop); i++) {
    unsigned depth = loop_height(context, LoopxGetSubLoop(context->function, loop, i));
    deepest = MAX(deepest, depth);
  }
  return deepest + 1;
}
