#include "emit/length.h"

#include "analysis/counted.h"
#include "emit/build.h"

enum { MAX_VISITS = 64 };

static LLVMValueRef build_at_least(Context *context, LLVMValueRef count, int64_t least) {
  LLVMBuilderRef builder = context->builder;
  count = LLVMBuildIntCast2(builder, count, LLVMInt64TypeInContext(context->llvm), false, "");
  LLVMValueRef is_long =
      LLVMBuildICmp(builder, LLVMIntUGE, count, constant_i64(context, least), "");
  PRECAUTION(is_long = LLVMBuildFreeze(builder, is_long, ""));
  return is_long;
}

LLVMValueRef build_is_long(Context *context, LoopxLoopRef loop, unsigned least_trips) {
  TripCount count;
  if (!find_trip_count(context, loop, &count))
    return NULL;
  LLVMValueRef backedges = expand_on_entry(context, loop, count.backedges);
  build_before(context, loop_entry(loop));
  return build_at_least(context, backedges, least_trips - 1);
}

/* Whether the value is the phi, a step on from it, or a constant, on every path. */
static bool never_jumps(LoopxLoopRef loop, LLVMValueRef value, LLVMValueRef phi, unsigned *visits) {
  if (value == phi || LLVMIsAConstantInt(value))
    return true;
  LLVMOpcode opcode = opcode_of(value);
  if (++*visits > MAX_VISITS || !defined_in_loop(loop, value) ||
      (opcode != LLVMPHI && opcode != LLVMSelect && opcode != LLVMAdd &&
       opcode != LLVMGetElementPtr))
    return false;
  for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(value); i++)
    if (!never_jumps(loop, LLVMGetOperand(value, i), phi, visits))
      return false;
  return true;
}

static const Limit *find_segment_end(LoopxLoopRef loop, const Stretch *stretch) {
  FOR_EACH (limit, stretch->limits) {
    const Form *form = form_in(stretch, limit.left);
    bool is_below = limit.predicate == LLVMIntNE || limit.predicate == LLVMIntULT ||
                    limit.predicate == LLVMIntSLT;
    if (is_below && form->step > 0 && LLVMIsAPHINode(form->origin) &&
        !defined_in_loop(loop, limit.right) && !LLVMIsAConstant(limit.right) &&
        never_jumps(loop, incoming_from(form->origin, LoopxGetLoopLatch(loop)), form->origin,
                    &(unsigned){0}))
      return &stretch->limits.items[limit_index];
  }
  return NULL;
}

static LLVMValueRef build_wide(Context *context, LLVMValueRef value) {
  LLVMTypeRef i64 = LLVMInt64TypeInContext(context->llvm);
  return integer_bits(LLVMTypeOf(value)) ? LLVMBuildIntCast2(context->builder, value, i64, true, "")
                                         : LLVMBuildPtrToInt(context->builder, value, i64, "");
}

LLVMValueRef build_has_long_chain(Context *context, LoopxLoopRef loop, StretchList stretches,
                                  unsigned least_trips) {
  FOR_EACH (stretch, stretches)
    if (stretches.count < 2 || !find_segment_end(loop, stretch))
      return NULL;
  LLVMBuilderRef builder = context->builder;
  build_before(context, loop_entry(loop));
  LLVMValueRef total = constant_i64(context, 0);
  int64_t least_step = INT64_MAX;
  FOR_EACH (stretch, stretches) {
    const Limit *end = find_segment_end(loop, stretch);
    LLVMValueRef first = build_wide(
        context, incoming_from(form_in(stretch, end->left)->origin, LoopxGetLoopPreheader(loop)));
    total = LLVMBuildAdd(builder, total,
                         LLVMBuildSub(builder, build_wide(context, end->right), first, ""), "");
    least_step = MIN(least_step, form_in(stretch, end->left)->step);
  }
  return build_at_least(context, total, least_step * least_trips);
}
