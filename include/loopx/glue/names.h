/* Symbols as the source spells them. */
#ifndef LOOPX_GLUE_NAMES_H
#define LOOPX_GLUE_NAMES_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

/* A C++ function's qualified name, without its parameters, for `free`. Null for other symbols. */
char *LoopxDemangleFunctionName(const char *Symbol);

LLVM_C_EXTERN_C_END

#endif
