/* Loops that read one bit of a word in each trip, from a place or for a length that is known only
   at run time. They may stop at a bit, count the bits, or collect them in reverse. As for a
   stepping loop, the trips that are sure to stay are skipped, and the original does the last. */
#include "analysis/traits.h"
#include "emit/advance.h"
#include "emit/build.h"
#include "emit/integer.h"
#include "passes/closed_form/bits.h"
#include "passes/closed_form/forms.h"
#include "support/decision.h"

enum { MAX_CURSOR_INSTRUCTIONS = 24, LEAST_TRIPS = 4, GROWTH = 16 };

/* Trip k reads bit `position + k` of the word, or `position - k` if the shift is to the left. */
typedef struct {
  LLVMValueRef word;
  LoopxScevRef position;
  LLVMOpcode shift;
  bool is_inverted;
} Cursor;

typedef enum { CARRY_SHIFT, CARRY_COUNT, CARRY_COLLECT } CarryKind;

typedef struct {
  CarryKind kind;
  unsigned index; /* Among the phis. */
  LLVMOpcode shift;
  Cursor cursor;
} Carry;

typedef struct {
  Context *context;
  LoopxLoopRef loop;
  BoundList bounds;
  LIST(Cursor) stops; /* The loop stays while each reads 0. */
  LIST(Carry) carries;
  unsigned bits; /* Of the narrowest word. Fewer trips are skipped, so no shift is too long. */
} Reader;

static bool has_constant(LLVMValueRef value, LLVMOpcode opcode, unsigned operand, int64_t wanted) {
  int64_t constant;
  return opcode_of(value) == opcode && get_constant(LLVMGetOperand(value, operand), &constant) &&
         constant == wanted;
}

static LLVMValueRef next_of(const Reader *reader, LLVMValueRef phi) {
  return incoming_from(phi, LoopxGetLoopLatch(reader->loop));
}

/* How a phi moves by one bit in each trip, or 0. */
static LLVMOpcode shift_of(const Reader *reader, LLVMValueRef phi) {
  if (!is_header_phi(reader->loop, phi))
    return 0;
  LLVMValueRef next = next_of(reader, phi);
  LLVMOpcode opcode = opcode_of(next);
  bool shifts = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
  return shifts && has_constant(next, opcode, 1, 1) && LLVMGetOperand(next, 0) == phi ? opcode : 0;
}

/* A word from outside the loop, read at a position that steps by one. */
static bool match_indexed(const Reader *reader, LLVMValueRef word, LLVMValueRef position,
                          Cursor *cursor) {
  Induction index;
  if (defined_in_loop(reader->loop, word) ||
      !find_induction(reader->context, reader->loop, position, &index) ||
      (index.constant_step != 1 && index.constant_step != -1))
    return false;
  *cursor = (Cursor){word, index.start, index.constant_step > 0 ? LLVMLShr : LLVMShl, false};
  return true;
}

/* One bit of a value. */
static bool match_bit_of(const Reader *reader, LLVMValueRef value, unsigned bit, Cursor *cursor) {
  LLVMOpcode opcode = opcode_of(value), shift = shift_of(reader, value);
  if (shift) {
    *cursor = (Cursor){incoming_from(value, LoopxGetLoopPreheader(reader->loop)),
                       LoopxGetConstantScev(reader->context->function, LLVMTypeOf(value), bit),
                       shift, false};
    return true;
  }
  if (opcode == LLVMTrunc)
    return match_bit_of(reader, LLVMGetOperand(value, 0), bit, cursor);
  return (opcode == LLVMLShr || opcode == LLVMAShr) && bit == 0 &&
         match_indexed(reader, LLVMGetOperand(value, 0), LLVMGetOperand(value, 1), cursor);
}

/* A value that is zero unless the bit is set. */
static bool match_masked(const Reader *reader, LLVMValueRef value, Cursor *cursor) {
  if (opcode_of(value) != LLVMAnd)
    return false;
  LLVMValueRef last = LLVMGetOperand(value, 1);
  if (LLVMIsAConstantInt(last) && integer_bits(LLVMTypeOf(last)) <= 64 &&
      is_single_bit(LLVMConstIntGetZExtValue(last)))
    return match_bit_of(reader, LLVMGetOperand(value, 0),
                        (unsigned)__builtin_ctzll(LLVMConstIntGetZExtValue(last)), cursor);
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef mask = LLVMGetOperand(value, i);
    if (has_constant(mask, LLVMShl, 0, 1) &&
        match_indexed(reader, LLVMGetOperand(value, !i), LLVMGetOperand(mask, 1), cursor))
      return true;
  }
  return false;
}

/* A value that is the bit itself, 0 or 1, or its inverse. */
static bool match_bit(const Reader *reader, LLVMValueRef value, Cursor *cursor) {
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMZExt)
    return match_bit(reader, LLVMGetOperand(value, 0), cursor);
  if (has_constant(value, LLVMAnd, 1, 1) ||
      (opcode == LLVMTrunc && integer_bits(LLVMTypeOf(value)) == 1))
    return match_bit_of(reader, LLVMGetOperand(value, 0), 0, cursor);
  if (!has_constant(value, LLVMICmp, 1, 0) || LLVMGetICmpPredicate(value) > LLVMIntNE ||
      !match_masked(reader, LLVMGetOperand(value, 0), cursor))
    return false;
  cursor->is_inverted = LLVMGetICmpPredicate(value) == LLVMIntEQ;
  return true;
}

static bool fits_word(Reader *reader, LLVMValueRef word) {
  unsigned bits = integer_bits(LLVMTypeOf(word));
  reader->bits = MIN(reader->bits, bits);
  return bits >= 8 && bits <= 64;
}

static bool match_carry(Reader *reader, LLVMValueRef phi, Carry *carry) {
  LLVMValueRef next = next_of(reader, phi);
  LLVMOpcode opcode = opcode_of(next);
  carry->shift = shift_of(reader, phi);
  if (carry->shift)
    return fits_word(reader, phi);
  for (unsigned i = 0; (opcode == LLVMAdd || opcode == LLVMOr) && i < 2; i++) {
    LLVMValueRef kept = LLVMGetOperand(next, i);
    bool counts = kept == phi && opcode == LLVMAdd;
    bool collects = has_constant(kept, LLVMShl, 1, 1) && LLVMGetOperand(kept, 0) == phi;
    carry->kind = counts ? CARRY_COUNT : CARRY_COLLECT;
    if ((counts || collects) && match_bit(reader, LLVMGetOperand(next, !i), &carry->cursor))
      return fits_word(reader, carry->cursor.word) && (counts || fits_word(reader, phi));
  }
  return false;
}

static bool match_carries(Reader *reader) {
  unsigned index = 0;
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(reader->loop)) {
    Induction induction;
    Carry carry = {.kind = CARRY_SHIFT, .index = index++};
    if (match_carry(reader, phi, &carry))
      LIST_PUSH(reader->context->arena, reader->carries, carry);
    else if (!find_induction(reader->context, reader->loop, phi, &induction))
      return false;
  }
  return true;
}

static bool match_exits(Reader *reader) {
  Context *context = reader->context;
  ExitTestList tests = exit_tests(context, reader->loop);
  FOR_EACH (test, tests) {
    ClauseList clauses = split_test(context, reader->loop, &test);
    FOR_EACH (clause, clauses) {
      Cursor stop;
      if (match_bit(reader, clause.value, &stop) && fits_word(reader, stop.word)) {
        stop.is_inverted ^= clause.wanted;
        LIST_PUSH(context->arena, reader->stops, stop);
      } else if (!add_bound(context, reader->loop, clause, &reader->bounds)) {
        return false;
      }
    }
  }
  FOR_EACH (bound, reader->bounds) {
    int64_t step;
    if (!get_scev_constant(bound.step, &step) || (step != 1 && step != -1))
      return false;
  }
  return tests.count && tests.count == exiting_blocks(context, reader->loop).count;
}

static bool reads_bits(const Reader *reader) {
  FOR_EACH (carry, reader->carries)
    if (carry.kind != CARRY_SHIFT)
      return true;
  return reader->stops.count;
}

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
  stream = LLVMBuildFreeze(builder, stream, "bits");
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

static void rewrite(const Reader *reader) {
  Context *context = reader->context;
  ValueList steps = expand_steps(context, reader->loop), streams = {0};
  LLVMValueRef trips = build_sure_trips(reader);
  FOR_EACH (carry, reader->carries) {
    steps.items[carry.index] = NULL;
    LIST_PUSH(context->arena, streams,
              carry.kind == CARRY_SHIFT ? NULL : build_stream(reader, &carry.cursor));
  }
  LoopBody body = read_body(context, reader->loop);
  ValueList state = open_entry(&body);
  /* Where the bits decide the length, a test for a short one would be as hard to predict. */
  if (!reader->stops.count)
    enter_original_unless(&body, state, build_compare(context, trips, LLVMIntUGE, LEAST_TRIPS));
  advance_inductions(context, steps, state, trips, &state);
  FOR_EACH (carry, reader->carries)
    state.items[carry.index] =
        build_carried(context, &carry, state.items[carry.index], streams.items[carry_index], trips);
  enter_original(&body, state);
  mark_finished(latch_branch(&body));
}

bool close_bit_reader(Context *context, LoopxLoopRef loop) {
  Reader reader = {.context = context, .loop = loop, .bits = 64};
  if (loop_size(context, loop) > MAX_CURSOR_INSTRUCTIONS || !match_carries(&reader) ||
      !match_exits(&reader) || !reads_bits(&reader))
    return false;
  FOR_EACH (bound, reader.bounds)
    if (integer_bits(LoopxGetScevType(bound.step)) > 64)
      return false;
  if (context->weigh_cost && LoopxGetMaxBackedgeCount(context->function, loop) < LEAST_TRIPS)
    return false;
  if (!decide(context, loop, GROWTH, "replaced reading bits one by one by operations on the word"))
    return false;
  rewrite(&reader);
  return true;
}
