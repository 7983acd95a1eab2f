#include "emit/integer.h"

#include "analysis/ir.h"
#include "emit/build.h"
#include "loopx/glue/target.h"

LLVMValueRef build_bit_count(Context *context, const char *name, LLVMValueRef value) {
  bool counts_zeros = strcmp(name, "llvm.cttz") == 0 || strcmp(name, "llvm.ctlz") == 0;
  LLVMValueRef arguments[] = {value, LLVMConstNull(LLVMInt1TypeInContext(context->llvm))};
  return LoopxBuildIntrinsic(context->builder, intrinsic_named(name), LLVMTypeOf(value), arguments,
                             counts_zeros ? 2 : 1);
}

LLVMValueRef build_magnitude(Context *context, LLVMValueRef value) {
  return build_binary_intrinsic(context, "llvm.abs", value,
                                LLVMConstNull(LLVMInt1TypeInContext(context->llvm)));
}

LLVMValueRef build_high_product(Context *context, LLVMValueRef a, LLVMValueRef b) {
  LLVMBuilderRef builder = context->builder;
  unsigned bits = integer_bits(LLVMTypeOf(a));
  LLVMTypeRef wide = LLVMIntTypeInContext(context->llvm, 2 * bits);
  LLVMValueRef left = LLVMBuildZExt(builder, a, wide, "");
  LLVMValueRef product = LLVMBuildNUWMul(builder, left, LLVMBuildZExt(builder, b, wide, ""), "");
  return LLVMBuildTrunc(builder, build_with(context, product, LLVMLShr, bits), LLVMTypeOf(a), "");
}

LLVMValueRef build_compare(Context *context, LLVMValueRef value, LLVMIntPredicate predicate,
                           int64_t constant) {
  return LLVMBuildICmp(context->builder, predicate, value, constant_of(LLVMTypeOf(value), constant),
                       "");
}

LLVMValueRef build_with(Context *context, LLVMValueRef value, LLVMOpcode opcode, int64_t constant) {
  return LLVMBuildBinOp(context->builder, opcode, value, constant_of(LLVMTypeOf(value), constant),
                        "");
}

LLVMValueRef build_with_sign(Context *context, LLVMValueRef value, LLVMValueRef sign) {
  LLVMValueRef mask = build_with(context, sign, LLVMAShr, integer_bits(LLVMTypeOf(sign)) - 1);
  return LLVMBuildSub(context->builder, LLVMBuildXor(context->builder, value, mask, ""), mask, "");
}

LLVMValueRef build_stepped(Context *context, LLVMValueRef value, LLVMValueRef step) {
  return integer_bits(LLVMTypeOf(value)) ? LLVMBuildAdd(context->builder, value, step, "")
                                         : build_offset(context, value, step);
}
