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
  if (UNSAFE(LoopxGetCastScev(context->function, limit, LoopxGetScevType(*value), is_signed) !=
             bound->limit))
    return;
  *value = inner;
  bound->limit = limit;
  if (UNSAFE(!is_signed && is_signed_predicate(bound->stays)))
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

bool add_bound(Context *context, LoopxLoopRef loop, Clause clause, BoundList *bounds) {
  if (!LLVMIsAICmpInst(clause.value))
    return false;
  LLVMValueRef a = LLVMGetOperand(clause.value, 0), b = LLVMGetOperand(clause.value, 1);
  LLVMIntPredicate stays = LLVMGetICmpPredicate(clause.value);
  stays = clause.wanted ? stays : inverse_predicate(stays);
  return add_comparison(context, loop, a, stays, b, bounds) ||
         add_comparison(context, loop, b, swapped_predicate(stays), a, bounds);
}

/* `a && b` before any optimisation: a phi of false, if `a` skipped the test of `b`, and of `b`. */
static bool split_short_circuit(LoopxLoopRef loop, Clause phi, Clause parts[2]) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(phi.value);
  if (!defined_in_loop(loop, phi.value) || block == LoopxGetLoopHeader(loop) ||
      LLVMCountIncoming(phi.value) != 2)
    return false;
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi.value, i));
    if (is_truth(LLVMGetIncomingValue(phi.value, i), !phi.wanted) && opcode_of(branch) == LLVMBr &&
        LLVMIsConditional(branch) && LLVMGetSuccessor(branch, 0) != LLVMGetSuccessor(branch, 1) &&
        LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == block) ==
            LLVMGetIncomingBlock(phi.value, !i)) {
      parts[0] = (Clause){LLVMGetCondition(branch), LLVMGetSuccessor(branch, 0) != block};
      parts[1] = (Clause){LLVMGetIncomingValue(phi.value, !i), phi.wanted};
      return true;
    }
  }
  return false;
}

/* Returns the number of parts, or 0 if it has none. */
static unsigned split_clause(LoopxLoopRef loop, Clause clause, Clause parts[2]) {
  LLVMOpcode opcode = opcode_of(clause.value);
  bool wanted = clause.wanted;
  if (opcode == LLVMPHI)
    return split_short_circuit(loop, clause, parts) ? 2 : 0;
  if (opcode == LLVMXor && is_truth(LLVMGetOperand(clause.value, 1), true)) {
    parts[0] = (Clause){LLVMGetOperand(clause.value, 0), !wanted};
    return 1;
  }
  bool selects =
      opcode == LLVMSelect && is_truth(LLVMGetOperand(clause.value, 1 + wanted), !wanted);
  if (!selects && opcode != (wanted ? LLVMAnd : LLVMOr))
    return 0;
  parts[0] = (Clause){LLVMGetOperand(clause.value, 0), wanted};
  parts[1] = (Clause){LLVMGetOperand(clause.value, selects ? 2 - wanted : 1), wanted};
  return 2;
}

static void add_clauses(Context *context, LoopxLoopRef loop, Clause clause, unsigned depth,
                        ClauseList *clauses) {
  Clause parts[2];
  unsigned count = depth < MAX_CONJUNCTION_DEPTH ? split_clause(loop, clause, parts) : 0;
  for (unsigned i = 0; i < count; i++)
    add_clauses(context, loop, parts[i], depth + 1, clauses);
  if (!count)
    LIST_PUSH(context->arena, *clauses, clause);
}

ClauseList split_test(Context *context, LoopxLoopRef loop, const ExitTest *test) {
  ClauseList clauses = {0};
  add_clauses(context, loop, (Clause){test->condition, test->stays_if}, 0, &clauses);
  return clauses;
}

bool find_bounds(Context *context, LoopxLoopRef loop, const ExitTest *test, BoundList *bounds) {
  unsigned before = bounds->count;
  ClauseList clauses = split_test(context, loop, test);
  FOR_EACH (clause, clauses)
    add_bound(context, loop, clause, bounds);
  if (SAFE(bounds->count - before == clauses.count))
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
