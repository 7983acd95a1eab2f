#include "emit/block_load.h"

#include "analysis/ir.h"
#include "emit/build.h"
#include "emit/widen.h"
#include "loopx/glue/target.h"

static bool has_feature(Context *context, const char *feature) {
  return LoopxHasTargetFeature(context->function, feature);
}

/* Memory is tagged in granules of 16 bytes on AArch64. */
unsigned aligned_block_bytes(Context *context, const Target *target) {
  if (target->architecture == ARCHITECTURE_AARCH64)
    return has_feature(context, "+neon") ? 16 : 0;
  if (target->architecture != ARCHITECTURE_X86 || !has_feature(context, "+sse2"))
    return 0;
  return target->vector_bytes >= 32 && has_feature(context, "+avx2") ? 32 : 16;
}

static LLVMTypeRef vector_of(Context *context, unsigned bits, unsigned lanes) {
  return LLVMVectorType(LLVMIntTypeInContext(context->llvm, bits), lanes);
}

static unsigned bytes_of(Context *context, LLVMTypeRef type) {
  return (unsigned)LLVMStoreSizeOfType(context->layout, type);
}

static void add_attribute(Context *context, LLVMValueRef call, LLVMAttributeIndex index,
                          const char *name, uint64_t value) {
  LLVMAddCallSiteAttribute(call, index,
                           LLVMCreateEnumAttribute(context->llvm, attribute_kind(name), value));
}

/* The values of LLVM's `memory` attribute. */
typedef enum { READS_NOTHING = 0, READS_THROUGH_ARGUMENT = 1 } Reads;

static LLVMValueRef build_assembly(Context *context, const char *text, const char *constraints,
                                   LLVMTypeRef result, LLVMValueRef argument, Reads reads) {
  LLVMTypeRef parameter = LLVMTypeOf(argument);
  LLVMTypeRef signature = LLVMFunctionType(result, &parameter, 1, false);
  /* The back end ignores the attributes, and would move a load that has no side effects. */
  LLVMValueRef assembly =
      LLVMGetInlineAsm(signature, text, strlen(text), constraints, strlen(constraints),
                       reads != READS_NOTHING, false, LLVMInlineAsmDialectATT, false);
  LLVMValueRef call = LLVMBuildCall2(context->builder, signature, assembly, &argument, 1, "");
  add_attribute(context, call, LLVMAttributeFunctionIndex, "nounwind", 0);
  add_attribute(context, call, LLVMAttributeFunctionIndex, "willreturn", 0);
  add_attribute(context, call, LLVMAttributeFunctionIndex, "memory", reads);
  add_attribute(context, call, LLVMAttributeReturnIndex, "noundef", 0);
  return call;
}

/* The displacement is in the text, or LLVM would keep a register for each unrolled load. */
LLVMValueRef build_block_load(Context *context, const Target *target, LLVMTypeRef type,
                              LLVMValueRef address, int displacement) {
  bool is_x86 = target->architecture == ARCHITECTURE_X86;
  const char *prefix = is_x86 && has_feature(context, "+avx") ? "v" : "";
  const char *text = is_x86
                         ? arena_format(context->arena, "%smovdqa %d($1), $0", prefix, displacement)
                         : arena_format(context->arena, "ldr ${0:q}, [$1, #%d]", displacement);
  /* An external assembler gets the text as it is. LLVM would choose between `$(att$|intel$)` by our
     dialect, not the file's, and ends Intel text by leaving the file in AT&T syntax. */
  if (is_x86 && LoopxWritesIntelSyntax(context->module))
    text = arena_format(context->arena, ".att_syntax\n\t%s\n\t.intel_syntax noprefix", text);
  return build_assembly(context, text, is_x86 ? "=x,r" : "=w,r", type, address,
                        READS_THROUGH_ARGUMENT);
}

LLVMValueRef build_opaque(Context *context, LLVMValueRef value) {
  return build_assembly(context, "", "=r,0", LLVMTypeOf(value), value, READS_NOTHING);
}

/* <first, first + 1, ...>, as a vector of that type. */
static LLVMValueRef build_indices(Context *context, LLVMTypeRef type, LLVMValueRef first) {
  LLVMTypeRef element = LLVMGetElementType(type);
  unsigned lanes = lane_count(type);
  first = LLVMBuildTrunc(context->builder, first, element, "");
  return LLVMBuildAdd(context->builder, build_splat(context, first, lanes),
                      build_lane_numbers(element, lanes, 1), "");
}

static LLVMValueRef swap_halves(Context *context, LLVMValueRef vector) {
  unsigned lanes = lane_count(LLVMTypeOf(vector));
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context->llvm);
  LLVMValueRef picks = LLVMConstXor(build_lane_numbers(i32, lanes, 1),
                                    constant_of(LLVMVectorType(i32, lanes), lanes / 2));
  return LLVMBuildShuffleVector(context->builder, vector, vector, picks, "");
}

/* The byte shuffle of AVX2 stays within each half. */
static LLVMValueRef rotate_by_shuffle(Context *context, const char *shuffle, LLVMValueRef block,
                                      LLVMValueRef bytes) {
  LLVMBuilderRef builder = context->builder;
  unsigned size = bytes_of(context, LLVMTypeOf(block));
  LLVMTypeRef type = vector_of(context, 8, size);
  block = LLVMBuildBitCast(builder, block, type, "");
  LLVMValueRef indices = build_indices(context, type, bytes);
  LLVMValueRef within = LLVMBuildAnd(builder, indices, constant_of(type, 15), "");
  LLVMValueRef near = build_binary_intrinsic(context, shuffle, block, within);
  if (size == 16)
    return near;
  LLVMValueRef far = build_binary_intrinsic(context, shuffle, swap_halves(context, block), within);
  LLVMValueRef moved =
      LLVMBuildXor(builder, indices, build_lane_numbers(LLVMGetElementType(type), size, 1), "");
  LLVMValueRef crosses =
      LLVMBuildIsNotNull(builder, LLVMBuildAnd(builder, moved, constant_of(type, 16), ""), "");
  return LLVMBuildSelect(builder, crosses, far, near, "");
}

/* SSE2 has no shuffle by a variable, but it can shift the two halves. */
static LLVMValueRef rotate_by_shifts(Context *context, LLVMValueRef block, LLVMValueRef bytes) {
  LLVMBuilderRef builder = context->builder;
  block = LLVMBuildBitCast(builder, block, vector_of(context, 64, 2), "");
  LLVMValueRef swaps = LLVMBuildICmp(builder, LLVMIntUGE, bytes, constant_i64(context, 8), "");
  LLVMValueRef low = LLVMBuildSelect(builder, build_splat(context, swaps, 2),
                                     swap_halves(context, block), block, "");
  LLVMValueRef bits = LLVMBuildShl(builder, bytes, constant_i64(context, 3), "");
  bits = LLVMBuildAnd(builder, bits, constant_i64(context, 63), "");
  LLVMValueRef rest = LLVMBuildSub(builder, constant_i64(context, 64), bits, "");
  LLVMValueRef down =
      build_binary_intrinsic(context, "llvm.x86.sse2.psrl.q", low, build_splat(context, bits, 2));
  LLVMValueRef up = build_binary_intrinsic(
      context, "llvm.x86.sse2.psll.q", swap_halves(context, low), build_splat(context, rest, 2));
  return LLVMBuildOr(builder, down, up, "");
}

LLVMValueRef build_rotate_lanes(Context *context, const Target *target, LLVMValueRef block,
                                LLVMValueRef count) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(block);
  unsigned size = bytes_of(context, type), lane_bytes = size / lane_count(type);
  LLVMValueRef bytes = LLVMBuildMul(builder, count, constant_i64(context, lane_bytes), "");
  LLVMValueRef result;
  if (target->architecture == ARCHITECTURE_AARCH64) {
    result = rotate_by_shuffle(context, "llvm.aarch64.neon.tbl1", block, bytes);
  } else if (size == 32 && lane_bytes >= 4) {
    LLVMTypeRef words = vector_of(context, 32, 8);
    LLVMValueRef first = LLVMBuildLShr(builder, bytes, constant_i64(context, 2), "");
    LLVMValueRef indices = build_indices(context, words, first);
    result = build_binary_intrinsic(context, "llvm.x86.avx2.permd",
                                    LLVMBuildBitCast(builder, block, words, ""), indices);
  } else if (size == 32) {
    result = rotate_by_shuffle(context, "llvm.x86.avx2.pshuf.b", block, bytes);
  } else if (has_feature(context, "+ssse3")) {
    result = rotate_by_shuffle(context, "llvm.x86.ssse3.pshuf.b.128", block, bytes);
  } else {
    result = rotate_by_shifts(context, block, bytes);
  }
  return LLVMBuildBitCast(builder, result, type, "");
}

unsigned widest_mask_bytes(const Target *target) {
  return target->architecture == ARCHITECTURE_AARCH64 ? 16 : 64;
}

unsigned bits_per_lane(const Target *target, unsigned lanes) {
  return target->architecture == ARCHITECTURE_AARCH64 ? 64 / lanes : 1;
}

LLVMValueRef build_mask_bits(Context *context, const Target *target, LLVMValueRef mask) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef i64 = LLVMInt64TypeInContext(context->llvm);
  unsigned lanes = lane_count(LLVMTypeOf(mask));
  if (target->architecture != ARCHITECTURE_AARCH64) {
    mask = LLVMBuildBitCast(builder, mask, LLVMIntTypeInContext(context->llvm, lanes), "");
    return LLVMBuildZExt(builder, mask, i64, "");
  }
  /* NEON has no move-mask, but one narrowing instruction halves every lane. */
  if (lanes < 16)
    return LLVMBuildBitCast(
        builder, LLVMBuildSExt(builder, mask, vector_of(context, 64 / lanes, lanes), ""), i64, "");
  LLVMTypeRef pairs = vector_of(context, 16, 8);
  mask = LLVMBuildSExt(builder, mask, vector_of(context, 8, 16), "");
  mask =
      LLVMBuildLShr(builder, LLVMBuildBitCast(builder, mask, pairs, ""), constant_of(pairs, 4), "");
  return LLVMBuildBitCast(builder, LLVMBuildTrunc(builder, mask, vector_of(context, 8, 8), ""), i64,
                          "");
}
