/* Facts about the target. */
#ifndef LOOPX_GLUE_TARGET_H
#define LOOPX_GLUE_TARGET_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

/* The preferred width, or 0 where there are no vector registers. */
unsigned LoopxGetVectorBits(LoopxFunctionRef F);
unsigned LoopxCountVectorRegisters(LoopxFunctionRef F);

/* Whether the function's subtarget has a feature such as "+avx2". */
bool LoopxHasTargetFeature(LoopxFunctionRef F, const char *Feature);

/* For an x86 module: whether assembly is printed as under -masm=intel. */
bool LoopxWritesIntelSyntax(LLVMModuleRef M);

/* Whether the intrinsic applies to vectors lane by lane, and which operands then stay scalar. */
bool LoopxIsLanewiseIntrinsic(unsigned Intrinsic);
bool LoopxIsScalarOperand(unsigned Intrinsic, unsigned Index);

/* A call of an intrinsic whose overloads follow from the types given. */
LLVMValueRef LoopxBuildIntrinsic(LLVMBuilderRef Builder, unsigned Intrinsic, LLVMTypeRef Result,
                                 LLVMValueRef *Arguments, unsigned Count);

/* A vector of pointers makes these a gather and a scatter. Lanes left out load as zero. */
LLVMValueRef LoopxBuildMaskedLoad(LLVMBuilderRef Builder, LLVMTypeRef Type, LLVMValueRef Pointer,
                                  unsigned Alignment, LLVMValueRef Mask);
LLVMValueRef LoopxBuildMaskedStore(LLVMBuilderRef Builder, LLVMValueRef Value, LLVMValueRef Pointer,
                                   unsigned Alignment, LLVMValueRef Mask);

LLVM_C_EXTERN_C_END

#endif
