#include "analysis/bound.h"

enum { MAX_CONJUNCTION_DEPTH = 3 };

bool is_descending_predicate(LLVMIntPredicate predicate) {
  return predicate == LLVMIntUGT || predicate == LLVMIntUGE || predicate == LLVMIntSGT ||
         predicate == LLVMIntSGE;
}

/* C compares narrow values after widening them. */
static void narrow(Context *context, LoopxScevRef *value, Bound *bound) {
  LoopxScevKind kind = LoopxGetScevKind(*value);
  bool is_signed = kind == LoopxScevSignExtend;
  if (!is_signed && kind != LoopxScevZeroExtend)
    return;
  LoopxScevRef inner = LoopxGetScevOperand(*value, 0);
  LoopxScevRef limit =
      LoopxGetCastScev(context->function, bound->limit, LoopxGetScevType(inner), is_signed);
  if (LoopxGetCastScev(context->function, limit, LoopxGetScevType(*value), is_signed) !=
      bound->limit)
    return;
  *value = inner;
  bound->limit = limit;
  if (!is_signed && is_signed_predicate(bound->stays))
    bound->stays -= LLVMIntSGT - LLVMIntUGT;
}

static bool add_comparison(Context *context, LoopxLoopRef loop, LLVMValueRef left,
                           LLVMIntPredicate stays, LLVMValueRef right, BoundList *bounds) {
  LoopxScevRef value = LoopxGetScev(context->function, left);
  Bound bound = {.limit = LoopxGetScev(context->function, right), .stays = stays};
  if (!value || stays == LLVMIntEQ || !is_known_on_entry(context, loop, bound.limit))
    return false;
  narrow(context, &value, &bound);
  if (LoopxGetScevLoop(value) != loop || LoopxCountScevOperands(value) != 2)
    return false;
  bound.step = LoopxGetScevOperand(value, 1);
  LLVMTypeRef type = LoopxGetScevType(bound.step);
  bound.start = LoopxGetCastScev(context->function, LoopxGetScevOperand(value, 0), type, false);
  bound.limit = LoopxGetCastScev(context->function, bound.limit, type, false);
  int64_t step;
  bool recedes = stays != LLVMIntNE && get_scev_constant(bound.step, &step) &&
                 (step < 0) != is_descending_predicate(stays);
  if (recedes || !bound.limit || !is_known_on_entry(context, loop, bound.start) ||
      !is_known_on_entry(context, loop, bound.step))
    return false;
  LIST_PUSH(context->arena, *bounds, bound);
  return true;
}

static bool is_truth(LLVMValueRef value, bool truth) {
  return LLVMIsAConstantInt(value) && !LLVMIsNull(value) == truth;
}

static bool add_condition(Context *context, LoopxLoopRef loop, LLVMValueRef condition, bool wanted,
                          unsigned depth, BoundList *bounds);

/* `a && b` before any optimisation: a phi of false, if `a` skipped the test of `b`, and of `b`. */
static bool add_short_circuit(Context *context, LoopxLoopRef loop, LLVMValueRef phi, bool wanted,
                              unsigned depth, BoundList *bounds) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(phi);
  if (!defined_in_loop(loop, phi) || block == LoopxGetLoopHeader(loop))
    return false;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i));
    bool truth = wanted;
    if (is_truth(value, !wanted) && opcode_of(branch) == LLVMBr && LLVMIsConditional(branch) &&
        LLVMGetSuccessor(branch, 0) != LLVMGetSuccessor(branch, 1)) {
      value = LLVMGetCondition(branch);
      truth = LLVMGetSuccessor(branch, 0) != block;
    }
    if (!add_condition(context, loop, value, truth, depth + 1, bounds))
      return false;
  }
  return true;
}

static bool add_condition(Context *context, LoopxLoopRef loop, LLVMValueRef condition, bool wanted,
                          unsigned depth, BoundList *bounds) {
  LLVMOpcode opcode = opcode_of(condition);
  if (!opcode || depth > MAX_CONJUNCTION_DEPTH)
    return false;
  if (opcode == LLVMPHI)
    return add_short_circuit(context, loop, condition, wanted, depth, bounds);
  if (LLVMGetNumOperands(condition) < 2)
    return false;
  LLVMValueRef a = LLVMGetOperand(condition, 0), b = LLVMGetOperand(condition, 1);
  if (opcode == LLVMICmp) {
    LLVMIntPredicate stays = LLVMGetICmpPredicate(condition);
    stays = wanted ? stays : inverse_predicate(stays);
    return add_comparison(context, loop, a, stays, b, bounds) ||
           add_comparison(context, loop, b, swapped_predicate(stays), a, bounds);
  }
  if (opcode == LLVMXor && is_truth(b, true))
    return add_condition(context, loop, a, !wanted, depth + 1, bounds);
  if (opcode == LLVMSelect && is_truth(LLVMGetOperand(condition, 1 + wanted), !wanted))
    b = LLVMGetOperand(condition, 2 - wanted);
  else if (opcode != (wanted ? LLVMAnd : LLVMOr))
    return false;
  return add_condition(context, loop, a, wanted, depth + 1, bounds) &&
         add_condition(context, loop, b, wanted, depth + 1, bounds);
}

bool find_bounds(Context *context, LoopxLoopRef loop, const ExitTest *test, BoundList *bounds) {
  unsigned before = bounds->count;
  if (add_condition(context, loop, test->condition, test->stays_if, 0, bounds))
    return true;
  bounds->count = before;
  LoopxScevRef count = LoopxGetExitCount(context->function, loop, test->block);
  if (!is_known_on_entry(context, loop, count))
    return false;
  LLVMTypeRef type = LoopxGetScevType(count);
  LIST_PUSH(context->arena, *bounds,
            {LoopxGetConstantScev(context->function, type, 0),
             LoopxGetConstantScev(context->function, type, 1), count, LLVMIntULT});
  return true;
}
