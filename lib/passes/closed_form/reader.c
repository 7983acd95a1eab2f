/* Rewrites loops that read a word bit by bit. As for a stepping loop, the trips that are sure to
   stay are skipped, and the original does the last. Those that have work are visited on the way. */
#include "analysis/cold.h"

#include "analysis/target.h"
#include "analysis/vectorizable.h"
#include "emit/advance.h"
#include "emit/build.h"
#include "emit/integer.h"
#include "passes/closed_form/cursor.h"
#include "passes/closed_form/forms.h"
#include "support/decision.h"

enum { MAX_READER_SIZE = 24, MAX_VISITOR_SIZE = 60, LEAST_TRIPS = 4, GROWTH = 16 };

/* The bits in the order of the trips: from the lowest, or from the highest for a left shift. A
   position outside the word is poison in the loop too, if the loop gets that far. */
static LLVMValueRef build_stream(const Reader *reader, const Cursor *cursor) {
  Context *context = reader->context;
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(cursor->word);
  LLVMValueRef amount = expand_frozen(context, reader->loop, cursor->position);
  if (cursor->shift == LLVMShl)
    amount = LLVMBuildSub(builder, constant_of(type, integer_bits(type) - 1), amount, "");
  LLVMValueRef stream = LLVMBuildBinOp(builder, cursor->shift, cursor->word, amount, "");
  PRECAUTION(stream = LLVMBuildFreeze(builder, stream, "bits"));
  return cursor->is_inverted ? LLVMBuildNot(builder, stream, "") : stream;
}

static LLVMValueRef build_least(Context *context, LLVMValueRef trips, LLVMValueRef count) {
  LLVMValueRef wide = LLVMBuildZExt(context->builder, count, LLVMTypeOf(trips), "");
  return build_binary_intrinsic(context, "llvm.umin", trips, wide);
}

static LLVMValueRef build_sure_trips(const Reader *reader) {
  Context *context = reader->context;
  RoomList rooms = build_rooms(context, reader->loop, reader->bounds);
  LLVMValueRef trips = constant_i64(context, reader->bits - 1);
  FOR_EACH (stop, reader->stops)
    trips = build_least(context, trips,
                        build_bit_count(context, stop.shift == LLVMShl ? "llvm.ctlz" : "llvm.cttz",
                                        build_stream(reader, &stop)));
  FOR_EACH (end, reader->ends) {
    LLVMValueRef zeros = build_bit_count(context, "llvm.ctlz", build_stream(reader, &end));
    LLVMValueRef bits = constant_of(LLVMTypeOf(zeros), integer_bits(LLVMTypeOf(zeros)));
    trips = build_least(context, trips, LLVMBuildSub(context->builder, bits, zeros, ""));
  }
  FOR_EACH (room, rooms)
    trips = build_least(context, trips,
                        LLVMBuildSelect(context->builder, room.is_open,
                                        build_with(context, room.distance, LLVMAdd, 1),
                                        LLVMConstNull(LLVMTypeOf(room.distance)), ""));
  return trips;
}

static LLVMValueRef build_shifted(Context *context, LLVMOpcode shift, LLVMValueRef value,
                                  LLVMValueRef amount) {
  amount = LLVMBuildTrunc(context->builder, amount, LLVMTypeOf(value), "");
  return LLVMBuildBinOp(context->builder, shift, value, amount, "");
}

static LLVMValueRef build_carried(Context *context, const Carry *carry, LLVMValueRef start,
                                  LLVMValueRef stream, LLVMValueRef trips) {
  LLVMBuilderRef builder = context->builder;
  if (carry->kind == CARRY_SHIFT)
    return build_shifted(context, carry->shift, start, trips);
  LLVMOpcode away = carry->cursor.shift == LLVMShl ? LLVMLShr : LLVMShl;
  if (carry->kind == CARRY_COLLECT && away == LLVMShl) {
    stream = build_bit_count(context, "llvm.bitreverse", stream);
    away = LLVMLShr;
  }
  /* Pushes out the bits that were not read, in two steps since that may be all of them. */
  LLVMValueRef unread =
      LLVMBuildSub(builder, constant_i64(context, integer_bits(LLVMTypeOf(stream)) - 1), trips, "");
  LLVMValueRef read = build_shifted(context, away, build_with(context, stream, away, 1), unread);
  if (carry->kind == CARRY_COUNT)
    read = build_bit_count(context, "llvm.ctpop", read);
  else
    start = build_shifted(context, LLVMShl, start, trips);
  return LLVMBuildAdd(builder, start,
                      LLVMBuildIntCast2(builder, read, LLVMTypeOf(start), false, ""), "");
}

/* What is worked out on entry, for finding the state of any trip. */
typedef struct {
  const Reader *reader;
  ValueList first, steps, streams;
} Origin;

/* Sets the inductions and the carried values. The rest of the state is left as it is. */
static void go_to_trip(const Origin *origin, LLVMValueRef trip, ValueList *state) {
  Context *context = origin->reader->context;
  advance_inductions(context, origin->steps, origin->first, trip, state);
  FOR_EACH (carry, origin->reader->carries)
    state->items[carry.index] = build_carried(context, &carry, origin->first.items[carry.index],
                                              origin->streams.items[carry_index], trip);
}

/* Runs those of the first `trips` trips whose bit is set, and then the original. */
static void visit_bits(const Origin *origin, const LoopBody *body, LLVMValueRef stream,
                       LLVMValueRef trips) {
  const Reader *reader = origin->reader;
  Context *context = reader->context;
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(stream);
  bool up = reader->visited.shift != LLVMShl;
  LLVMValueRef later =
      build_shifted(context, up ? LLVMShl : LLVMLShr, LLVMConstAllOnes(type), trips);
  ValueList state = LIST_COPY(context->arena, origin->first);
  LIST_PUSH(context->arena, state,
            LLVMBuildAnd(builder, stream, LLVMBuildNot(builder, later, ""), "to_visit"));
  Repeat repeat = begin_repeat(context, &state);
  LLVMValueRef left = state.items[state.count - 1];
  LLVMBasicBlockRef visit = new_block(context, "visit"), done = new_block(context, "visited");
  LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, left, ""), visit, done);

  build_at_end(context, visit);
  LLVMValueRef trip = build_bit_count(context, up ? "llvm.cttz" : "llvm.ctlz", left);
  LLVMValueRef kept =
      up ? build_with(context, left, LLVMAdd, -1)
         : build_shifted(context, LLVMLShr,
                         build_with(context, LLVMConstAllOnes(type), LLVMLShr, 1), trip);
  go_to_trip(origin, LLVMBuildZExt(builder, trip, LLVMTypeOf(trips), ""), &state);
  state.items[state.count - 1] = LLVMBuildAnd(builder, left, kept, "");
  Map copy = copy_trip(body, &state, &reader->tests);
  mark_finished(end_repeat(context, &repeat, state, NULL));
  fold_branch(context, copy_of(&copy, reader->branch), reader->working_successor);

  build_at_end(context, done);
  state = repeat.phis;
  go_to_trip(origin, trips, &state);
  enter_original(body, state);
}

static void rewrite(const Reader *reader) {
  Context *context = reader->context;
  Origin origin = {.reader = reader, .steps = expand_steps(context, reader->loop)};
  LLVMValueRef trips = build_sure_trips(reader);
  FOR_EACH (carry, reader->carries) {
    origin.steps.items[carry.index] = NULL;
    LIST_PUSH(context->arena, origin.streams,
              carry.kind == CARRY_SHIFT ? NULL : build_stream(reader, &carry.cursor));
  }
  LLVMValueRef visited = reader->branch ? build_stream(reader, &reader->visited) : NULL;
  LoopBody body = read_body(context, reader->loop);
  ValueList state = origin.first = open_entry(&body);
  if (visited) {
    visit_bits(&origin, &body, visited, trips);
  } else {
    /* Where the bits decide the length, a test for a short one would be as hard to predict. */
    if (!reader->stops.count && !reader->ends.count)
      enter_original_unless(&body, state, build_compare(context, trips, LLVMIntUGE, LEAST_TRIPS));
    go_to_trip(&origin, trips, &state);
    enter_original(&body, state);
  }
  mark_finished(latch_branch(&body));
}

static bool is_too_short(Context *context, LoopxLoopRef loop) {
  return context->weigh_cost && LoopxGetMaxBackedgeCount(context->function, loop) < LEAST_TRIPS;
}

bool close_bit_reader(Context *context, LoopxLoopRef loop) {
  Reader reader;
  if (loop_size(context, loop) > MAX_READER_SIZE || !match_bit_reader(context, loop, &reader) ||
      is_too_short(context, loop) ||
      !decide(context, loop, GROWTH, "replaced reading bits one by one by operations on the word"))
    return false;
  rewrite(&reader);
  return true;
}

bool close_bit_visitor(Context *context, LoopxLoopRef loop) {
  Reader reader;
  if (LoopxCountLoopBlocks(loop) < 3 || loop_size(context, loop) > MAX_VISITOR_SIZE ||
      !match_bit_visitor(context, loop, &reader) || is_too_short(context, loop))
    return false;
  if (context->weigh_cost && (is_cold(context, loop) || (describe_target(context).masked_bytes &&
                                                         looks_vectorizable(context, loop))))
    return false;
  if (!decide(context, loop, GROWTH + loop_size(context, loop),
              "went straight from each bit that has work to the next"))
    return false;
  rewrite(&reader);
  return true;
}
