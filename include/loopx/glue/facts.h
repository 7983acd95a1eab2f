/* Facts about objects, switches and how often blocks run. */
#ifndef LOOPX_GLUE_FACTS_H
#define LOOPX_GLUE_FACTS_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

/* What the pointer is an offset from, and how many bytes can always be read there (maybe 0). */
LLVMValueRef LoopxGetReadableObject(LoopxFunctionRef F, LLVMValueRef Pointer, uint64_t *Size);

/* The constant that leads to a switch's successor. Successor 0 is the default, and has none. */
LLVMValueRef LoopxGetCaseValue(LLVMValueRef Switch, unsigned Successor);

/* Runs of the block for each call of the function: from a profile, or else LLVM's estimate. */
double LoopxGetBlockFrequency(LoopxFunctionRef F, LLVMBasicBlockRef Block);

LLVM_C_EXTERN_C_END

#endif
