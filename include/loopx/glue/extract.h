/* Moving a region of blocks to a function of its own, debug information included. */
#ifndef LOOPX_GLUE_EXTRACT_H
#define LOOPX_GLUE_EXTRACT_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

/* Whether the pass may be running inside a walk of the call graph, where functions that refer to
   one another cannot be added. */
bool LoopxMayBeInCallGraphWalk(LoopxFunctionRef F);

/* The blocks have one entry, which comes first, and one exit, and define nothing that is used
   outside. The new function is internal, is named `Original.Suffix`, and has the pipeline run on
   it. With Packed it takes one pointer to all of its inputs. Returns the call. */
LLVMValueRef LoopxExtractBlocks(LoopxFunctionRef Original, LLVMBasicBlockRef *Blocks,
                                unsigned Count, bool Packed, const char *Suffix,
                                const char *Pipeline);

LLVM_C_EXTERN_C_END

#endif
