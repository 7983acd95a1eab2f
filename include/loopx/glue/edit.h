/* Mechanical edits that LLVM-C lacks. None keeps the analyses up to date. */
#ifndef LOOPX_GLUE_EDIT_H
#define LOOPX_GLUE_EDIT_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct LoopxOpaqueValueMap *LoopxValueMapRef;

LoopxValueMapRef LoopxCreateValueMap(void);
void LoopxDisposeValueMap(LoopxValueMapRef Map);
void LoopxMapValue(LoopxValueMapRef Map, LLVMValueRef From, LLVMValueRef To);

/* The value itself if it is not mapped. Blocks are values too. */
LLVMValueRef LoopxGetMappedValue(LoopxValueMapRef Map, LLVMValueRef Value);

/* Appends copies to the function, rewritten through Map, which receives each block and
   instruction. Alias scopes declared in the blocks are made anew for the copies. Phis in the
   blocks' successors are not updated. */
void LoopxCloneBlocks(LLVMBasicBlockRef *Blocks, unsigned Count, LoopxValueMapRef Map);

/* Moves the instruction and all that follows it to a new block, which the old one branches to. */
LLVMBasicBlockRef LoopxSplitBlockBefore(LLVMValueRef Instruction);

void LoopxBuildLifetime(LLVMBuilderRef Builder, LLVMValueRef Alloca, bool Start);

void LoopxMoveBefore(LLVMValueRef Instruction, LLVMValueRef Position);
void LoopxSetIncomingBlock(LLVMValueRef Phi, unsigned Index, LLVMBasicBlockRef Block);
void LoopxRemoveIncoming(LLVMValueRef Phi, unsigned Index);

/* nsw, nuw, exact, inbounds and the like; and attributes and metadata such as noundef and range. */
void LoopxDropPoisonFlags(LLVMValueRef Instruction);
void LoopxDropUndefinedBehaviourAnnotations(LLVMValueRef Instruction);

/* Copies wrap, exact and fast-math flags, if To is an instruction. */
void LoopxCopyFlags(LLVMValueRef From, LLVMValueRef To);

void LoopxDeleteUnreachableBlocks(LoopxFunctionRef F);

LLVM_C_EXTERN_C_END

#endif
