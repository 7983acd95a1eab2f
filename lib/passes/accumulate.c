/* Splits an accumulator into several that do not wait for each other, and joins them after the
   loop. opt -passes='sroa,loopx-accumulate<count=4>'

   The accumulators take turns: each trip updates the first and sends it to the back. That holds at
   any exit and for any trip count, and unrolling by their number then removes the moves. */
#include "analysis/chain.h"
#include "analysis/pragma.h"
#include "analysis/traits.h"
#include "emit/build.h"
#include "emit/unroll.h"
#include "loopx/glue/edit.h"
#include "loopx/glue/target.h"
#include "passes/mismatch.h"
#include "passes/pass.h"

enum { COUNT };
enum { USUAL_COUNT = 4, AUTOMATIC_COUNT = 2, MAX_COUNT = 16, MAX_WAITING_INSTRUCTIONS = 14 };

typedef LIST(Chain) ChainList;

static bool is_operation(LLVMValueRef link) {
  return !LLVMIsAPHINode(link) && opcode_of(link) != LLVMSelect;
}

/* A partial result may go only to the next link, or out of the loop to be completed. */
static bool is_observed(LoopxLoopRef loop, const Chain *chain, LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (defined_in_loop(loop, user) ? UNSAFE(!map_get(&chain->holds, user))
                                    : UNSAFE(LLVMTypeOf(value) != LLVMTypeOf(chain->phi)))
      return true;
  }
  return false;
}

static bool may_split(Context *context, LoopxLoopRef loop, const Chain *chain) {
  bool observed = is_observed(loop, chain, chain->phi), may_reorder = true;
  FOR_EACH (link, chain->links) {
    observed |= is_observed(loop, chain, link);
    if (!integer_bits(LLVMTypeOf(link)) && is_operation(link))
      may_reorder &= SAFE((LLVMGetFastMathFlags(link) & LLVMFastMathAllowReassoc) != 0);
  }
  if (observed)
    return mismatch(context, loop, "it reads its running result");
  return may_reorder ||
         decline(context, loop, context->weigh_cost ? REASON_NO_MATCH : REASON_ILLEGAL,
                 "allow it with -fassociative-math",
                 "another order would round the floating-point result differently");
}

static ChainList find_chains(Context *context, LoopxLoopRef loop, bool *carries_more) {
  ChainList chains = {0};
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop)) {
    Induction induction;
    Chain chain;
    LLVMValueRef next = incoming_from(phi, LoopxGetLoopLatch(loop));
    if (find_induction(context, loop, phi, &induction))
      continue;
    if ((integer_bits(LLVMTypeOf(phi)) || is_floating(LLVMTypeOf(phi))) &&
        find_chain(context, loop, phi, &chain) && may_split(context, loop, &chain))
      LIST_PUSH(context->arena, chains, chain);
    else
      *carries_more |= !LLVMIsALoadInst(next) ||
                       !find_induction(context, loop, access_pointer(next), &induction);
  }
  return chains;
}

/* LLVM interleaves counted loops itself. Others gain if a slow operation is all they wait for. */
static bool could_gain(Context *context, LoopxLoopRef loop) {
  bool is_slow = false;
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop))
    is_slow |= is_floating(LLVMTypeOf(phi)) ||
               opcode_of(incoming_from(phi, LoopxGetLoopLatch(loop))) == LLVMMul;
  TripCount count;
  return is_slow && loop_size(context, loop) <= MAX_WAITING_INSTRUCTIONS &&
         !has_call(context, loop) &&
         !(find_trip_count(context, loop, &count) && count.is_only_exit);
}

/* What leaves `value` as it is when they are combined. */
static LLVMValueRef neutral_for(const Chain *chain, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  switch (chain->opcode) {
  case LLVMAdd:
  case LLVMOr:
  case LLVMXor:
    return LLVMConstNull(type);
  case LLVMAnd:
    return LLVMConstAllOnes(type);
  case LLVMMul:
    return constant_of(type, 1);
  case LLVMFAdd:
    return LLVMConstReal(type, -0.0);
  case LLVMFMul:
    return LLVMConstReal(type, 1);
  default:
    return value;
  }
}

static LLVMValueRef build_combined(Context *context, const Chain *chain, LLVMValueRef *parts,
                                   unsigned count) {
  if (count == 1)
    return parts[0];
  LLVMValueRef halves[] = {build_combined(context, chain, parts, count / 2),
                           build_combined(context, chain, parts + count / 2, count - count / 2)};
  if (chain->intrinsic)
    return LoopxBuildIntrinsic(context->builder, chain->intrinsic, LLVMTypeOf(parts[0]), halves, 2);
  return LLVMBuildBinOp(context->builder, chain->opcode, halves[0], halves[1], "");
}

/* A phi of an exit takes a partial result on some of its edges; the waiting ones join it there. */
static void complete(Context *context, const Chain *chain, LLVMValueRef leaving,
                     const LLVMValueRef *waiting, unsigned count) {
  LLVMBasicBlockRef exit = LLVMGetInstructionParent(leaving);
  LLVMValueRef parts[MAX_COUNT];
  for (unsigned part = 0; part < count; part++) {
    parts[part] = insert_phi(context, exit, LLVMTypeOf(leaving));
    for (unsigned i = 0; i < LLVMCountIncoming(leaving); i++) {
      LLVMValueRef value = LLVMGetIncomingValue(leaving, i);
      if (part)
        value = map_get(&chain->holds, value) ? waiting[part] : neutral_for(chain, value);
      add_incoming(parts[part], value, LLVMGetIncomingBlock(leaving, i));
    }
  }
  LLVMValueRef position = leaving;
  while (LLVMIsAPHINode(position) || LLVMIsALandingPadInst(position))
    position = LLVMGetNextInstruction(position);
  build_before(context, position);
  replace_instruction(leaving, build_combined(context, chain, parts, count));
}

static void split(Context *context, const LoopBody *body, const Chain *chain, unsigned count) {
  ValueList leaving = {0};
  FOR_EACH (exit, body->exits)
    FOR_EACH_PHI (phi, exit)
      for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (map_get(&chain->holds, LLVMGetIncomingValue(phi, i)) && !has_value(leaving, phi))
          LIST_PUSH(context->arena, leaving, phi);
  /* A partial sum may overflow where the whole does not. */
  FOR_EACH (link, chain->links)
    PRECAUTION(LoopxDropPoisonFlags(link));
  PRECAUTION(LoopxDropPoisonFlags(chain->phi));
  LLVMValueRef waiting[MAX_COUNT] = {chain->phi};
  LLVMValueRef neutral = neutral_for(chain, incoming_from(chain->phi, body->preheader));
  LLVMValueRef next = incoming_from(chain->phi, body->latch);
  for (unsigned i = count - 1; i > 0; i--) {
    waiting[i] = insert_phi(context, body->header, LLVMTypeOf(next));
    add_incoming(waiting[i], neutral, body->preheader);
    add_incoming(waiting[i], next, body->latch);
    next = waiting[i];
  }
  LLVMSetOperand(chain->phi, LLVMGetIncomingBlock(chain->phi, 1) == body->latch, next);
  FOR_EACH (phi, leaving)
    complete(context, chain, phi, waiting, count);
}

static bool run_on_loop(Context *context, LoopxLoopRef loop) {
  if (!is_innermost(context, loop) || (context->weigh_cost && !could_gain(context, loop)))
    return mismatch(context, loop, "it does not wait for an accumulator");
  bool carries_more = false;
  ChainList chains = find_chains(context, loop, &carries_more);
  if (!chains.count || (context->weigh_cost && carries_more))
    return mismatch(context, loop, "it does not wait for an accumulator");
  unsigned count = context->weigh_cost ? AUTOMATIC_COUNT : (unsigned)context->parameters[COUNT];
  if (!pragmas_allow(context, loop, CHANGE_UNROLL | CHANGE_INTERLEAVE) ||
      !decide(context, loop, count * loop_size(context, loop), "split %u accumulator%s %u ways",
              chains.count, chains.count == 1 ? "" : "s", count))
    return false;
  LoopBody body = read_body(context, loop);
  FOR_EACH (chain, chains)
    split(context, &body, &chain, count);
  LoopxInvalidateAnalyses(context->function);
  loop = LoopxGetLoopFor(context->function, body.header);
  Lookahead ahead = find_lookahead(context, loop);
  unroll_loop(context, loop, &ahead, count);
  return true;
}

const Pass accumulate_pass = {
    .name = "loopx-accumulate",
    .parameters = {[COUNT] = {"count", 2, MAX_COUNT, USUAL_COUNT}},
    .run_on_loop = run_on_loop,
    .clean_up = "simplifycfg,early-cse,instcombine<no-verify-fixpoint>,adce",
};
