/* Rebuilding an instruction on new operands, scalar or vector, and the small vector idioms that
   every vector emitter needs. */
#ifndef LOOPX_EMIT_WIDEN_H
#define LOOPX_EMIT_WIDEN_H

#include "support/context.h"

/* 0 for a scalar type. */
unsigned lane_count(LLVMTypeRef type);

/* Whether the instruction computes a scalar from scalars, and has a form that does so lane by
   lane. It may still trap, as a division does. */
bool is_widenable(LLVMValueRef instruction);

/* The operands that build_like takes: all but a callee. */
unsigned count_inputs(LLVMValueRef instruction);

/* Whether one widened instruction can stand for both. The model must be widenable. */
bool is_same_operation(LLVMValueRef model, LLVMValueRef other);

/* Whether that operand must be the same in all lanes, like the exponent of `llvm.powi`. */
bool input_stays_scalar(LLVMValueRef instruction, unsigned index);

/* The model's operation on other operands. If any is a vector, the model must be widenable, and
   scalars are splatted where they need to be. If none is, the model may be any instruction without
   side effects but a phi. Fast-math flags other than nnan and ninf are always kept. */
LLVMValueRef build_like(Context *context, LLVMValueRef model, LLVMValueRef *operands,
                        bool keep_poison_flags);

/* A vector is returned as it is. */
LLVMValueRef build_splat(Context *context, LLVMValueRef value, unsigned lanes);

/* The constant <0, step, 2 * step, ...>, of a scalar integer type. It wraps. */
LLVMValueRef build_lane_numbers(LLVMTypeRef type, unsigned lanes, int64_t step);

/* Lanes first, first + step, ... of a vector. */
LLVMValueRef build_lanes(Context *context, LLVMValueRef vector, unsigned first, int step,
                         unsigned lanes);
LLVMValueRef build_reverse(Context *context, LLVMValueRef vector);

/* A scalar mask is returned as it is. One poison lane poisons the answer. */
LLVMValueRef build_any(Context *context, LLVMValueRef mask);
LLVMValueRef build_all(Context *context, LLVMValueRef mask);

#endif
