#include "emit/stretch.h"

#include "emit/body.h"
#include "emit/build.h"
#include "emit/hoist.h"
#include "emit/length.h"
#include "emit/limits.h"
#include "emit/tally.h"
#include "loopx/glue/edit.h"

/* The score is in trips saved. A stretch earns its length less what it costs to set up. */
enum { STRETCH_COST = 8, SINGLE_TRIP_COST = 1 };

typedef struct {
  Context *context;
  const StretchPlan *plan;
  LoopxLoopRef loop;
  LoopBody body;
  LLVMValueRef loop_options;
  Map is_inside;

  /* The tail is the end of a trip, where it only works out the next state and whether to go on.
     A stretch ends by jumping there, so it includes the trip that wraps or is the last. */
  LLVMBasicBlockRef cut, tail;
  Map in_tail;        /* Instructions and blocks. */
  bool leaves_at_cut; /* A stretch may take that exit itself, so needs its true test and values. */
  ValueList tail_phis;

  ValueList state;
  LLVMValueRef score, score_in_tail;
  Map single_trip;
  LLVMBasicBlockRef give_up;
  ValueList replaced;
  LIST(OpenTally) tallies; /* Of the stretch being built. */
} Emitter;

/* Whether every stretch knows the value ahead, or has no use for it. */
static bool is_foreseen(Emitter *emitter, LLVMValueRef instruction) {
  if (UNSAFE(LoopxMayReadMemory(instruction) || LoopxMayWriteMemory(instruction)))
    return false;
  FOR_EACH (stretch, emitter->plan->found.stretches) {
    const Form *form = form_in(stretch, instruction);
    if (form ? UNSAFE(form->kind != FORM_LINEAR)
             : !LLVMIsAPHINode(instruction) &&
                   UNSAFE(!LoopxIsSafeToSpeculate(emitter->context->function, instruction, NULL)))
      return false;
  }
  return true;
}

/* The earliest block that every trip passes and after which the stretch has nothing left to do. */
static LLVMBasicBlockRef find_cut(Emitter *emitter, const Stretch *stretch) {
  LLVMBasicBlockRef cut = emitter->body.latch;
  for (unsigned i = stretch->path.count; i-- > 0;) {
    LLVMBasicBlockRef block = stretch->path.items[i];
    if (UNSAFE(!map_get(&stretch->successors, block)))
      break;
    if (LoopxGetLoopFor(emitter->context->function, block) == emitter->loop &&
        LoopxBlockDominates(emitter->context->function, block, emitter->body.latch))
      cut = block;
    FOR_EACH_INSTRUCTION (instruction, block)
      if (!LLVMIsATerminatorInst(instruction) && !LLVMIsADbgInfoIntrinsic(instruction) &&
          !is_foreseen(emitter, instruction))
        return cut;
  }
  return cut;
}

static bool is_used_in_tail(Emitter *emitter, LLVMValueRef user, unsigned operand) {
  return map_get(&emitter->in_tail,
                 LLVMIsAPHINode(user) ? (void *)LLVMGetIncomingBlock(user, operand) : user);
}

static bool belongs_in_tail(Emitter *emitter, LLVMValueRef instruction) {
  if (LLVMIsAPHINode(instruction) || !LLVMGetFirstUse(instruction) ||
      !is_foreseen(emitter, instruction))
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (emitter->leaves_at_cut &&
        (UNSAFE(!map_get(&emitter->is_inside, user)) || UNSAFE(LLVMIsATerminatorInst(user))))
      return false;
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
      if (LLVMGetOperand(user, i) == instruction && !is_used_in_tail(emitter, user, i))
        return false;
  }
  return true;
}

/* Needs the analyses, and changes nothing. */
static void find_tail(Emitter *emitter) {
  Context *context = emitter->context;
  FOR_EACH (stretch, emitter->plan->found.stretches) {
    LLVMBasicBlockRef cut = find_cut(emitter, stretch);
    if (!emitter->cut || LoopxBlockDominates(context->function, emitter->cut, cut))
      emitter->cut = cut;
  }
  FOR_EACH (stretch, emitter->plan->found.stretches)
    emitter->leaves_at_cut |= !map_get(&stretch->successors, emitter->cut);
  FOR_EACH (block, emitter->body.blocks) {
    bool follows = LoopxBlockDominates(context->function, emitter->cut, block);
    if (follows)
      map_put(context->arena, &emitter->in_tail, block, block);
    FOR_EACH_INSTRUCTION (instruction, block) {
      map_put(context->arena, &emitter->is_inside, instruction, instruction);
      if (follows && (block != emitter->cut || LLVMIsATerminatorInst(instruction)))
        map_put(context->arena, &emitter->in_tail, instruction, instruction);
    }
  }
  for (LLVMValueRef instruction = LLVMGetLastInstruction(emitter->cut); instruction;
       instruction = LLVMGetPreviousInstruction(instruction))
    if (belongs_in_tail(emitter, instruction))
      map_put(context->arena, &emitter->in_tail, instruction, instruction);
}

/* Gives the tail a phi for the value, which a stretch can then supply. */
static void lead_into_tail(Emitter *emitter, LLVMValueRef value) {
  Context *context = emitter->context;
  ValueList users = {0};
  LLVMValueRef phi = NULL;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
    LIST_PUSH(context->arena, users, LLVMGetUser(use));
  FOR_EACH (user, users)
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
      if (LLVMGetOperand(user, i) != value || !is_used_in_tail(emitter, user, i))
        continue;
      if (!phi) {
        build_before(context, LLVMGetFirstInstruction(emitter->tail));
        phi = LLVMBuildPhi(context->builder, LLVMTypeOf(value), "");
        LLVMAddIncoming(phi, &value, &emitter->cut, 1);
        LIST_PUSH(context->arena, emitter->tail_phis, phi);
        map_put(context->arena, &emitter->is_inside, phi, phi);
      }
      LLVMSetOperand(user, i, phi);
    }
}

static void make_tail(Emitter *emitter) {
  Context *context = emitter->context;
  LoopBody *body = &emitter->body;
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(emitter->cut);
  emitter->tail = LoopxSplitBlockBefore(terminator);
  map_put(context->arena, &emitter->in_tail, emitter->tail, emitter->tail);
  if (body->latch == emitter->cut)
    body->latch = emitter->tail;
  ValueList head = {0};
  FOR_EACH (block, body->blocks)
    FOR_EACH_INSTRUCTION (instruction, block)
      if (block == emitter->cut || !map_get(&emitter->in_tail, block))
        LIST_PUSH(context->arena, head, instruction);
  LIST_PUSH(context->arena, body->blocks, emitter->tail);
  FOR_EACH (instruction, head)
    if (map_get(&emitter->in_tail, instruction))
      LoopxMoveBefore(instruction, terminator);
  FOR_EACH (instruction, head)
    if (!map_get(&emitter->in_tail, instruction))
      lead_into_tail(emitter, instruction);
  /* After a stretch the tail runs without the head that declares its scopes. */
  FOR_EACH (block, body->blocks)
    if (block != emitter->cut && map_get(&emitter->in_tail, block))
      FOR_EACH_INSTRUCTION (instruction, block)
        PRECAUTION(drop_scopes(context, instruction));
}

/* What a copy of the trip computes in place of the instruction, or null. */
static LLVMValueRef build_foreseen(Outset *outset, LLVMValueRef instruction, LLVMValueRef round,
                                   LLVMValueRef trip, unsigned place) {
  LLVMBuilderRef builder = outset->context->builder;
  const Form *form = form_in(outset->stretch, instruction);
  if (form && form->kind == FORM_LINEAR)
    return build_linear(outset, instruction, trip);
  if (!form || !form->cycle.count)
    return NULL;
  LLVMValueRef value = form->cycle.items[place % form->cycle.count];
  if (!form->is_quotient)
    return value;
  LLVMTypeRef type = LLVMTypeOf(value);
  int64_t per_round = form->offset * (outset->stretch->period / form->cycle.count);
  LLVMValueRef rows = LLVMBuildMul(builder, LLVMBuildIntCast2(builder, round, type, false, ""),
                                   constant_of(type, per_round), "");
  rows = LLVMBuildAdd(builder, rows, constant_of(type, form->offset * (place / form->cycle.count)),
                      "");
  return LLVMBuildAdd(builder, build_start(outset, instruction),
                      LLVMBuildAdd(builder, rows, value, ""), "");
}

static void keep_successor(Context *context, LLVMValueRef terminator, unsigned kept) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(terminator);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
    if (i != kept)
      remove_incoming(LLVMGetSuccessor(terminator, i), block);
  build_before(context, terminator);
  LLVMBuildBr(context->builder, LLVMGetSuccessor(terminator, kept));
  LLVMInstructionEraseFromParent(terminator);
}

static void follow_path(Emitter *emitter, const Stretch *stretch, const Map *copy) {
  LLVMBasicBlockRef open = LLVMGetInsertBlock(emitter->context->builder);
  FOR_EACH (block, stretch->path) {
    LLVMBasicBlockRef only = map_get(&stretch->successors, block);
    LLVMValueRef terminator =
        LLVMGetBasicBlockTerminator(block == emitter->cut ? emitter->tail : block);
    unsigned kept = 0;
    while (only && LLVMGetSuccessor(terminator, kept) != only)
      kept++;
    if (only)
      keep_successor(emitter->context, copy_of(copy, terminator), kept);
  }
  build_at_end(emitter->context, open);
}

/* One trip of a stretch. Returns the map to its values, and advances `state`. */
static Map emit_trip(Emitter *emitter, Outset *outset, ValueList *state, LLVMValueRef round,
                     unsigned place) {
  Context *context = emitter->context;
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef trip =
      LLVMBuildNSWMul(builder, round, constant_i64(context, outset->stretch->period), "");
  trip = LLVMBuildNSWAdd(builder, trip, constant_i64(context, place), "");
  Map known = {0};
  FOR_EACH (block, emitter->body.blocks)
    FOR_EACH_INSTRUCTION (instruction, block) {
      LLVMValueRef value = build_foreseen(outset, instruction, round, trip, place);
      if (value)
        map_put(context->arena, &known, instruction, value);
    }
  FOR_EACH (phi, emitter->body.phis)
    if (map_get(&known, phi))
      state->items[phi_index] = map_get(&known, phi);
  Map copy = copy_trip(&emitter->body, state, NULL);
  FOR_EACH (open, emitter->tallies)
    FOR_EACH (access, open.tally->accesses)
      redirect_access(context, &open, copy_of(&copy, access));
  FOR_EACH (block, emitter->body.blocks)
    FOR_EACH_INSTRUCTION (instruction, block) {
      LLVMValueRef value = map_get(&known, instruction);
      if (!value || value == copy_of(&copy, instruction))
        continue;
      LLVMReplaceAllUsesWith(copy_of(&copy, instruction), value);
      LIST_PUSH(context->arena, emitter->replaced, copy_of(&copy, instruction));
      map_put(context->arena, &copy, instruction, value);
    }
  FOR_EACH (phi, emitter->body.phis)
    state->items[phi_index] = copy_of(&copy, incoming_from(phi, emitter->body.latch));
  follow_path(emitter, outset->stretch, &copy);
  return copy;
}

static void enter_tail(Emitter *emitter, Outset *outset, const Map *last_copy, LLVMValueRef trips) {
  Context *context = emitter->context;
  LLVMBuilderRef builder = context->builder;
  LLVMBasicBlockRef here = LLVMGetInsertBlock(builder);
  LLVMValueRef last = LLVMBuildSub(builder, trips, constant_i64(context, 1), "");
  FOR_EACH (phi, emitter->tail_phis) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, 0);
    value = is_linear_in(outset->stretch, value) ? build_linear(outset, value, last)
                                                 : copy_of(last_copy, value);
    LLVMAddIncoming(copy_of(&emitter->single_trip, phi), &value, &here, 1);
  }
  LLVMValueRef score =
      LLVMBuildSub(builder, emitter->score, constant_i64(context, STRETCH_COST), "");
  score = LLVMBuildAdd(builder, score, trips, "");
  LLVMAddIncoming(emitter->score_in_tail, &score, &here, 1);
  LLVMBuildBr(builder, copy_of_block(&emitter->single_trip, emitter->tail));
}

static LLVMBasicBlockRef emit_stretch(Emitter *emitter, const Stretch *stretch,
                                      LLVMBasicBlockRef miss) {
  Context *context = emitter->context;
  LLVMBuilderRef builder = context->builder;
  Outset outset = {context,
                   stretch,
                   &emitter->is_inside,
                   &emitter->in_tail,
                   emitter->plan->keeps_score ? STRETCH_COST / 2 : 0,
                   {0},
                   {0}};
  FOR_EACH (phi, emitter->body.phis)
    map_put(context->arena, &outset.state, phi, emitter->state.items[phi_index]);
  LLVMValueRef one = constant_i64(context, 1), period = constant_i64(context, stretch->period);
  LLVMValueRef rounds =
      LLVMBuildAdd(builder, build_last_trip(&outset, miss, emitter->give_up), one, "");
  unsigned least =
      MAX(stretch->period, emitter->plan->runs_once ? emitter->plan->least_trips / 2 : 0);
  if (least > 1) {
    LLVMBasicBlockRef whole = new_block(context, "whole");
    LLVMBuildCondBr(builder,
                    LLVMBuildICmp(builder, LLVMIntUGE, rounds, constant_i64(context, least), ""),
                    whole, miss);
    build_at_end(context, whole);
    rounds = LLVMBuildUDiv(builder, rounds, period, "");
  }
  FOR_EACH (block, emitter->body.blocks)
    FOR_EACH_INSTRUCTION (instruction, block) {
      const Form *form = form_in(stretch, instruction);
      if (form && (form->kind == FORM_LINEAR || form->is_quotient))
        build_start(&outset, instruction);
    }

  emitter->tallies.count = 0;
  FOR_EACH (tally, stretch->tallies) {
    LLVMValueRef address = build_start(&outset, access_pointer(tally.accesses.items[0]));
    LIST_PUSH(context->arena, emitter->tallies,
              open_tally(context, &stretch->tallies.items[tally_index], address,
                         map_get(&outset.state, tally.shadow)));
  }

  ValueList state = LIST_COPY(context->arena, emitter->state);
  LIST_PUSH(context->arena, state, constant_i64(context, 0));
  Repeat repeat = begin_repeat(context, &state);
  LLVMValueRef round = state.items[state.count - 1];
  Map copy = {0};
  for (unsigned place = 0; place < stretch->period; place++)
    copy = emit_trip(emitter, &outset, &state, round, place);
  FOR_EACH (phi, emitter->body.phis)
    if (is_linear_in(stretch, phi) || form_in(stretch, phi)->cycle.count)
      state.items[phi_index] = repeat.phis.items[phi_index];
  LLVMValueRef next = state.items[state.count - 1] = LLVMBuildNSWAdd(builder, round, one, "");
  if (LLVMIsAInstruction(next))
    LLVMSetNUW(next, true);
  LLVMValueRef latch =
      end_repeat(context, &repeat, state, LLVMBuildICmp(builder, LLVMIntNE, next, rounds, ""));
  set_loop_metadata(context, latch, emitter->loop_options);
  LoopxAddLoopOption(latch, STRETCHED_MARK, -1);
  /* These keep LLVM from multiplying code that seldom runs. */
  LoopxAddLoopOption(latch, "llvm.loop.unroll.runtime.disable", -1);
  if (emitter->plan->has_short_edges && stretch != emitter->plan->found.stretches.items[0])
    LoopxAddLoopOption(latch, "llvm.loop.interleave.count", 1);
  FOR_EACH (open, emitter->tallies) {
    if (open.tally->shadow)
      build_set(context, open.variable,
                copy_of(&copy, incoming_from(open.tally->shadow, emitter->body.latch)));
    close_tally(context, &open);
  }
  enter_tail(emitter, &outset, &copy, LLVMBuildMul(builder, rounds, period, ""));
  return repeat.header;
}

/* Whether a trip that no stretch takes can come before others that one does. */
static bool needs_single_trips(Emitter *emitter) {
  FOR_EACH (stretch, emitter->plan->found.stretches)
    FOR_EACH (limit, stretch->limits) {
      bool has_stretch = limit.has_twin && emitter->plan->found.is_complete;
      if (limit.kind == LIMIT_STATE || limit.kind == LIMIT_FOLLOWS || limit.kind == LIMIT_PHASE ||
          (limit.kind == LIMIT_COMPARE && !has_stretch && !map_get(&emitter->in_tail, limit.at)))
        return true;
    }
  return false;
}

/* Goes on in the original unless the condition holds. */
static void leave_unless(Emitter *emitter, LLVMValueRef condition, ValueList state) {
  Context *context = emitter->context;
  LLVMBasicBlockRef stay = new_block(context, "stay"), leave = new_block(context, "leave");
  LLVMBuildCondBr(context->builder, condition, stay, leave);
  build_at_end(context, leave);
  enter_original(&emitter->body, state);
  build_at_end(context, stay);
}

/* The loop's own body, once, and the way back to the next choice of a stretch. */
static void emit_single_trip(Emitter *emitter, const Repeat *again) {
  Context *context = emitter->context;
  LLVMBuilderRef builder = context->builder;
  ValueList state = emitter->state;
  LLVMValueRef score =
      LLVMBuildSub(builder, emitter->score, constant_i64(context, SINGLE_TRIP_COST), "");
  emitter->single_trip = copy_trip(&emitter->body, &state, NULL);
  LLVMBasicBlockRef next = LLVMGetInsertBlock(builder);
  LLVMBasicBlockRef cut = copy_of_block(&emitter->single_trip, emitter->cut);
  build_before(context,
               LLVMGetFirstInstruction(copy_of_block(&emitter->single_trip, emitter->tail)));
  emitter->score_in_tail = LLVMBuildPhi(builder, LLVMTypeOf(score), "score");
  LLVMAddIncoming(emitter->score_in_tail, &score, &cut, 1);
  build_at_end(context, next);
  if (emitter->plan->runs_once) {
    enter_original(&emitter->body, state);
    return;
  }
  if (emitter->plan->keeps_score)
    leave_unless(
        emitter,
        LLVMBuildICmp(builder, LLVMIntSGE, emitter->score_in_tail, constant_i64(context, 0), ""),
        state);
  LIST_PUSH(context->arena, state, emitter->score_in_tail);
  mark_done(
      end_repeat(context, again, state, LLVMConstAllOnes(LLVMInt1TypeInContext(context->llvm))));
  LLVMBuildUnreachable(builder);
}

LLVMBasicBlockRef emit_stretches(Context *context, LoopxLoopRef loop, const StretchPlan *plan) {
  Emitter emitter = {
      .context = context, .plan = plan, .loop = loop, .body = read_body(context, loop)};
  LLVMValueRef latch = LLVMGetBasicBlockTerminator(emitter.body.latch);
  emitter.loop_options = loop_metadata(latch);
  find_tail(&emitter);
  LLVMValueRef is_long = plan->least_trips ? build_is_long(context, loop, plan->least_trips) : NULL;
  /* Each kind of stretch may be short once, and its period may take single trips to begin. */
  int64_t first_score = 0;
  FOR_EACH (stretch, plan->found.stretches)
    first_score += STRETCH_COST + stretch->period;
  if (plan->keeps_score && !is_long)
    is_long = build_has_long_chain(context, loop, plan->found.stretches, STRETCH_COST);
  make_tail(&emitter);

  ValueList state = open_entry(&emitter.body);
  if (is_long)
    leave_unless(&emitter, is_long, state);
  bool follows_a_trip = false;
  FOR_EACH (stretch, plan->found.stretches)
    follows_a_trip |= stretch->follows_a_trip;
  if (follows_a_trip)
    PRECAUTION(copy_trip(&emitter.body, &state, NULL));
  LIST_PUSH(context->arena, state, constant_i64(context, first_score));
  Repeat again = begin_repeat(context, &state);
  emitter.score = state.items[--state.count];
  emitter.state = state;
  emitter.give_up = new_block(context, "give_up");
  build_at_end(context, emitter.give_up);
  enter_original(&emitter.body, state);
  LLVMBasicBlockRef single = new_block(context, "single"), first = NULL;
  build_at_end(context, single);
  emit_single_trip(&emitter, &again);

  build_at_end(context, again.header);
  FOR_EACH (stretch, plan->found.stretches) {
    LLVMBasicBlockRef miss = new_block(context, "miss");
    LLVMBasicBlockRef header = emit_stretch(&emitter, stretch, miss);
    first = first ? first : header;
    build_at_end(context, miss);
  }
  LLVMBuildBr(context->builder,
              !plan->runs_once && needs_single_trips(&emitter) ? single : emitter.give_up);
  FOR_EACH (instruction, emitter.replaced)
    LLVMInstructionEraseFromParent(instruction);
  if (plan->leaves_original_open)
    LoopxAddLoopOption(latch, STRETCHED_MARK, -1);
  else
    mark_done(latch);
  return first;
}

LLVMBasicBlockRef emit_whole_stretch(Context *context, LoopxLoopRef loop, Stretch *stretch,
                                     unsigned least_trips) {
  StretchPlan plan = {
      .found.stretches = {&stretch, 1, 1}, .least_trips = least_trips, .runs_once = true};
  return emit_stretches(context, loop, &plan);
}
