/* Keeps loop info valid through edits, as a pass inside `loop(...)` must. */
#ifndef LOOPX_GLUE_RESHAPE_H
#define LOOPX_GLUE_RESHAPE_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

/* A new block joins the loop and those round it. A null loop stands for the function. */
void LoopxAddBlockToLoop(LoopxFunctionRef F, LoopxLoopRef Loop, LLVMBasicBlockRef Block);

/* Says that the loop is now entered at that block, and restores its preheader and exit blocks. */
void LoopxSetLoopHeader(LoopxFunctionRef F, LoopxLoopRef Loop, LLVMBasicBlockRef Header);

LLVM_C_EXTERN_C_END

#endif
