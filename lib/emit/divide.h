/* Division by a value that is known before a loop, as multiplication. Nothing here traps: a divisor
   of 0 gives a meaningless result, where the program would not have divided. */
#ifndef LOOPX_EMIT_DIVIDE_H
#define LOOPX_EMIT_DIVIDE_H

#include "support/context.h"

typedef enum {
  /* Floating point, which vectorises. The reciprocal is a little too great, by more than all
     rounding, and by too little to carry a quotient over a whole number. */
  BY_FLOAT,  /* For dividends of at most FLOAT_DIVIDEND_BITS. */
  BY_DOUBLE, /* For dividends of at most 32 bits. */

  /* A reciprocal twice as wide as the operands, which is exact (Lemire, Kaser and Kurz). */
  BY_WIDE_PRODUCT,

  /* A reciprocal as wide as the operands. The quotient may fall short by one (Barrett). */
  BY_CORRECTED_PRODUCT,
} DivisionMethod;

enum { FLOAT_DIVIDEND_BITS = 18 };

typedef struct {
  DivisionMethod method;
  bool is_signed;
  LLVMValueRef divisor, magnitude, inverse;
} Reciprocal;

/* At least 1, from a frozen divisor. */
LLVMValueRef build_safe_magnitude(Context *context, LLVMValueRef divisor, bool is_signed);

/* The divisor must be frozen. */
Reciprocal build_reciprocal(Context *context, DivisionMethod method, LLVMValueRef divisor,
                            bool is_signed);

/* `top_bit` says whether the dividend may have its highest bit set. */
LLVMValueRef build_divided(Context *context, const Reciprocal *reciprocal, LLVMValueRef dividend,
                           bool top_bit, bool is_remainder);

/* For BY_CORRECTED_PRODUCT and an unsigned dividend: the remainder, or that plus the divisor. */
LLVMValueRef build_rough_remainder(Context *context, const Reciprocal *reciprocal,
                                   LLVMValueRef dividend);

/* The remainder of an unsigned value that is less than twice the magnitude. */
LLVMValueRef build_reduced(Context *context, LLVMValueRef value, LLVMValueRef magnitude);

#endif
