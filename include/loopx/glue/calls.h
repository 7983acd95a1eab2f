/* Inlining, and the folding of constants and addresses that finds what to inline. */
#ifndef LOOPX_GLUE_CALLS_H
#define LOOPX_GLUE_CALLS_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

/* Whether the callee's body is the one that will run, and F could hold it. Cost plays no part. */
bool LoopxCanInline(LoopxFunctionRef F, LLVMValueRef Callee);

/* False if the body calls itself, or holds something that cannot move to another function. */
bool LoopxIsInlineViable(LLVMValueRef Callee);

/* The call must be direct. If LLVM refuses, it stays as it is. */
bool LoopxInlineCall(LLVMValueRef Call);

/* Makes an indirect call `Condition ? Callee(...) : the call`, and returns the direct call. */
LLVMValueRef LoopxPromoteCall(LLVMValueRef Call, LLVMValueRef Callee, LLVMValueRef Condition);

/* As LoopxCopyFunction, for another function of F's module. */
LoopxFunctionRef LoopxCopyCallee(LoopxFunctionRef F, LLVMValueRef Callee);

/* Returns the base, and sets Offset to the pointer's constant distance from it in bytes. */
LLVMValueRef LoopxStripOffsets(LLVMTargetDataRef Layout, LLVMValueRef Pointer, int64_t *Offset);

/* Whether the linker will keep this initial value of the global variable. */
bool LoopxHasFinalInitializer(LLVMValueRef Variable);

/* The pointer that an aggregate constant holds at that offset, or null. */
LLVMValueRef LoopxReadConstantPointer(LLVMTargetDataRef Layout, LLVMValueRef Aggregate,
                                      int64_t Offset);

/* The instruction's result if all its operands, callee included, were those constants; or null. */
LLVMValueRef LoopxFoldInstruction(LLVMValueRef Instruction, LLVMValueRef *Operands);

/* In bytes, or 0 if the module does not say. */
unsigned LoopxGetWideCharacterSize(LoopxFunctionRef F);

/* Where a conditional branch or a switch goes if its condition is that constant. */
LLVMBasicBlockRef LoopxGetSuccessorFor(LLVMValueRef Terminator, LLVMValueRef Condition);

LLVM_C_EXTERN_C_END

#endif
