#include "emit/unroll.h"

#include "analysis/traits.h"
#include "emit/advance.h"
#include "emit/build.h"
#include "emit/integer.h"
#include "emit/widen.h"
#include "loopx/glue/edit.h"

enum { MAX_BRANCHLESS_REMAINDER = 16 };

/* The state is the header's phis, and then the distance left in each room. */
typedef struct {
  const Lookahead *ahead;
  unsigned factor;
  LoopBody body;
  RoomList rooms;
  ValueList steps, spans; /* A span is the stride of a whole group. */
  ValueList group_steps;  /* Null for a constant step, which LLVM adds up itself. */
  bool ends_with_test;    /* A counted loop that is tested last. */
  bool only_steps;        /* Each trip ends, and changes only the inductions. */
} Unroller;

void mark_unrolled(const LoopBody *body, LLVMValueRef new_latch_branch) {
  Context *context = body->context;
  LLVMValueRef original = latch_branch(body), metadata = take_loop_metadata(context, original);
  LLVMValueRef branches[] = {original, new_latch_branch};
  for (unsigned i = 0; i < COUNT_OF(branches); i++) {
    set_loop_metadata(context, branches[i], metadata);
    mark_done(branches[i]);
    LoopxAddLoopOption(branches[i], "llvm.loop.unroll.disable", -1);
  }
}

static void fold_to_leave(Context *context, const Map *trip, const ExitTest *test) {
  fold_branch(context, copy_of(trip, test->branch), test->stays_if);
}

void unroll_fully(Context *context, LoopxLoopRef loop, const ExitTest *test, unsigned backedges) {
  LoopBody body = read_body(context, loop);
  ExitTest copy = *test;
  ValueList state = open_entry(&body);
  for (unsigned i = 0; i < backedges; i++)
    copy_trip(&body, &state, &(ExitTestList){&copy, 1, 1});
  Map last = copy_trip(&body, &state, NULL);
  LLVMBuildUnreachable(context->builder);
  fold_to_leave(context, &last, test);
}

/* A count that wraps to 0 leaves all the trips to the original. */
static Room build_count_room(Context *context, LoopxLoopRef loop, const Unroller *unroller) {
  LLVMValueRef backedges = expand_frozen(context, loop, unroller->ahead->count.backedges);
  backedges = LLVMBuildZExt(context->builder, backedges, LLVMInt64TypeInContext(context->llvm), "");
  return (Room){constant_of(LLVMInt1TypeInContext(context->llvm), true),
                build_with(context, backedges, LLVMAdd, unroller->ends_with_test),
                constant_i64(context, 1)};
}

/* Appends the distances to the state, and returns whether a group can be measured against them. */
static LLVMValueRef open_rooms(Context *context, Unroller *unroller, ValueList *state) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef usable = constant_of(LLVMInt1TypeInContext(context->llvm), true);
  FOR_EACH (room, unroller->rooms) {
    LLVMTypeRef type = LLVMTypeOf(room.stride);
    unsigned bits = integer_bits(type);
    uint64_t greatest = (bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX) / unroller->factor;
    LLVMValueRef fits =
        LLVMBuildICmp(builder, LLVMIntULE, room.stride, LLVMConstInt(type, greatest, false), "");
    usable = LLVMBuildAnd(builder, room.is_open, usable, "");
    PRECAUTION(usable = LLVMBuildAnd(builder, fits, usable, ""));
    LIST_PUSH(context->arena, unroller->spans,
              build_with(context, room.stride, LLVMMul, unroller->factor));
    LIST_PUSH(context->arena, *state, room.distance);
  }
  FOR_EACH (step, unroller->steps)
    LIST_PUSH(context->arena, unroller->group_steps,
              step && !LLVMIsConstant(step) ? build_with(context, step, LLVMMul, unroller->factor)
                                            : NULL);
  return usable;
}

/* Null if there are no rooms. */
static LLVMValueRef build_group_fits(Context *context, const Unroller *unroller, ValueList state) {
  LLVMValueRef all = NULL;
  FOR_EACH (span, unroller->spans) {
    LLVMValueRef left = state.items[unroller->body.phis.count + span_index];
    LLVMValueRef fits = LLVMBuildICmp(context->builder, LLVMIntUGE, left, span, "");
    all = all ? LLVMBuildAnd(context->builder, all, fits, "") : fits;
  }
  return all;
}

static Map preview_trip(Context *context, const Unroller *unroller, ValueList *state) {
  Map trip = {0};
  FOR_EACH (phi, unroller->body.phis)
    map_put(context->arena, &trip, phi, state->items[phi_index]);
  FOR_EACH (model, unroller->ahead->slice) {
    if (LLVMIsAPHINode(model))
      continue;
    LLVMValueRef *operands = NEW_ARRAY(context->arena, LLVMValueRef, count_inputs(model));
    for (unsigned i = 0; i < count_inputs(model); i++)
      operands[i] = copy_of(&trip, LLVMGetOperand(model, i));
    map_put(context->arena, &trip, model, build_like(context, model, operands, false));
  }
  FOR_EACH (phi, unroller->body.phis)
    state->items[phi_index] = copy_of(&trip, incoming_from(phi, unroller->body.latch));
  return trip;
}

/* B and wp(S, B) and so on. Selects keep a later test from poisoning an earlier one that fails. */
static LLVMValueRef build_preview(Context *context, const Unroller *unroller, ValueList state) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef all = constant_of(LLVMInt1TypeInContext(context->llvm), true);
  state = LIST_COPY(context->arena, state);
  for (unsigned i = 0; i < unroller->factor; i++) {
    Map trip = preview_trip(context, unroller, &state);
    FOR_EACH (test, unroller->ahead->previewed) {
      LLVMValueRef stays = copy_of(&trip, test.condition);
      stays = test.stays_if ? stays : LLVMBuildNot(builder, stays, "");
      all = LLVMBuildSelect(builder, all, stays, LLVMConstNull(LLVMTypeOf(all)), "");
    }
  }
  PRECAUTION(all = LLVMBuildFreeze(builder, all, ""));
  return all;
}

/* A remainder loop would end in a mispredicted branch, which costs as much as many groups. */
static void step_through_remainder(Context *context, const Unroller *unroller, ValueList *state) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef left = state->items[state->count - 1], stride = unroller->rooms.items[0].stride;
  LLVMValueRef trips = constant_i64(context, 1);
  for (unsigned i = 1; i < unroller->factor; i++) {
    LLVMValueRef stays =
        LLVMBuildICmp(builder, LLVMIntUGE, left, build_with(context, stride, LLVMMul, i), "");
    trips = LLVMBuildAdd(builder, trips, LLVMBuildZExt(builder, stays, LLVMTypeOf(trips), ""), "");
  }
  advance_inductions(context, unroller->steps, *state, trips, state);
}

/* Appends the copies. A last test that ends its trip is set aside, to run once after all groups;
   the block that holds it is returned. */
static LLVMBasicBlockRef build_group(Context *context, const Unroller *unroller, ValueList *state) {
  const LoopBody *body = &unroller->body;
  ValueList first = *state;
  LLVMBasicBlockRef last_test = NULL;
  for (unsigned i = 0; i < unroller->factor - unroller->ends_with_test; i++)
    copy_trip(body, state, &unroller->ahead->joined);
  if (unroller->ends_with_test) {
    Map trip = copy_trip(body, state, NULL);
    LLVMBasicBlockRef latch = copy_of_block(&trip, body->latch);
    last_test = LoopxSplitBlockBefore(LLVMGetBasicBlockTerminator(latch));
    open_block(context, latch);
  }
  advance_inductions(context, unroller->group_steps, first, constant_i64(context, 1), state);
  FOR_EACH (span, unroller->spans) {
    LLVMValueRef *left = &state->items[body->phis.count + span_index];
    *left = LLVMBuildSub(context->builder, *left, span, "left");
  }
  return last_test;
}

static void run_last_test(Context *context, const Unroller *unroller, LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  bool stays_if = unroller->ahead->count.test.stays_if;
  LLVMBasicBlockRef onward = LLVMGetSuccessor(branch, !stays_if);
  LLVMBuildBr(context->builder, block);
  int64_t trips;
  if (get_constant(unroller->rooms.items[0].distance, &trips) &&
      SAFE((uint64_t)trips % unroller->factor == 0))
    fold_branch(context, branch, stays_if);
  build_at_end(context, onward);
}

void unroll_loop(Context *context, LoopxLoopRef loop, const Lookahead *ahead, unsigned factor) {
  Unroller unroller = {
      .ahead = ahead,
      .factor = factor,
      .ends_with_test = ahead->is_counted && ahead->count.test.block == LoopxGetLoopLatch(loop),
      .only_steps = SAFE(ahead->bounds.count == 1) && SAFE(LoopxGetLoopExiting(loop)) &&
                    SAFE(is_innermost(context, loop)) && is_effect_free_loop(context, loop),
      .steps = expand_steps(context, loop),
  };
  FOR_EACH (step, unroller.steps)
    unroller.only_steps &= SAFE(step != NULL);
  unroller.rooms = build_rooms(context, loop, ahead->bounds);
  if (ahead->is_counted)
    LIST_PUSH(context->arena, unroller.rooms, build_count_room(context, loop, &unroller));
  unroller.body = read_body(context, loop);
  const LoopBody *body = &unroller.body;

  ValueList state = open_entry(body);
  LLVMValueRef usable = open_rooms(context, &unroller, &state);
  if (unroller.rooms.count)
    enter_original_unless(
        body, state,
        LLVMBuildAnd(context->builder, build_group_fits(context, &unroller, state), usable, ""));
  Repeat repeat = begin_repeat(context, &state);
  if (ahead->previewed.count)
    enter_original_unless(body, state, build_preview(context, &unroller, state));
  LLVMBasicBlockRef last_test = build_group(context, &unroller, &state);
  mark_unrolled(body,
                end_repeat(context, &repeat, state, build_group_fits(context, &unroller, state)));
  if (!unroller.rooms.count)
    return;
  if (last_test)
    run_last_test(context, &unroller, last_test);
  if (unroller.only_steps && factor <= MAX_BRANCHLESS_REMAINDER)
    step_through_remainder(context, &unroller, &state);
  enter_original(body, state);
}
