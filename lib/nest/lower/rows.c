/* Allocators hand out rows in a few runs, up or down, even when several matrices are allocated in
   turn. Each run is merged against the other rows, so a check usually takes linear time. */
#include "nest/lower/rows.h"

#include "emit/build.h"

/* So many runs are merged however little work the nest does. */
enum { FREE_RUNS = 4 };

#define MAX_SPAN (INT64_C(1) << 62)

static LLVMValueRef entry_at(Context *context, Table table, LLVMValueRef index) {
  LLVMValueRef offset = LLVMBuildMul(context->builder, index, table.stride, "");
  return build_offset(context, table.first, offset);
}

static LLVMValueRef address_at(Context *context, Table table, LLVMValueRef index) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef row =
      LLVMBuildLoad2(builder, LLVMTypeOf(table.first), entry_at(context, table, index), "");
  LLVMSetAlignment(row, 1);
  return LLVMBuildFreeze(builder, LLVMBuildPtrToInt(builder, row, LLVMTypeOf(index), ""), "");
}

ByteRange move_range(Context *context, ByteRange range, LLVMValueRef offset) {
  LLVMValueRef begin = LLVMBuildAdd(context->builder, offset, range.begin, "");
  return (ByteRange){begin, LLVMBuildAdd(context->builder, offset, range.end, "")};
}

static ByteRange row_at(Context *context, const Rows *rows, LLVMValueRef index) {
  return move_range(context, rows->extent, address_at(context, rows->table, index));
}

static LLVMValueRef plus(Context *context, LLVMValueRef value, int64_t constant) {
  return LLVMBuildAdd(context->builder, value, constant_i64(context, constant), "");
}

static LLVMValueRef is_below(Context *context, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildICmp(context->builder, LLVMIntSLT, a, b, "");
}

static CountedLoop begin_rows(Context *context, Table table, LLVMValueRef first) {
  return begin_counted_loop(context, first, plus(context, table.count, -1), 1);
}

static void count_unless(Context *context, LLVMValueRef count, LLVMValueRef condition) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef old = build_get(context, count);
  build_set(context, count, LLVMBuildSelect(builder, condition, old, plus(context, old, 1), ""));
}

static void keep_extreme(Context *context, const char *which, LLVMValueRef extreme,
                         LLVMValueRef value) {
  build_set(context, extreme,
            build_binary_intrinsic(context, which, build_get(context, extreme), value));
}

Rows survey_rows(Guard *guard, Table table, ByteRange extent) {
  Context *context = guard->context;
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef zero = constant_i64(context, 0), first = address_at(context, table, zero);
  LLVMTypeRef type = LLVMTypeOf(zero);
  LLVMValueRef length = LLVMBuildSub(builder, extent.end, extent.begin, "");
  LLVMValueRef previous = build_variable(context, type, first);
  LLVMValueRef least = build_variable(context, type, first);
  LLVMValueRef greatest = build_variable(context, type, first);
  LLVMValueRef ups = build_variable(context, type, zero),
               downs = build_variable(context, type, zero);
  CountedLoop each = begin_rows(context, table, constant_i64(context, 1));
  LLVMValueRef row = address_at(context, table, each.counter);
  LLVMValueRef step = LLVMBuildSub(builder, row, build_get(context, previous), "");
  count_unless(context, ups, is_below(context, step, length));
  count_unless(context, downs, is_below(context, LLVMBuildNeg(builder, step, ""), length));
  keep_extreme(context, "llvm.smin", least, row);
  keep_extreme(context, "llvm.smax", greatest, row);
  build_set(context, previous, row);
  mark_finished(end_counted_loop(context, &each));

  /* Other fields between the pointers may hold anything, and no distance may wrap. */
  LLVMValueRef span =
      LLVMBuildSub(builder, build_get(context, greatest), build_get(context, least), "");
  guard_require(guard,
                LLVMBuildICmp(builder, LLVMIntULT, span, constant_i64(context, MAX_SPAN), ""));
  guard_stage(guard);
  Rows rows = {.table = table, .extent = extent};
  rows.hull.begin = LLVMBuildAdd(builder, build_get(context, least), extent.begin, "");
  rows.hull.end = LLVMBuildAdd(builder, build_get(context, greatest), extent.end, "");
  LLVMValueRef up = build_get(context, ups), down = build_get(context, downs);
  LLVMValueRef reverse = is_below(context, up, down);
  LLVMValueRef last = entry_at(context, table, plus(context, table.count, -1));
  rows.table.first = LLVMBuildSelect(builder, reverse, last, table.first, "");
  rows.table.stride =
      LLVMBuildSelect(builder, reverse, LLVMBuildNeg(builder, table.stride, ""), table.stride, "");
  rows.runs =
      LLVMBuildSub(builder, table.count, LLVMBuildSelect(builder, reverse, down, up, ""), "");
  return rows;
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

/* The end of the ascending, disjoint rows that begin at `start`. */
static LLVMValueRef find_run(Context *context, const Rows *rows, LLVMValueRef start) {
  LLVMValueRef end = build_variable(context, LLVMTypeOf(start), start);
  OpenLoop loop = begin_open_loop(context);
  LLVMValueRef last = build_get(context, end), next = plus(context, last, 1);
  build_set(context, end, next);
  stay_if(context, &loop, is_below(context, next, rows->table.count));
  LLVMValueRef last_end = row_at(context, rows, last).end;
  stay_if(
      context, &loop,
      LLVMBuildICmp(context->builder, LLVMIntSLE, last_end, row_at(context, rows, next).begin, ""));
  end_open_loop(context, &loop);
  return build_get(context, end);
}

/* A cursor follows the others through the run, and starts again when they step back. */
static void merge_with_run(Guard *guard, const Rows *others, LLVMValueRef first, const Rows *rows,
                           LLVMValueRef start, LLVMValueRef end) {
  Context *context = guard->context;
  LLVMValueRef cursor = build_variable(context, LLVMTypeOf(start), start);
  LLVMValueRef previous =
      build_variable(context, LLVMTypeOf(start), constant_i64(context, INT64_MIN));
  CountedLoop each = begin_rows(context, others->table, first);
  ByteRange other = row_at(context, others, each.counter);
  LLVMValueRef back = is_below(context, other.begin, build_get(context, previous));
  build_set(context, cursor,
            LLVMBuildSelect(context->builder, back, start, build_get(context, cursor), ""));
  build_set(context, previous, other.begin);
  OpenLoop advance = begin_open_loop(context);
  LLVMValueRef at = build_get(context, cursor);
  stay_if(context, &advance, is_below(context, at, end));
  ByteRange row = row_at(context, rows, at);
  guard_require(guard, build_disjoint(context, row, other));
  guard_stage(guard);
  stay_if(context, &advance, is_below(context, row.begin, other.end));
  build_set(context, cursor, plus(context, at, 1));
  end_open_loop(context, &advance);
  mark_finished(end_counted_loop(context, &each));
}

/* Each run of one is merged with all rows of the other. */
static void require_affordable(Guard *guard, const Rows *a, const Rows *b, LLVMValueRef budget) {
  Context *context = guard->context;
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef steps =
      LLVMBuildMul(builder, plus(context, a->runs, -FREE_RUNS), b->table.count, "");
  if (a != b)
    steps = LLVMBuildAdd(
        builder, steps,
        LLVMBuildMul(builder, plus(context, b->runs, -FREE_RUNS), a->table.count, ""), "");
  guard_require(guard, is_below(context, steps, plus(context, budget, 1)));
  guard_stage(guard);
}

void require_disjoint_rows(Guard *guard, const Rows *a, const Rows *b, LLVMValueRef budget) {
  Context *context = guard->context;
  LLVMValueRef zero = constant_i64(context, 0);
  Branch mingled = begin_if(
      context,
      a == b ? is_below(context, constant_i64(context, 1), a->runs)
             : LLVMBuildNot(context->builder, build_disjoint(context, a->hull, b->hull), ""),
      ODDS_UNKNOWN);
  require_affordable(guard, a, b, budget);
  LLVMValueRef next = build_variable(context, LLVMTypeOf(zero), zero);
  OpenLoop runs = begin_open_loop(context);
  LLVMValueRef start = build_get(context, next);
  stay_if(context, &runs, is_below(context, start, b->table.count));
  LLVMValueRef end = find_run(context, b, start);
  merge_with_run(guard, a, a == b ? end : zero, b, start, end);
  build_set(context, next, end);
  end_open_loop(context, &runs);
  end_if(context, &mingled);
}

void require_each_row_outside(Guard *guard, Table table, ByteRange extent, RangeList ranges) {
  Context *context = guard->context;
  CountedLoop each = begin_rows(context, table, constant_i64(context, 0));
  ByteRange row = move_range(context, extent, address_at(context, table, each.counter));
  FOR_EACH (range, ranges)
    guard_require(guard, build_disjoint(context, row, range));
  guard_stage(guard);
  mark_finished(end_counted_loop(context, &each));
}

void require_rows_outside(Guard *guard, const Rows *rows, RangeList ranges) {
  Context *context = guard->context;
  if (ranges.count == 0)
    return;
  LLVMValueRef apart = build_disjoint(context, rows->hull, ranges.items[0]);
  for (unsigned i = 1; i < ranges.count; i++)
    apart = LLVMBuildAnd(context->builder, apart,
                         build_disjoint(context, rows->hull, ranges.items[i]), "");
  Branch mingled = begin_if(context, LLVMBuildNot(context->builder, apart, ""), ODDS_UNKNOWN);
  require_each_row_outside(guard, rows->table, rows->extent, ranges);
  end_if(context, &mingled);
}

void require_row_length(Guard *guard, Table ends, int64_t distance, LLVMValueRef length) {
  Context *context = guard->context;
  Table begins = ends;
  begins.first = build_offset(context, ends.first, constant_i64(context, -distance));
  CountedLoop each = begin_rows(context, ends, constant_i64(context, 0));
  LLVMValueRef end = address_at(context, ends, each.counter);
  LLVMValueRef own =
      LLVMBuildSub(context->builder, end, address_at(context, begins, each.counter), "");
  guard_require(guard, LLVMBuildICmp(context->builder, LLVMIntEQ, own, length, ""));
  guard_stage(guard);
  mark_finished(end_counted_loop(context, &each));
}
