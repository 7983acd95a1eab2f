/* Moving code to a function of its own. */
#ifndef LOOPX_GLUE_OUTLINE_H
#define LOOPX_GLUE_OUTLINE_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

/* False where the pass may be running inside a walk of the call graph. */
bool LoopxMayAddFunctions(LoopxFunctionRef F);

/* Moves the blocks from First to the end of the function, which end in one `ret`, to an internal
   function that only reads memory and keeps its caller's registers. The stack slots that they use
   go with them. The pipeline is run on it, and an equal function of that name is used instead if
   there is one. Returns the call, made at the builder. */
LLVMValueRef LoopxOutlineReader(LoopxFunctionRef F, LLVMBuilderRef Builder, LLVMBasicBlockRef First,
                                LLVMTypeRef Result, const char *Name, const char *Pipeline);

LLVM_C_EXTERN_C_END

#endif
