#include "analysis/function.h"

unsigned function_size(LLVMValueRef function) {
  unsigned size = 0;
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block)
      size += !is_annotation(instruction);
  return size;
}

unsigned size_once_inlined(LLVMValueRef instruction, unsigned limit) {
  LLVMValueRef callee =
      is_call_site(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
  unsigned size = !is_annotation(instruction);
  if (!callee || has_attribute(callee, "noinline"))
    return size;
  FOR_EACH_BLOCK (block, callee)
    FOR_EACH_INSTRUCTION (inner, block) {
      if (size >= limit)
        return limit;
      size += size_once_inlined(inner, limit - size);
    }
  return size;
}
