/* loopx-licm: takes out of a loop what is the same in every trip; where that takes a guard, by
   running the loop as one steady stretch.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-licm' */
#include "analysis/cold.h"
#include "analysis/counted.h"
#include "analysis/pragma.h"
#include "analysis/stretch/gain.h"
#include "analysis/traits.h"
#include "emit/hoist.h"
#include "emit/stretch.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "passes/mismatch.h"
#include "passes/pass.h"
#include "support/decision.h"

enum { MAX_GUARDED_SIZE = 400, MAX_PAYING_SIZE = 120, LEAST_TRIPS = 16 };

typedef LIST(Memo) MemoList;

static bool find_memo(Context *context, const Invariants *invariants, LLVMValueRef call,
                      Memo *memo) {
  *memo = (Memo){.call = call, .character = measured_character(context, call)};
  if (!memo->character &&
      (context->weigh_cost || UNSAFE(LoopxMayWriteMemory(call)) || intrinsic_of(call) ||
       LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind))
    return false;
  FOR_EACH (writer, invariants->writers) {
    if (writer == call || !LoopxMayReadMemory(call) || SAFE(!may_disturb(context, writer, call)))
      continue;
    if (UNSAFE(!memo->character) || !is_plain_access(writer) ||
        LLVMGetTypeKind(access_type(writer)) == LLVMScalableVectorTypeKind)
      return false;
    LIST_PUSH(context->arena, memo->stores, writer);
  }
  return true;
}

static MemoList find_memos(Context *context, LoopxLoopRef loop, const Invariants *invariants) {
  MemoList memos = {0};
  Memo memo;
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (call, instructions)
    if (LLVMIsACallInst(call) &&
        LoopxGetLoopFor(context->function, LLVMGetInstructionParent(call)) == loop &&
        !is_invariant(invariants, loop, call) && has_invariant_operands(invariants, loop, call) &&
        find_memo(context, invariants, call, &memo))
      LIST_PUSH(context->arena, memos, memo);
  return memos;
}

/* Cheap, and false for most loops. LLVM has hoisted the addresses, but not what is at them. */
static bool has_stuck_invariant(Context *context, LoopxLoopRef loop) {
  bool is_stuck = false, can_vectorise = is_innermost(context, loop);
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions) {
    if (measured_character(context, instruction) &&
        !defined_in_loop(loop, LLVMGetOperand(instruction, 0)))
      return true;
    if (is_plain_access(instruction))
      is_stuck |= !defined_in_loop(loop, access_pointer(instruction));
    else if (is_integer_division(instruction))
      is_stuck |= !defined_in_loop(loop, LLVMGetOperand(instruction, 0));
  }
  return is_stuck && can_vectorise && !has_call(context, loop);
}

/* What the stretch takes out that is not among the plain invariants. */
static unsigned count_freed(const Stretch *stretch, LoopxLoopRef loop,
                            const Invariants *invariants) {
  unsigned count = stretch->tallies.count;
  FOR_EACH (block, stretch->path)
    FOR_EACH_INSTRUCTION (instruction, block)
      count += is_linear_in(stretch, instruction) && !is_invariant(invariants, loop, instruction) &&
               (LoopxMayReadMemory(instruction) || is_integer_division(instruction));
  return count;
}

/* LLVM's vectoriser checks invariant operands for itself, once it can count the trips and follow
   the addresses. */
static bool llvm_is_stuck(Context *context, LoopxLoopRef loop, const Stretch *stretch,
                          const StretchGain *gain) {
  TripCount count;
  Induction induction;
  if (gain->drops_division || !find_trip_count(context, loop, &count))
    return true;
  FOR_EACH (tally, stretch->tallies)
    FOR_EACH (access, tally.accesses)
      if (LLVMIsALoadInst(access) || tally.kind != TALLY_ALWAYS_STORED)
        return true;
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (access, instructions)
    if (is_plain_access(access) && is_linear_in(stretch, access_pointer(access)) &&
        form_in(stretch, access_pointer(access))->step &&
        !find_induction(context, loop, access_pointer(access), &induction))
      return true;
  return false;
}

static Stretch *find_guarded(Context *context, LoopxLoopRef loop, const Invariants *invariants) {
  if (!is_innermost(context, loop) ||
      loop_size(context, loop) > (context->weigh_cost ? MAX_PAYING_SIZE : MAX_GUARDED_SIZE) ||
      (context->weigh_cost && LoopxGetMaxBackedgeCount(context->function, loop) < LEAST_TRIPS - 1))
    return NULL;
  Stretch *stretch = find_whole_stretch(context, loop, NULL);
  if (!stretch || !count_freed(stretch, loop, invariants))
    return NULL;
  if (!context->weigh_cost)
    return stretch;
  StretchGain gain = weigh_stretch(context, loop, stretch);
  if (gain.blocker)
    decline(context, loop, REASON_NO_MATCH, NULL,
            "it would not vectorise without its invariants, since %s", gain.blocker);
  return !gain.blocker && llvm_is_stuck(context, loop, stretch, &gain) &&
                 !is_minor(context, loop) && !(forbidden_changes(loop) & CHANGE_VECTORIZE)
             ? stretch
             : NULL;
}

/* A stretch has no inner loops. The nest engine assumes and guards the same of a whole nest. */
static bool hoist_from_nest(Context *context, LoopxLoopRef loop) {
  Nest *nest = lift_nest(context, loop, 1);
  if (!nest)
    return false;
  bool hoists = nest->reloads && pragmas_allow(context, loop, CHANGE_HOIST) &&
                decide(context, loop, lowered_size(nest),
                       "hoisted the loads of the whole nest under a guard");
  if (hoists)
    lower_nest(nest);
  release_nest(nest);
  return hoists;
}

static bool hoist_loop(Context *context, LoopxLoopRef loop) {
  if (context->weigh_cost && !has_stuck_invariant(context, loop))
    return false;
  bool may_copy = !context->in_loop_pipeline;
  /* In the default pipeline loopx-nest has weighed that already. */
  if (may_copy && !context->automatic && !is_innermost(context, loop) &&
      hoist_from_nest(context, loop))
    return true;
  Invariants invariants = find_invariants(context, loop, !context->weigh_cost);
  MemoList memos = may_copy ? find_memos(context, loop, &invariants) : (MemoList){0};
  Stretch *stretch = may_copy ? find_guarded(context, loop, &invariants) : NULL;
  unsigned plain = context->weigh_cost ? 0 : invariants.instructions.count;
  if (!plain && !stretch && !memos.count)
    return mismatch(context, loop, "nothing in it is the same in every trip and safe to move");
  unsigned guarded = stretch ? count_freed(stretch, loop, &invariants) : 0;
  if (!pragmas_allow(context, loop, CHANGE_HOIST) ||
      !decide(context, loop, stretch ? 2 * loop_size(context, loop) : 0,
              "hoisted invariants: %u outright, %u under a guard, %u on first use", plain, guarded,
              memos.count))
    return false;
  LLVMBasicBlockRef entry = LLVMGetInstructionParent(loop_entry(loop));
  hoist_invariants(context, loop, &invariants);
  if (stretch) {
    /* The same stretch, now without what was hoisted. */
    Stretch *rest =
        invariants.instructions.count ? find_whole_stretch(context, loop, NULL) : stretch;
    if (rest)
      emit_whole_stretch(context, loop, rest, context->weigh_cost ? LEAST_TRIPS : 0);
  }
  FOR_EACH (memo, memos)
    emit_memo(context, &memo, LLVMGetBasicBlockTerminator(entry));
  return true;
}

const Pass licm_pass = {
    .name = "loopx-licm",
    .run_on_loop = hoist_loop,
    .order = OUTER_FIRST,
    .works_in_loop_pipeline = true,
    .clean_up = STRETCH_CLEAN_UP,
};
