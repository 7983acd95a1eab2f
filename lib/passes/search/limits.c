/* How far ahead a scan may look: to the end of each counted test, to where a narrow index wraps,
   to the end of each object, and to the first element that the loop itself overwrites. */
#include "emit/build.h"
#include "passes/search/search.h"

#include <stdlib.h>

/* A loop with work reads its elements twice, so they should stay in the first-level cache. */
enum { WORK_BYTES = 4096 };

LLVMValueRef build_lesser(Context *context, LLVMValueRef a, LLVMValueRef b) {
  return a && b ? build_binary_intrinsic(context, "llvm.umin", a, b) : a ? a : b;
}

static LLVMValueRef as_integer(Context *context, LLVMValueRef value) {
  return integer_bits(LLVMTypeOf(value))
             ? value
             : LLVMBuildPtrToInt(context->builder, value, LLVMInt64TypeInContext(context->llvm),
                                 "");
}

/* For how many j, from 0 on, `counter + j * step` compares to the bound as the predicate says. A
   step that jumps over an unequal bound gives less than that, which is harmless. */
static LLVMValueRef build_count(Context *context, CountTest test) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef counter = as_integer(context, test.counter), bound = as_integer(context, test.bound);
  LLVMValueRef distance = test.step > 0 ? LLVMBuildSub(builder, bound, counter, "")
                                        : LLVMBuildSub(builder, counter, bound, "");
  distance = LLVMBuildZExt(builder, distance, LLVMInt64TypeInContext(context->llvm), "");
  LLVMValueRef one = constant_i64(context, 1);
  LLVMValueRef size =
      constant_i64(context, test.step > 0 ? test.step : (int64_t)-(uint64_t)test.step);
  if (test.predicate == LLVMIntNE)
    return LLVMBuildUDiv(builder, distance, size, "");
  if (test.predicate == LLVMIntULT || test.predicate == LLVMIntSLT ||
      test.predicate == LLVMIntUGT || test.predicate == LLVMIntSGT)
    distance = LLVMBuildSub(builder, distance, one, "");
  return LLVMBuildSelect(builder, LLVMBuildICmp(builder, test.predicate, counter, bound, ""),
                         LLVMBuildAdd(builder, LLVMBuildUDiv(builder, distance, size, ""), one, ""),
                         constant_i64(context, 0), "");
}

LLVMValueRef build_test_limit(Scalars *scalars, const Test *test) {
  CountTest count;
  read_count_test(scalars->search, test->condition, test->stays_if, &count);
  count.counter = build_scalar(scalars, count.counter, test->time);
  count.bound = build_scalar(scalars, count.bound, test->time);
  return build_count(scalars->search->context, count);
}

static LLVMValueRef build_extension_limit(Scalars *scalars, Timed extension) {
  LLVMValueRef value = extension.value;
  int64_t step = form_of(scalars->search, value).step, greatest = 0;
  bool is_signed = opcode_of(value) == LLVMSExt;
  if (opcode_of(value) == LLVMAnd)
    get_constant(LLVMGetOperand(value, 1), &greatest);
  else
    greatest = INT64_MAX >> (63 + is_signed - integer_bits(LLVMTypeOf(LLVMGetOperand(value, 0))));
  int64_t least = is_signed ? -greatest - 1 : 0;
  return build_count(scalars->search->context,
                     (CountTest){build_scalar(scalars, value, extension.time),
                                 constant_of(LLVMTypeOf(value), step > 0 ? greatest : least),
                                 step > 0 ? LLVMIntSLE : LLVMIntSGE, step});
}

static LLVMValueRef build_address(Scalars *scalars, LLVMValueRef access, int time) {
  return as_integer(scalars->search->context, build_scalar(scalars, access_pointer(access), time));
}

static LLVMValueRef build_object_limit(Scalars *scalars, const Stream *stream) {
  Context *context = scalars->search->context;
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef offset = LLVMBuildSub(builder, build_address(scalars, stream->load, stream->time),
                                     as_integer(context, stream->object), "");
  LLVMValueRef last = constant_i64(context, (int64_t)stream->object_size - llabs(stream->step));
  if (stream->step < 0)
    offset = LLVMBuildSub(builder, last, offset, "");
  return build_count(context, (CountTest){offset, last, LLVMIntULE, llabs(stream->step)});
}

/* The scan reads before the stores are made. Both go forwards. */
static LLVMValueRef build_store_limit(Scalars *scalars, const Stream *stream, LLVMValueRef store) {
  Search *search = scalars->search;
  Context *context = search->context;
  LLVMBuilderRef builder = context->builder;
  int64_t size = form_of(search, access_pointer(store)).step;
  LLVMValueRef lead = LLVMBuildSub(builder, build_address(scalars, store, stream->time),
                                   build_address(scalars, stream->load, stream->time), "");
  bool keeps_pace = SAFE(size == stream->step);
  bool in_place =
      keeps_pace && SAFE(position_of(search, stream->last_load) < position_of(search, store));
  LLVMValueRef zero = constant_i64(context, 0);
  LLVMValueRef is_behind =
      LLVMBuildICmp(builder, LLVMIntSLE, lead, constant_i64(context, in_place ? 0 : -size), "");
  LLVMValueRef if_ahead =
      LLVMBuildUDiv(builder, build_binary_intrinsic(context, "llvm.smax", lead, zero),
                    constant_i64(context, stream->step), "");
  LLVMValueRef if_behind = keeps_pace ? constant_i64(context, -1)
                                      : LLVMBuildUDiv(builder, LLVMBuildNeg(builder, lead, ""),
                                                      constant_i64(context, size), "");
  return LLVMBuildSelect(builder, is_behind, if_behind, if_ahead, "");
}

LLVMValueRef build_limit(Scalars *scalars) {
  Search *search = scalars->search;
  Context *context = search->context;
  LLVMValueRef limit = NULL;
  if (search->has_work)
    limit = constant_i64(context,
                         WORK_BYTES / llabs(search->streams.items[0].step) + search->looks_back);
  FOR_EACH (test, search->tests)
    if (test.kind == TEST_COUNT)
      PRECAUTION(limit = build_lesser(context, limit, build_test_limit(scalars, &test)));
  FOR_EACH (extension, search->extensions)
    PRECAUTION(limit = build_lesser(context, limit, build_extension_limit(scalars, extension)));
  if (limit)
    limit = LLVMBuildMul(context->builder, limit, constant_i64(context, search->copies), "");
  FOR_EACH (stream, search->streams)
    if (search->is_proved)
      PRECAUTION(limit = build_lesser(context, limit, build_object_limit(scalars, &stream)));
  FOR_EACH (hazard, search->hazards)
    PRECAUTION(limit =
                   build_lesser(context, limit,
                                build_store_limit(scalars, &search->streams.items[hazard.stream],
                                                  hazard.store)));
  return limit;
}
