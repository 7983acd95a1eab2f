#include "emit/region.h"

#include "emit/build.h"

BlockList blocks_between(Context *context, LLVMBasicBlockRef entry, LLVMBasicBlockRef exit) {
  BlockList blocks = {0};
  Map seen = {0};
  LIST_PUSH(context->arena, blocks, entry);
  map_put(context->arena, &seen, exit, exit);
  FOR_EACH (block, blocks) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      LLVMBasicBlockRef successor = LLVMGetSuccessor(branch, i);
      if (map_get(&seen, successor))
        continue;
      map_put(context->arena, &seen, successor, successor);
      LIST_PUSH(context->arena, blocks, successor);
    }
  }
  return blocks;
}

bool is_thread_local(LLVMValueRef value) {
  if (LLVMIsAGlobalVariable(value))
    return LLVMIsThreadLocal(value);
  bool is_derived = LLVMIsAConstantExpr(value) || LLVMIsAGlobalAlias(value);
  for (int i = 0; is_derived && i < LLVMGetNumOperands(value); i++)
    if (is_thread_local(LLVMGetOperand(value, (unsigned)i)))
      return true;
  return false;
}

static bool is_inside_global(LLVMValueRef address) {
  while (LLVMIsAGetElementPtrInst(address) || LLVMIsAConstantExpr(address))
    address = LLVMGetOperand(address, 0);
  return LLVMIsAGlobalVariable(address) && !is_thread_local(address);
}

static void recompute_for(Context *context, LLVMValueRef user) {
  for (unsigned i = 0; !LLVMIsAPHINode(user) && i < (unsigned)LLVMGetNumOperands(user); i++) {
    LLVMValueRef address = LLVMGetOperand(user, i);
    if (!LLVMIsAGetElementPtrInst(address) || !is_inside_global(address))
      continue;
    LLVMValueRef copy = LLVMInstructionClone(address);
    build_before(context, user);
    LLVMInsertIntoBuilder(context->builder, copy);
    LLVMSetOperand(user, i, copy);
    recompute_for(context, copy);
  }
}

void recompute_global_addresses(Context *context, BlockList blocks) {
  FOR_EACH (block, blocks)
    FOR_EACH_INSTRUCTION (instruction, block)
      PRECAUTION(recompute_for(context, instruction));
}
