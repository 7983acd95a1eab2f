/* Small questions about whole functions, for the passes that look across calls. */
#ifndef LOOPX_ANALYSIS_FUNCTION_H
#define LOOPX_ANALYSIS_FUNCTION_H

#include "analysis/ir.h"

#define FOR_EACH_BLOCK(block, function)                                                            \
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                          \
       block = LLVMGetNextBasicBlock(block))

/* Instructions, not counting annotations. */
unsigned function_size(LLVMValueRef function);

/* The same of one instruction, if all that it calls were inlined; at most `limit`. */
unsigned size_once_inlined(LLVMValueRef instruction, unsigned limit);

#endif
