/* Checks at run time that rows behind pointers do not overlap. Allocators hand out rows in a few
   ascending runs, even when several matrices are allocated in turn; each run is merged against the
   other rows, so the check usually takes linear time. */
#include "nest/lower/lowering.h"

static ByteRange row_at(Context *context, const Rows *rows, LLVMValueRef index) {
  LLVMBuilderRef builder = context->builder;
  if (!rows->table)
    return (ByteRange){rows->low, rows->high};
  LLVMValueRef offset = LLVMBuildMul(builder, index, constant_i64(context, rows->stride), "");
  LLVMValueRef row = LLVMBuildLoad2(builder, LLVMTypeOf(rows->table),
                                    build_offset(context, rows->table, offset), "");
  LLVMSetAlignment(row, 1);
  row = LLVMBuildFreeze(builder, LLVMBuildPtrToInt(builder, row, LLVMTypeOf(index), ""), "");
  return (ByteRange){LLVMBuildAdd(builder, row, rows->low, ""),
                     LLVMBuildAdd(builder, row, rows->high, "")};
}

static LLVMValueRef plus(Context *context, LLVMValueRef value, int64_t constant) {
  return LLVMBuildAdd(context->builder, value, constant_i64(context, constant), "");
}

static LLVMValueRef is_below(Context *context, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildICmp(context->builder, LLVMIntSLT, a, b, "");
}

/* A loop that runs while each `stay_if` holds. */
typedef struct {
  LLVMBasicBlockRef top, after;
} OpenLoop;

static OpenLoop begin_open_loop(Context *context) {
  OpenLoop loop = {new_block(context, "rows"), new_block(context, "rows.done")};
  LLVMBuildBr(context->builder, loop.top);
  build_at_end(context, loop.top);
  return loop;
}

static void stay_if(Context *context, const OpenLoop *loop, LLVMValueRef condition) {
  LLVMBasicBlockRef next = new_block(context, "rows");
  build_branch(context, condition, ODDS_UNKNOWN, next, loop->after);
  build_at_end(context, next);
}

static void end_open_loop(Context *context, const OpenLoop *loop) {
  mark_finished(LLVMBuildBr(context->builder, loop->top));
  build_at_end(context, loop->after);
}

static void require_now(Guard *guard, LLVMValueRef condition) {
  guard_require(guard, condition);
  guard_stage(guard);
}

/* The end of the ascending, disjoint rows that begin at `start`. */
static LLVMValueRef find_run(Context *context, const Rows *rows, LLVMValueRef start) {
  LLVMValueRef end = build_variable(context, LLVMTypeOf(start), start);
  OpenLoop loop = begin_open_loop(context);
  LLVMValueRef last = build_get(context, end), next = plus(context, last, 1);
  build_set(context, end, next);
  stay_if(context, &loop, is_below(context, next, rows->count));
  LLVMValueRef last_end = row_at(context, rows, last).end;
  stay_if(
      context, &loop,
      LLVMBuildICmp(context->builder, LLVMIntSLE, last_end, row_at(context, rows, next).begin, ""));
  end_open_loop(context, &loop);
  return build_get(context, end);
}

static void spend(Guard *guard, LLVMValueRef budget, LLVMValueRef steps) {
  Context *context = guard->context;
  LLVMValueRef left = LLVMBuildSub(context->builder, build_get(context, budget), steps, "");
  build_set(context, budget, left);
  require_now(guard, is_below(context, constant_i64(context, -1), left));
}

/* A cursor follows the others through the run, and starts again when they step back. */
static void merge_with_run(Guard *guard, const Rows *others, LLVMValueRef first, const Rows *rows,
                           LLVMValueRef start, LLVMValueRef end, LLVMValueRef budget) {
  Context *context = guard->context;
  LLVMValueRef cursor = build_variable(context, LLVMTypeOf(start), start);
  LLVMValueRef previous =
      build_variable(context, LLVMTypeOf(start), constant_i64(context, INT64_MIN));
  CountedLoop each = begin_counted_loop(context, first, plus(context, others->count, -1), 1);
  ByteRange other = row_at(context, others, each.counter);
  Branch back = begin_if(context, is_below(context, other.begin, build_get(context, previous)),
                         ODDS_UNLIKELY);
  spend(guard, budget, LLVMBuildSub(context->builder, build_get(context, cursor), start, ""));
  build_set(context, cursor, start);
  end_if(context, &back);
  build_set(context, previous, other.begin);
  OpenLoop advance = begin_open_loop(context);
  LLVMValueRef at = build_get(context, cursor);
  stay_if(context, &advance, is_below(context, at, end));
  ByteRange row = row_at(context, rows, at);
  require_now(guard, build_disjoint(context, row, other));
  stay_if(context, &advance, is_below(context, row.begin, other.end));
  build_set(context, cursor, plus(context, at, 1));
  end_open_loop(context, &advance);
  mark_finished(end_counted_loop(context, &each));
}

void require_disjoint_rows(Guard *guard, const Rows *a, const Rows *b, LLVMValueRef budget) {
  Context *context = guard->context;
  LLVMValueRef zero = constant_i64(context, 0);
  guard_stage(guard);
  if (!a->table || !b->table) {
    CountedLoop each =
        begin_counted_loop(context, zero, plus(context, (a->table ? a : b)->count, -1), 1);
    ByteRange first = row_at(context, a, each.counter);
    require_now(guard, build_disjoint(context, first, row_at(context, b, each.counter)));
    mark_finished(end_counted_loop(context, &each));
    return;
  }
  budget = build_variable(context, LLVMTypeOf(zero), budget);
  LLVMValueRef next = build_variable(context, LLVMTypeOf(zero), zero);
  OpenLoop runs = begin_open_loop(context);
  LLVMValueRef start = build_get(context, next);
  stay_if(context, &runs, is_below(context, start, b->count));
  LLVMValueRef end = find_run(context, b, start), first = a == b ? end : zero;
  spend(guard, budget, LLVMBuildSub(context->builder, a->count, first, ""));
  merge_with_run(guard, a, first, b, start, end, budget);
  build_set(context, next, end);
  end_open_loop(context, &runs);
}
