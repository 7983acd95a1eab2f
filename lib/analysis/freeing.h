/* LLVM calls a C++ reference readable for the whole of a function, even one that frees it. */
#ifndef LOOPX_ANALYSIS_FREEING_H
#define LOOPX_ANALYSIS_FREEING_H

#include "analysis/ir.h"

/* Whether the function may free something and then go on. */
bool may_free(LLVMValueRef function);

/* Whether the current function may free what the pointer points into. */
bool may_be_freed(Context *context, LLVMValueRef pointer);

#endif
