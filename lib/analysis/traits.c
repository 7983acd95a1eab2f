#include "analysis/traits.h"

bool is_header_phi(LoopxLoopRef loop, LLVMValueRef value) {
  return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == LoopxGetLoopHeader(loop);
}

bool is_effect_free(LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  if (LLVMIsATerminatorInst(instruction))
    return SAFE(opcode == LLVMBr || opcode == LLVMSwitch);
  return is_annotation(instruction) ||
         (SAFE(opcode != LLVMAlloca) && !UNSAFE(LoopxMayWriteMemory(instruction)) &&
          SAFE(LoopxAlwaysContinues(instruction)));
}

bool is_effect_free_block(LLVMBasicBlockRef block) {
  FOR_EACH_INSTRUCTION (instruction, block)
    if (!is_effect_free(instruction))
      return false;
  return true;
}

bool is_effect_free_loop(Context *context, LoopxLoopRef loop) {
  BlockList blocks = loop_blocks(context, loop);
  FOR_EACH (block, blocks)
    if (!is_effect_free_block(block))
      return false;
  return true;
}

bool has_value(ValueList list, LLVMValueRef value) {
  FOR_EACH (item, list)
    if (item == value)
      return true;
  return false;
}

bool has_stack_slot(BlockList blocks) {
  FOR_EACH (block, blocks)
    FOR_EACH_INSTRUCTION (instruction, block)
      if (LLVMIsAAllocaInst(instruction))
        return true;
  return false;
}

bool has_call(Context *context, LoopxLoopRef loop) {
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions)
    if (is_call_site(instruction) && !is_annotation(instruction) &&
        (!intrinsic_of(instruction) || LoopxMayWriteMemory(instruction)))
      return true;
  return false;
}
