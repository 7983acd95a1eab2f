/* What instructions read, write and may trap on. */
#ifndef LOOPX_GLUE_EFFECTS_H
#define LOOPX_GLUE_EFFECTS_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

bool LoopxMayReadMemory(LLVMValueRef Instruction);
bool LoopxMayWriteMemory(LLVMValueRef Instruction);

/* False if it may throw or never return. */
bool LoopxAlwaysContinues(LLVMValueRef Instruction);

/* Whether it could run just before At without trapping. At may be null: anywhere. */
bool LoopxIsSafeToSpeculate(LoopxFunctionRef F, LLVMValueRef Instruction, LLVMValueRef At);
bool LoopxIsDereferenceable(LoopxFunctionRef F, LLVMValueRef Pointer, uint64_t Size,
                            LLVMValueRef At);

/* Whether Other may touch (or write) memory that the load or store Access touches, in any pair of
   iterations. Scoped `noalias` metadata is not used: it may hold within one iteration only. */
bool LoopxMayTouch(LoopxFunctionRef F, LLVMValueRef Other, LLVMValueRef Access);
bool LoopxMayModify(LoopxFunctionRef F, LLVMValueRef Other, LLVMValueRef Access);

/* The C library function that the call is known to reach, or null. */
const char *LoopxGetLibraryCallName(LoopxFunctionRef F, LLVMValueRef Call, size_t *Length);

/* Whether a module may call that C library function. */
bool LoopxHasLibraryFunction(LoopxFunctionRef F, const char *Name);

/* The range of an integer of at most 64 bits, read as signed, unless it is poison. */
void LoopxGetSignedRange(LoopxFunctionRef F, LLVMValueRef Value, int64_t *Least, int64_t *Greatest);

bool LoopxMayBePoison(LoopxFunctionRef F, LLVMValueRef Value, LLVMValueRef At);

LLVM_C_EXTERN_C_END

#endif
