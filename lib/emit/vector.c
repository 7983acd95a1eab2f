#include "emit/vector.h"

#include "analysis/ir.h"
#include "emit/build.h"
#include "emit/widen.h"
#include "loopx/glue/target.h"

static LLVMValueRef lane_number(Context *context, unsigned lane) {
  return constant_of(LLVMInt32TypeInContext(context->llvm), lane);
}

void build_prefetch(Context *context, LLVMValueRef pointer) {
  /* For reading, into every level, as data. */
  LLVMValueRef arguments[] = {pointer, lane_number(context, 0), lane_number(context, 3),
                              lane_number(context, 1)};
  LoopxBuildIntrinsic(context->builder, intrinsic_named("llvm.prefetch"),
                      LLVMVoidTypeInContext(context->llvm), arguments, COUNT_OF(arguments));
}

LLVMValueRef build_lane(Context *context, LLVMValueRef value, unsigned lane) {
  return lane_count(LLVMTypeOf(value))
             ? LLVMBuildExtractElement(context->builder, value, lane_number(context, lane), "")
             : value;
}

LLVMValueRef build_each_lane(Context *context, LLVMTypeRef element, unsigned lanes,
                             LLVMValueRef mask, LLVMValueRef (*build)(void *data, unsigned lane),
                             void *data) {
  LLVMValueRef result = element ? LLVMConstNull(LLVMVectorType(element, lanes)) : NULL;
  LLVMValueRef variable =
      mask && element ? build_variable(context, LLVMTypeOf(result), result) : NULL;
  for (unsigned lane = 0; lane < lanes; lane++) {
    Branch branch =
        mask ? begin_if(context, build_lane(context, mask, lane), ODDS_UNKNOWN) : (Branch){0};
    LLVMValueRef value = build(data, lane);
    if (element)
      result =
          LLVMBuildInsertElement(context->builder, variable ? build_get(context, variable) : result,
                                 value, lane_number(context, lane), "");
    if (variable)
      build_set(context, variable, result);
    if (mask)
      end_if(context, &branch);
  }
  return variable ? build_get(context, variable) : result;
}

static LLVMValueRef in_memory_order(Context *context, const Run *run, LLVMValueRef vector) {
  return run->reversed ? build_reverse(context, vector) : vector;
}

static LLVMValueRef lowest_address(Context *context, const Run *run) {
  int64_t size = (int64_t)LLVMABISizeOfType(context->layout, run->element);
  return run->reversed
             ? build_offset(context, run->pointer, constant_i64(context, -size * (run->lanes - 1)))
             : run->pointer;
}

static LLVMValueRef build_access(Context *context, const Run *run, LLVMValueRef stored,
                                 LLVMValueRef mask) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMVectorType(run->element, run->lanes);
  LLVMValueRef pointer = lowest_address(context, run), access;
  stored = stored ? in_memory_order(context, run, stored) : NULL;
  if (mask) {
    mask = in_memory_order(context, run, mask);
    access = stored ? LoopxBuildMaskedStore(builder, stored, pointer, run->alignment, mask)
                    : LoopxBuildMaskedLoad(builder, type, pointer, run->alignment, mask);
  } else {
    access = stored ? LLVMBuildStore(builder, stored, pointer)
                    : LLVMBuildLoad2(builder, type, pointer, "");
    LLVMSetAlignment(access, run->alignment);
  }
  run->annotate(run->data, access);
  /* LLVM 22 merges a masked load into a select on the same mask, and so moves it past any store. */
  if (mask && !stored)
    PRECAUTION(access = LLVMBuildFreeze(builder, access, ""));
  return stored ? NULL : in_memory_order(context, run, access);
}

/* Without masked instructions each lane takes a branch, so a full mask is worth testing for. */
static LLVMValueRef build_masked_access(Context *context, const Run *run, LLVMValueRef stored) {
  if (!run->mask || run->has_masked_instructions)
    return build_access(context, run, stored, run->mask);
  LLVMValueRef result =
      stored ? NULL : build_variable(context, LLVMVectorType(run->element, run->lanes), NULL);
  Branch branch = begin_if(context, build_all(context, run->mask), ODDS_UNKNOWN);
  for (unsigned arm = 0; arm < 2; arm++) {
    if (arm)
      begin_else(context, &branch);
    LLVMValueRef value = build_access(context, run, stored, arm ? run->mask : NULL);
    if (result)
      build_set(context, result, value);
  }
  end_if(context, &branch);
  return result ? build_get(context, result) : NULL;
}

LLVMValueRef build_run_load(Context *context, const Run *run) {
  return build_masked_access(context, run, NULL);
}

void build_run_store(Context *context, const Run *run, LLVMValueRef value) {
  build_masked_access(context, run, value);
}

/* Within each group of `depth` lanes, interleaves the low or high halves of a and b. With a depth
   of 0, joins them end to end. */
static LLVMValueRef build_zip(Context *context, LLVMValueRef a, LLVMValueRef b, unsigned depth,
                              bool high) {
  unsigned lanes = lane_count(LLVMTypeOf(a)), count = depth ? lanes : 2 * lanes;
  LLVMValueRef indices[count];
  for (unsigned i = 0; i < count; i++)
    indices[i] = lane_number(
        context, depth ? i - i % depth + high * depth / 2 + i % depth / 2 + i % 2 * lanes : i);
  return LLVMBuildShuffleVector(context->builder, a, b, LLVMConstVector(indices, count), "");
}

static void transpose_groups(Context *context, LLVMValueRef *vectors, unsigned depth) {
  for (unsigned round = 1; round < depth; round *= 2) {
    LLVMValueRef next[depth];
    for (unsigned i = 0; i < depth; i++)
      next[i] = build_zip(context, vectors[i / 2], vectors[i / 2 + depth / 2], depth, i % 2);
    memcpy(vectors, next, sizeof next);
  }
}

void build_transpose(Context *context, LLVMValueRef *vectors, unsigned lanes, unsigned depth) {
  for (unsigned groups = lanes / depth; groups > 1; groups /= 2)
    for (unsigned i = 0; i < groups / 2 * depth; i++) {
      unsigned first = i / depth * 2 * depth + i % depth;
      vectors[i] = build_zip(context, vectors[first], vectors[first + depth], 0, false);
    }
  transpose_groups(context, vectors, depth);
}

void build_untranspose(Context *context, LLVMValueRef *vectors, unsigned lanes, unsigned depth) {
  transpose_groups(context, vectors, depth);
  for (unsigned lane = lanes; lane-- > 0;)
    vectors[lane] = build_lanes(context, vectors[lane % depth], lane - lane % depth, 1, depth);
}
