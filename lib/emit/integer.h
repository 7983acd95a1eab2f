/* Integer arithmetic that takes more than one call of the builder. */
#ifndef LOOPX_EMIT_INTEGER_H
#define LOOPX_EMIT_INTEGER_H

#include "support/context.h"

/* "llvm.ctpop", "llvm.bitreverse", "llvm.cttz" or "llvm.ctlz". Zero has as many zeros as bits. */
LLVMValueRef build_bit_count(Context *context, const char *name, LLVMValueRef value);

/* Unsigned, so that the most negative number has one too. */
LLVMValueRef build_magnitude(Context *context, LLVMValueRef value);

/* The upper half of the full unsigned product. */
LLVMValueRef build_high_product(Context *context, LLVMValueRef a, LLVMValueRef b);

/* A comparison with a constant. */
LLVMValueRef build_compare(Context *context, LLVMValueRef value, LLVMIntPredicate predicate,
                           int64_t constant);

/* An operation with a constant on the right. */
LLVMValueRef build_with(Context *context, LLVMValueRef value, LLVMOpcode opcode, int64_t constant);

/* The value, negated if `sign` is negative. */
LLVMValueRef build_with_sign(Context *context, LLVMValueRef value, LLVMValueRef sign);

/* An integer or a pointer plus a step, wrapping. */
LLVMValueRef build_stepped(Context *context, LLVMValueRef value, LLVMValueRef step);

#endif
