/* AVX-512 has an instruction for it. Elsewhere the mask picks a shuffle from a table. */
#include "emit/compress.h"

#include "analysis/ir.h"
#include "analysis/target.h"
#include "emit/build.h"
#include "emit/vector.h"
#include "emit/widen.h"
#include "loopx/glue/target.h"

enum { MAX_TABLE_LANES = 8, SHUFFLE_BYTES = 16, WORD_BYTES = 4 };

static bool has_x86_feature(Context *context, const char *feature) {
  return describe_target(context).architecture == ARCHITECTURE_X86 &&
         LoopxHasTargetFeature(context->function, feature);
}

static bool has_instruction(Context *context, unsigned element_bytes) {
  return element_bytes >= WORD_BYTES && has_x86_feature(context, "+avx512vl");
}

unsigned compressible_lanes(Context *context, unsigned element_bytes) {
  Target target = describe_target(context);
  if (element_bytes > 8 || element_bytes & (element_bytes - 1) ||
      target.vector_bytes < SHUFFLE_BYTES ||
      !(has_x86_feature(context, "+ssse3") || (target.architecture == ARCHITECTURE_AARCH64 &&
                                               LoopxHasTargetFeature(context->function, "+neon"))))
    return 0;
  bool is_wide = element_bytes >= WORD_BYTES && target.vector_bytes > SHUFFLE_BYTES &&
                 has_x86_feature(context, "+avx2");
  unsigned lanes = MIN((SHUFFLE_BYTES << is_wide) / element_bytes, MAX_TABLE_LANES);
  return lanes > 2 ? lanes : 0;
}

/* For each mask, the numbers of the units that make up the chosen lanes. */
static LLVMValueRef find_table(Context *context, unsigned lanes, unsigned units) {
  const char *name = arena_format(context->arena, "loopx.compress.%ux%u", lanes, units);
  LLVMValueRef table = LLVMGetNamedGlobal(context->module, name);
  if (table)
    return table;
  unsigned row_bytes = lanes * units;
  char *bytes = NEW_ARRAY(context->arena, char, row_bytes << lanes);
  for (unsigned mask = 0; mask < 1U << lanes; mask++)
    for (unsigned unit = 0, kept = 0; unit < row_bytes; unit++)
      if (mask >> (unit / units) & 1)
        bytes[mask * row_bytes + kept++] = (char)unit;
  LLVMValueRef rows = LLVMConstStringInContext2(context->llvm, bytes, row_bytes << lanes, true);
  table = LLVMAddGlobal(context->module, LLVMTypeOf(rows), name);
  LLVMSetInitializer(table, rows);
  LLVMSetGlobalConstant(table, true);
  LLVMSetLinkage(table, LLVMPrivateLinkage);
  LLVMSetUnnamedAddress(table, LLVMGlobalUnnamedAddr);
  LLVMSetAlignment(table, SHUFFLE_BYTES);
  return table;
}

static LLVMValueRef load_shuffle(Context *context, LLVMValueRef mask, unsigned count) {
  LLVMBuilderRef builder = context->builder;
  unsigned lanes = lane_count(LLVMTypeOf(mask));
  LLVMValueRef row =
      LLVMBuildBitCast(builder, mask, LLVMIntTypeInContext(context->llvm, lanes), "");
  row = LLVMBuildZExt(builder, row, LLVMInt64TypeInContext(context->llvm), "");
  row = build_offset(context, find_table(context, lanes, count / lanes),
                     LLVMBuildMul(builder, row, constant_i64(context, count), ""));
  return LLVMBuildLoad2(builder, LLVMVectorType(LLVMInt8TypeInContext(context->llvm), count), row,
                        "");
}

static LLVMValueRef pad(Context *context, LLVMValueRef bytes) {
  while (lane_count(LLVMTypeOf(bytes)) < SHUFFLE_BYTES)
    bytes = LLVMBuildShuffleVector(context->builder, bytes, LLVMConstNull(LLVMTypeOf(bytes)),
                                   build_lane_numbers(LLVMInt32TypeInContext(context->llvm),
                                                      2 * lane_count(LLVMTypeOf(bytes)), 1),
                                   "");
  return bytes;
}

static LLVMValueRef call(Context *context, const char *name, LLVMValueRef *arguments,
                         unsigned count) {
  return LoopxBuildIntrinsic(context->builder, intrinsic_named(name), LLVMTypeOf(arguments[0]),
                             arguments, count);
}

static LLVMValueRef build_compress(Context *context, LLVMValueRef vector, LLVMValueRef mask) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(vector);
  unsigned size = (unsigned)LLVMABISizeOfType(context->layout, LLVMGetElementType(type)),
           bytes = size * lane_count(type);
  PRECAUTION(vector = LLVMBuildFreeze(builder, vector, ""));
  if (LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMPointerTypeKind) {
    type = LLVMVectorType(LLVMIntPtrTypeInContext(context->llvm, context->layout), bytes / size);
    vector = LLVMBuildPtrToInt(builder, vector, type, "");
  }
  if (has_instruction(context, size) && bytes >= SHUFFLE_BYTES)
    return call(context, "llvm.x86.avx512.mask.compress",
                (LLVMValueRef[]){vector, LLVMConstNull(type), mask}, 3);
  if (bytes > SHUFFLE_BYTES) {
    type = LLVMVectorType(LLVMInt32TypeInContext(context->llvm), bytes / WORD_BYTES);
    LLVMValueRef shuffle = load_shuffle(context, mask, bytes / WORD_BYTES);
    return call(context, "llvm.x86.avx2.permd",
                (LLVMValueRef[]){LLVMBuildBitCast(builder, vector, type, ""),
                                 LLVMBuildZExt(builder, shuffle, type, "")},
                2);
  }
  LLVMValueRef shuffle = load_shuffle(context, mask, bytes);
  vector = pad(context, LLVMBuildBitCast(builder, vector, LLVMTypeOf(shuffle), ""));
  vector = call(context,
                has_x86_feature(context, "+ssse3") ? "llvm.x86.ssse3.pshuf.b.128"
                                                   : "llvm.aarch64.neon.tbl1",
                (LLVMValueRef[]){vector, pad(context, shuffle)}, 2);
  return build_lanes(context, vector, 0, 1, bytes);
}

static void store_unaligned(Context *context, LLVMValueRef value, LLVMValueRef place) {
  LLVMSetAlignment(LLVMBuildStore(context->builder, value, place), 1);
}

/* Each lane is stored, and the place moves on if it was chosen. The branches are for data that
   keeps all or nothing, where the original's own branch is never mispredicted. */
static void store_one_by_one(Context *context, LLVMValueRef vector, LLVMValueRef mask,
                             LLVMValueRef place, unsigned size) {
  LLVMBuilderRef builder = context->builder;
  unsigned lanes = lane_count(LLVMTypeOf(vector));
  Branch some = begin_if(context, build_any(context, mask), ODDS_UNKNOWN);
  Branch all = begin_if(context, build_all(context, mask), ODDS_UNKNOWN);
  store_unaligned(context, vector, place);
  begin_else(context, &all);
  LLVMValueRef bits =
      LLVMBuildBitCast(builder, mask, LLVMIntTypeInContext(context->llvm, lanes), "");
  bits = LLVMBuildZExt(builder, bits, LLVMInt64TypeInContext(context->llvm), "");
  for (unsigned lane = 0; lane < lanes; lane++) {
    store_unaligned(context, build_lane(context, vector, lane), place);
    LLVMValueRef bit =
        LLVMBuildAnd(builder, LLVMBuildLShr(builder, bits, constant_i64(context, lane), ""),
                     constant_i64(context, 1), "");
    place =
        build_offset(context, place, LLVMBuildMul(builder, bit, constant_i64(context, size), ""));
  }
  end_if(context, &all);
  end_if(context, &some);
}

void build_compress_store(Context *context, LLVMValueRef vector, LLVMValueRef mask,
                          LLVMValueRef place) {
  LLVMTypeRef type = LLVMTypeOf(vector);
  unsigned size = (unsigned)LLVMABISizeOfType(context->layout, LLVMGetElementType(type));
  if (lane_count(type) <= compressible_lanes(context, size))
    store_unaligned(context, build_compress(context, vector, mask), place);
  else
    store_one_by_one(context, vector, mask, place, size);
}
