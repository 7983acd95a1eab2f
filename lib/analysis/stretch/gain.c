#include "analysis/stretch/gain.h"

#include "analysis/invariant.h"
#include "analysis/target.h"
#include "emit/widen.h"

#include <stdlib.h>

enum { MAX_STRIDE_IN_ELEMENTS = 4, MAX_CHAIN = 6, FEW_TRIPS = 15 };

static bool is_combining(LLVMValueRef instruction) {
  switch (opcode_of(instruction)) {
  case LLVMFAdd:
  case LLVMFMul:
    return LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReassoc;
  case LLVMAdd:
  case LLVMSub:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
  case LLVMPHI:
  case LLVMSelect:
  case LLVMICmp:
  case LLVMFCmp:
  case LLVMBr:
    return true;
  default:
    return is_intrinsic(instruction, "llvm.smin") || is_intrinsic(instruction, "llvm.smax") ||
           is_intrinsic(instruction, "llvm.umin") || is_intrinsic(instruction, "llvm.umax");
  }
}

/* Whether the value only flows on through operations that may be regrouped. */
static bool only_accumulates(Context *context, LoopxLoopRef loop, LLVMValueRef value,
                             unsigned depth, Map *seen) {
  if (map_get(seen, value))
    return true;
  map_put(context->arena, seen, value, value);
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_tally = LLVMIsAStoreInst(user) && !defined_in_loop(loop, access_pointer(user));
    if (!defined_in_loop(loop, user) || is_tally ||
        (LLVMIsAPHINode(user) && LLVMGetInstructionParent(user) == LoopxGetLoopHeader(loop)))
      continue;
    if (!is_combining(user) ||
        (depth < MAX_CHAIN && !only_accumulates(context, loop, user, depth + 1, seen)))
      return false;
  }
  return true;
}

static void weigh_state(Context *context, LoopxLoopRef loop, const Stretch *stretch,
                        StretchGain *gain) {
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop)) {
    const Form *form = form_in(stretch, phi);
    LLVMValueRef next = incoming_from(phi, LoopxGetLoopLatch(loop));
    bool is_delayed = LLVMIsALoadInst(next) || LLVMIsAPHINode(next);
    if (form->step && !counter_step(context, loop, phi))
      gain->has_iterator = true;
    if (form->kind == FORM_OPAQUE && !only_accumulates(context, loop, phi, 0, &(Map){0}) &&
        !(is_delayed &&
          (LLVMIsALoadInst(next) || LLVMGetInstructionParent(next) == LoopxGetLoopHeader(loop))))
      gain->blocker = "each trip needs the result of the one before";
  }
  FOR_EACH (tally, stretch->tallies)
    FOR_EACH (access, tally.accesses)
      if (LLVMIsALoadInst(access) && !is_linear_in(stretch, access) &&
          !only_accumulates(context, loop, access, 0, &(Map){0}))
        gain->blocker = "each trip needs the result of the one before";
}

/* The bytes of each stride that accesses of this one's kind cover. */
static int64_t covered_bytes(Context *context, const Stretch *stretch, LLVMValueRef access) {
  int64_t bytes = 0, step = form_in(stretch, access_pointer(access))->step;
  FOR_EACH (block, stretch->path)
    FOR_EACH_INSTRUCTION (other, block)
      if (opcode_of(other) == opcode_of(access) &&
          form_in(stretch, access_pointer(other))->step == step)
        bytes += (int64_t)LLVMStoreSizeOfType(context->layout, access_type(other));
  return bytes;
}

static bool branches_on_data(const Stretch *stretch) {
  FOR_EACH (block, stretch->path) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    const Form *condition = LLVMGetNumSuccessors(terminator) > 1
                                ? form_in(stretch, LLVMGetOperand(terminator, 0))
                                : NULL;
    if (condition && condition->kind == FORM_OPAQUE)
      return true;
  }
  return false;
}

static void weigh_access(Context *context, const Stretch *stretch, LLVMValueRef access,
                         StretchGain *gain) {
  const Form *address = form_in(stretch, access_pointer(access));
  int64_t size = (int64_t)LLVMStoreSizeOfType(context->layout, access_type(access)),
          stride = MAX(address->step, -address->step);
  if (address->kind == FORM_OPAQUE || stride > MAX_STRIDE_IN_ELEMENTS * size ||
      (stride > size &&
       covered_bytes(context, stretch, access) * (LLVMIsALoadInst(access) ? 2 : 1) < stride))
    gain->blocker = "it does not walk through memory in order";
  else
    gain->frees_access |= address->straightened;
  gain->fills_array |= LLVMIsAStoreInst(access) && (stride || address->kind == FORM_PERIODIC);
  if (stride && !is_certain_in(stretch, access) && branches_on_data(stretch)) {
    unsigned masked = describe_target(context).masked_bytes;
    if (!masked || size < masked)
      gain->blocker = "the target cannot mask its conditional access";
  }
}

/* Counters seldom start below zero, so one that climbs to a small constant is soon there. */
static bool is_soon_reached(const Stretch *stretch, const Limit *limit) {
  int64_t bound, step = form_in(stretch, limit->left)->step;
  LLVMIntPredicate predicate = limit->predicate;
  return (limit->kind == LIMIT_COMPARE || limit->kind == LIMIT_EXIT) && step > 0 &&
         get_constant(limit->right, &bound) && bound > 0 && bound / step < FEW_TRIPS &&
         predicate != LLVMIntUGT && predicate != LLVMIntUGE && predicate != LLVMIntSGT &&
         predicate != LLVMIntSGE;
}

/* Bits are being gathered into one word, or taken from it. */
static bool shifts_further(const Stretch *stretch, LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  if (opcode != LLVMShl && opcode != LLVMLShr && opcode != LLVMAShr)
    return false;
  const Form *amount = form_in(stretch, LLVMGetOperand(instruction, 1));
  return amount && amount->kind == FORM_LINEAR &&
         MAX(amount->step, -amount->step) * FEW_TRIPS > integer_bits(LLVMTypeOf(instruction));
}

static bool has_access(LLVMBasicBlockRef block) {
  FOR_EACH_INSTRUCTION (instruction, block)
    if (!is_annotation(instruction) &&
        (LoopxMayReadMemory(instruction) || LoopxMayWriteMemory(instruction)))
      return true;
  return false;
}

static void weigh_branch(Context *context, LoopxLoopRef loop, const Stretch *stretch,
                         LLVMValueRef terminator, StretchGain *gain) {
  unsigned count = LLVMGetNumSuccessors(terminator);
  const Form *condition = count > 1 ? form_in(stretch, LLVMGetOperand(terminator, 0)) : NULL;
  if (!condition || condition->kind == FORM_OPAQUE || !condition->straightened)
    return;
  for (unsigned i = 0; i < count; i++)
    if (!LoopxLoopContainsBlock(loop, LLVMGetSuccessor(terminator, i)))
      return;
  for (unsigned i = 0; i < count; i++) {
    LLVMBasicBlockRef arm = LLVMGetSuccessor(terminator, i);
    gain->frees_access |=
        has_access(arm) && !LoopxBlockDominates(context->function, arm, LoopxGetLoopLatch(loop));
  }
}

StretchGain weigh_stretch(Context *context, LoopxLoopRef loop, const Stretch *stretch) {
  StretchGain gain = {0};

  FOR_EACH (limit, stretch->limits) {
    gain.has_seam |= limit.kind != LIMIT_EXIT && limit.kind != LIMIT_NO_WRAP &&
                     limit.kind != LIMIT_APART &&
                     (limit.kind != LIMIT_MASKED_ROW || form_in(stretch, limit.at)->straightened);
    gain.drops_division |= limit.kind == LIMIT_DIVISOR;
    gain.skips_rows |=
        limit.kind == LIMIT_ROW && llabs(form_in(stretch, limit.left)->step) > FEW_TRIPS;
    if (is_soon_reached(stretch, &limit))
      gain.blocker = "it would run only a few trips";
  }
  weigh_state(context, loop, stretch, &gain);
  FOR_EACH (block, stretch->path)
    FOR_EACH_INSTRUCTION (instruction, block) {
      if (LLVMIsATerminatorInst(instruction))
        weigh_branch(context, loop, stretch, instruction, &gain);
      if (LLVMIsALoadInst(instruction) && is_linear_in(stretch, instruction))
        gain.frees_access |= form_in(stretch, access_pointer(instruction))->straightened;
      if (is_annotation(instruction) || is_linear_in(stretch, instruction) ||
          LLVMIsAPHINode(instruction) || LLVMIsABranchInst(instruction) ||
          LLVMIsASwitchInst(instruction))
        continue;
      gain.size++;
      if (shifts_further(stretch, instruction))
        gain.blocker = "it would run only a few trips";
      if (is_plain_access(instruction))
        weigh_access(context, stretch, instruction, &gain);
      else if (!LLVMIsAGetElementPtrInst(instruction) &&
               (!is_widenable(instruction) || (is_integer_division(instruction) &&
                                               !LLVMIsAConstant(LLVMGetOperand(instruction, 1)))))
        gain.blocker = "it has an operation with no vector form";
    }
  if (stretch->may_leave)
    gain.blocker = "it may end early";

  return gain;
}
