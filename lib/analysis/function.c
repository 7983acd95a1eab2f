#include "analysis/function.h"

unsigned function_size(LLVMValueRef function) {
  unsigned size = 0;
  FOR_EACH_BLOCK (block, function)
    FOR_EACH_INSTRUCTION (instruction, block)
      size += !is_annotation(instruction);
  return size;
}
