/* Whole functions: working copies, analyses and LLVM's clean-up passes. */
#ifndef LOOPX_GLUE_FUNCTION_H
#define LOOPX_GLUE_FUNCTION_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

/* Zeroed memory for `free`. Exhaustion goes to LLVM's handler, as it does for LLVM itself. */
void *LoopxAllocate(size_t Size);

LLVMValueRef LoopxGetFunctionValue(LoopxFunctionRef F);
bool LoopxHasCycle(LoopxFunctionRef F);
bool LoopxHasAddressTakenBlock(LoopxFunctionRef F);
bool LoopxUsesScalableVectors(LoopxFunctionRef F);
bool LoopxCallsReturnsTwice(LoopxFunctionRef F);

/* An unnamed twin in the same module. It ends with LoopxDisposeCopy. */
LoopxFunctionRef LoopxCopyFunction(LoopxFunctionRef F);
void LoopxReplaceBodyWithCopy(LoopxFunctionRef F, LoopxFunctionRef Copy);
void LoopxDisposeCopy(LoopxFunctionRef Copy);

/* Another function of the module, such as one that was cut out of F. */
LoopxFunctionRef LoopxOpenFunction(LoopxFunctionRef F, LLVMValueRef Other);
void LoopxCloseFunction(LoopxFunctionRef Other);

void LoopxInvalidateAnalyses(LoopxFunctionRef F);

/* Runs a function pipeline in `opt`'s syntax. */
void LoopxRunPasses(LoopxFunctionRef F, const char *Pipeline);

/* If the IR is broken, raises a compile error that names the pass. */
bool LoopxVerifyFunction(LoopxFunctionRef F, const char *Pass);

/* A reference that reads as null once the value is deleted. It lives as long as F. */
unsigned LoopxWatchValue(LoopxFunctionRef F, LLVMValueRef Value);
LLVMValueRef LoopxGetWatchedValue(LoopxFunctionRef F, unsigned Watch);

typedef enum { LoopxRemarkPassed, LoopxRemarkMissed } LoopxRemarkKind;

bool LoopxRemarksWanted(LoopxFunctionRef F);

/* How often the profile says that the block ran, or -1 without a profile. */
int64_t LoopxGetBlockCount(LoopxFunctionRef F, LLVMBasicBlockRef Block);

/* Location and Advice may be null. */
void LoopxEmitRemark(LoopxFunctionRef F, LoopxRemarkKind Kind, const char *Pass,
                     LLVMMetadataRef Location, int64_t Hotness, const char *Text,
                     const char *Advice);

LLVM_C_EXTERN_C_END

#endif
