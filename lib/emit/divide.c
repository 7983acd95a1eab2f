#include "emit/divide.h"

#include "analysis/ir.h"
#include "emit/build.h"
#include "emit/integer.h"

LLVMValueRef build_safe_magnitude(Context *context, LLVMValueRef divisor, bool is_signed) {
  LLVMValueRef magnitude = is_signed ? build_magnitude(context, divisor) : divisor;
  PRECAUTION(magnitude = build_binary_intrinsic(context, "llvm.umax", magnitude,
                                                constant_of(LLVMTypeOf(divisor), 1)));
  return magnitude;
}

static LLVMValueRef build_real(Context *context, LLVMValueRef value, bool is_signed,
                               LLVMTypeRef type) {
  return LLVMBuildCast(context->builder, is_signed ? LLVMSIToFP : LLVMUIToFP, value, type, "");
}

static LLVMValueRef build_real_inverse(Context *context, const Reciprocal *reciprocal) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef real = LLVMDoubleTypeInContext(context->llvm);
  LLVMValueRef divisor = reciprocal->divisor;
  /* Dividing by zero would raise a floating-point exception, which a program may trap. */
  PRECAUTION(divisor = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, divisor, ""),
                                       constant_of(LLVMTypeOf(divisor), 1), divisor, ""));
  bool is_float = reciprocal->method == BY_FLOAT;
  LLVMValueRef inverse =
      LLVMBuildFDiv(builder, LLVMConstReal(real, 1 + (is_float ? 0x1p-20 : 0x1p-40)),
                    build_real(context, divisor, reciprocal->is_signed, real), "inverse");
  return is_float ? LLVMBuildFPTrunc(builder, inverse, LLVMFloatTypeInContext(context->llvm), "")
                  : inverse;
}

Reciprocal build_reciprocal(Context *context, DivisionMethod method, LLVMValueRef divisor,
                            bool is_signed) {
  Reciprocal reciprocal = {.method = method, .is_signed = is_signed, .divisor = divisor};
  if (method == BY_FLOAT || method == BY_DOUBLE) {
    reciprocal.inverse = build_real_inverse(context, &reciprocal);
    return reciprocal;
  }
  unsigned bits = integer_bits(LLVMTypeOf(divisor)) << (method == BY_WIDE_PRODUCT);
  LLVMTypeRef type = LLVMIntTypeInContext(context->llvm, bits);
  reciprocal.magnitude =
      LLVMBuildZExt(context->builder, build_safe_magnitude(context, divisor, is_signed), type, "");
  reciprocal.inverse =
      LLVMBuildUDiv(context->builder, LLVMConstAllOnes(type), reciprocal.magnitude, "inverse");
  return reciprocal;
}

static LLVMValueRef build_real_quotient(Context *context, const Reciprocal *reciprocal,
                                        LLVMValueRef dividend, bool top_bit) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context->llvm), type = LLVMTypeOf(dividend);
  /* Signed conversions are the quicker. */
  bool is_signed = reciprocal->is_signed || SAFE(!top_bit) || integer_bits(type) < 32;
  LLVMValueRef word = LLVMBuildIntCast2(builder, dividend, i32, reciprocal->is_signed, "");
  LLVMValueRef real = build_real(context, word, is_signed, LLVMTypeOf(reciprocal->inverse));
  real = LLVMBuildFMul(builder, real, reciprocal->inverse, "");
  word = LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, real, i32, "");
  return LLVMBuildIntCast2(builder, word, type, reciprocal->is_signed, "");
}

static LLVMValueRef build_rest(Context *context, LLVMValueRef dividend, LLVMValueRef quotient,
                               LLVMValueRef divisor) {
  return LLVMBuildSub(context->builder, dividend,
                      LLVMBuildMul(context->builder, quotient, divisor, ""), "");
}

LLVMValueRef build_rough_remainder(Context *context, const Reciprocal *reciprocal,
                                   LLVMValueRef dividend) {
  return build_rest(context, dividend, build_high_product(context, dividend, reciprocal->inverse),
                    reciprocal->magnitude);
}

LLVMValueRef build_reduced(Context *context, LLVMValueRef value, LLVMValueRef magnitude) {
  return build_binary_intrinsic(context, "llvm.umin", value,
                                LLVMBuildSub(context->builder, value, magnitude, ""));
}

static LLVMValueRef build_unsigned(Context *context, const Reciprocal *reciprocal,
                                   LLVMValueRef dividend, bool is_remainder) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(dividend);
  LLVMValueRef inverse = reciprocal->inverse, magnitude = reciprocal->magnitude;
  if (reciprocal->method == BY_WIDE_PRODUCT) {
    /* The inverse is rounded down. So the quotient rounds the dividend up, and the remainder, which
       is the fraction times the divisor, rounds the inverse up. */
    LLVMValueRef wide = LLVMBuildZExt(builder, dividend, LLVMTypeOf(inverse), "");
    LLVMValueRef factor =
        is_remainder ? LLVMBuildMul(builder, wide, build_with(context, inverse, LLVMAdd, 1), "")
                     : build_with(context, wide, LLVMAdd, 1);
    return LLVMBuildTrunc(
        builder, build_high_product(context, factor, is_remainder ? magnitude : inverse), type, "");
  }
  LLVMValueRef rough = build_rough_remainder(context, reciprocal, dividend);
  if (is_remainder)
    return build_reduced(context, rough, magnitude);
  LLVMValueRef falls_short = LLVMBuildICmp(builder, LLVMIntUGE, rough, magnitude, "");
  return LLVMBuildAdd(builder, build_high_product(context, dividend, inverse),
                      LLVMBuildZExt(builder, falls_short, type, ""), "");
}

LLVMValueRef build_divided(Context *context, const Reciprocal *reciprocal, LLVMValueRef dividend,
                           bool top_bit, bool is_remainder) {
  LLVMBuilderRef builder = context->builder;
  bool is_real = reciprocal->method == BY_FLOAT || reciprocal->method == BY_DOUBLE;
  if (is_real && !is_remainder)
    return build_real_quotient(context, reciprocal, dividend, top_bit);
  PRECAUTION(dividend = LLVMBuildFreeze(builder, dividend, ""));
  if (is_real)
    return build_rest(context, dividend,
                      build_real_quotient(context, reciprocal, dividend, top_bit),
                      reciprocal->divisor);
  if (!reciprocal->is_signed || (is_remainder && SAFE(!top_bit)))
    return build_unsigned(context, reciprocal, dividend, is_remainder);
  LLVMValueRef result = build_unsigned(
      context, reciprocal, top_bit ? build_magnitude(context, dividend) : dividend, is_remainder);
  LLVMValueRef signs = reciprocal->divisor;
  if (top_bit)
    signs = is_remainder ? dividend : LLVMBuildXor(builder, dividend, signs, "");
  return build_with_sign(context, result, signs);
}
