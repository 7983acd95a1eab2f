/* Loop info and dominators. */
#ifndef LOOPX_GLUE_LOOPS_H
#define LOOPX_GLUE_LOOPS_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

/* A null Parent stands for the function. */
unsigned LoopxCountSubLoops(LoopxFunctionRef F, LoopxLoopRef Parent);
LoopxLoopRef LoopxGetSubLoop(LoopxFunctionRef F, LoopxLoopRef Parent, unsigned Index);
LoopxLoopRef LoopxGetParentLoop(LoopxLoopRef Loop);
LoopxLoopRef LoopxGetLoopFor(LoopxFunctionRef F, LLVMBasicBlockRef Block);

/* Each but the header is null unless the loop has exactly one. */
LLVMBasicBlockRef LoopxGetLoopHeader(LoopxLoopRef Loop);
LLVMBasicBlockRef LoopxGetLoopPreheader(LoopxLoopRef Loop);
LLVMBasicBlockRef LoopxGetLoopLatch(LoopxLoopRef Loop);
LLVMBasicBlockRef LoopxGetLoopExiting(LoopxLoopRef Loop);
LLVMBasicBlockRef LoopxGetLoopExit(LoopxLoopRef Loop);

bool LoopxLoopContainsBlock(LoopxLoopRef Loop, LLVMBasicBlockRef Block);
bool LoopxIsLoopSimplified(LoopxLoopRef Loop);
bool LoopxIsLoopIrreducibleInside(LoopxFunctionRef F, LoopxLoopRef Loop);
bool LoopxIsLoopSafeToClone(LoopxLoopRef Loop);

/* The blocks of the loop and of the loops inside it, in reverse post-order. */
unsigned LoopxCountLoopBlocks(LoopxLoopRef Loop);
void LoopxGetLoopBlocks(LoopxFunctionRef F, LoopxLoopRef Loop, LLVMBasicBlockRef *Blocks);

LLVMMetadataRef LoopxGetLoopLocation(LoopxLoopRef Loop);

/* Reads `!{!"Name", Value}` from `llvm.loop`; an entry without a value reads as 1. */
bool LoopxGetLoopOption(LoopxLoopRef Loop, const char *Name, int64_t *Value);

/* Adds such an entry to the `llvm.loop` of a latch's branch. A negative Value is left out. */
void LoopxAddLoopOption(LLVMValueRef Branch, const char *Name, int Value);

bool LoopxBlockDominates(LoopxFunctionRef F, LLVMBasicBlockRef A, LLVMBasicBlockRef B);
LLVMBasicBlockRef LoopxGetImmediateDominator(LoopxFunctionRef F, LLVMBasicBlockRef Block);

/* One for each edge into the block. Predecessors may be null, to count them. */
unsigned LoopxGetPredecessors(LLVMBasicBlockRef Block, LLVMBasicBlockRef *Predecessors);

LLVM_C_EXTERN_C_END

#endif
