/* A value with minima, selects or remainders in it is one polynomial in each of several cases. */
#include "nest/dependence.h"
#include "nest/lift/lifter.h"

enum { MAX_CASES = 16, MAX_WRAPS = 2 };

/* Whether the constraint holds in this case. If it may or may not, the other way is a new case. */
static bool choose(Lifter *lifter, Poly constraint) {
  Nest *nest = lifter->nest;
  Choices *choices = lifter->choices;
  Poly opposite = POLY(complement, nest, constraint);
  nest->algebra.failed |= !poly_is_affine(constraint);

  if (nest->algebra.failed || is_implied(nest, &choices->node, opposite))
    return false;
  if (!is_implied(nest, &choices->node, constraint)) {
    Node *other = copy_header(nest, &choices->node);
    add_constraint(nest, other, opposite);
    LIST_PUSH(lifter->arena, choices->waiting, other);
    add_constraint(nest, &choices->node, constraint);
  }
  return true;
}

CaseList find_cases(Lifter *lifter, const Node *where, Evaluator evaluator, const void *subject) {
  Choices choices = {0}, *outer = lifter->choices;
  CaseList cases = {0};
  LIST_PUSH(lifter->arena, choices.waiting,
            copy_header(lifter->nest, &(Node){.parent = (Node *)where}));
  lifter->choices = &choices;
  while (cases.count < choices.waiting.count) {
    unsigned first_need = lifter->needs.count;
    Affine value = {0};
    choices.node = *choices.waiting.items[cases.count];
    if (choices.waiting.count > MAX_CASES || !evaluator(lifter, subject, &value)) {
      cases.count = 0;
      break;
    }
    Case found = {.constraints = choices.node.constraints, .value = value};
    for (unsigned i = first_need; i < lifter->needs.count; i++) {
      LIST_PUSH(lifter->arena, found.needs, lifter->needs.items[i]);
      lifter->needs.items[i].when = found.constraints;
    }
    LIST_PUSH(lifter->arena, cases, found);
  }
  lifter->choices = outer;
  return cases;
}

static bool find_minimum(Lifter *lifter, Evaluator evaluator, const void *subject,
                         PolyList *terms) {
  Nest *nest = lifter->nest;
  CaseList cases = find_cases(lifter, NULL, evaluator, subject);
  PolyList least = {0};
  FOR_EACH (each, cases) {
    FOR_EACH (other, cases)
      if (other_index != each_index &&
          !SAFE(is_implied(nest, &(Node){.constraints = each.constraints},
                           POLY(subtract, nest, other.value.poly, each.value.poly))))
        return false;
    poly_list_merge(&nest->algebra, &least, each.value.poly, LEAST);
  }
  FOR_EACH (term, least)
    LIST_PUSH(lifter->arena, *terms, term);
  return cases.count > 0;
}

/* The guard tests these terms to tell whether a load would run, before it checks any assumption. */
bool evaluate_minimum(Lifter *lifter, Evaluator evaluator, const void *subject, PolyList *terms) {
  PolyList assumptions = lifter->nest->assumptions;
  PRECAUTION(lifter->nest->assumptions = (PolyList){0});
  bool found = find_minimum(lifter, evaluator, subject, terms);
  lifter->nest->assumptions = assumptions;
  return found;
}

static bool choose_truth(Lifter *lifter, LLVMValueRef condition, bool *truth) {
  for (unsigned form = 0; form < 2; form++) {
    unsigned needs = lifter->needs.count;
    Reading reading = {.where = &lifter->choices->node};
    if (evaluate_condition(lifter, condition, form, &reading)) {
      bool holds = true;
      FOR_EACH (constraint, reading.constraints)
        holds = holds && choose(lifter, constraint);
      *truth = holds == form;
      return true;
    }
    lifter->needs.count = needs;
  }
  return false;
}

/* Before LLVM's optimisations, a select is a phi after an `if`. */
static LLVMValueRef choose_incoming(Lifter *lifter, LLVMValueRef phi) {
  if (LLVMCountIncoming(phi) != 2)
    return NULL;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(phi), steps[] = {block, block};
  LLVMBasicBlockRef fork = find_fork(lifter, LLVMGetIncomingBlock(phi, 0), &steps[0]);
  if (!fork || fork != find_fork(lifter, LLVMGetIncomingBlock(phi, 1), &steps[1]) ||
      !map_get(&lifter->in_region, fork) ||
      loop_in_region(lifter, fork) != loop_in_region(lifter, block))
    return NULL;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(fork);
  bool truth;
  if (opcode_of(branch) != LLVMBr || !choose_truth(lifter, LLVMGetCondition(branch), &truth))
    return NULL;
  return LLVMGetIncomingValue(phi, LLVMGetSuccessor(branch, !truth) == steps[1]);
}

LLVMValueRef choose_operand(Lifter *lifter, LLVMValueRef value) {
  bool truth;
  if (LLVMIsAPHINode(value))
    return choose_incoming(lifter, value);
  return opcode_of(value) == LLVMSelect && choose_truth(lifter, LLVMGetOperand(value, 0), &truth)
             ? LLVMGetOperand(value, truth ? 1 : 2)
             : NULL;
}

/* A periodic border: the dividend is known to pass the divisor only once or twice. */
static bool choose_remainder(Lifter *lifter, Poly dividend, Poly divisor, Poly *result) {
  Nest *nest = lifter->nest;
  const Node *where = &lifter->choices->node;
  Poly excess = POLY(add_scaled, nest, dividend, divisor, -MAX_WRAPS - 1);
  if (!poly_is_affine(excess) || !SAFE(is_implied(nest, where, dividend)) ||
      !SAFE(is_implied(nest, where, POLY(complement, nest, excess))))
    return false;
  *result = dividend;
  for (unsigned i = 0; i < MAX_WRAPS && choose(lifter, POLY(subtract, nest, *result, divisor)); i++)
    *result = POLY(subtract, nest, *result, divisor);
  return true;
}

bool choose_result(Lifter *lifter, LLVMValueRef value, Poly *result) {
  Nest *nest = lifter->nest;
  bool is_minimum = is_intrinsic(value, "llvm.smin") || is_intrinsic(value, "llvm.umin");
  bool is_remainder = opcode_of(value) == LLVMSRem || opcode_of(value) == LLVMURem;
  bool is_absolute = is_intrinsic(value, "llvm.abs");
  bool saturates = is_intrinsic(value, "llvm.usub.sat");
  bool is_signed = is_intrinsic(value, "llvm.smin") || is_intrinsic(value, "llvm.smax") ||
                   is_absolute || opcode_of(value) == LLVMSRem;
  Poly a, b = {0};
  if (!(is_signed || is_minimum || is_remainder || saturates || is_intrinsic(value, "llvm.umax")) ||
      !evaluate_exactly(lifter, LLVMGetOperand(value, 0), is_signed, &a) ||
      (!is_absolute && !evaluate_exactly(lifter, LLVMGetOperand(value, 1), is_signed, &b)))
    return false;
  if (is_remainder)
    return choose_remainder(lifter, a, b, result);
  Poly gap = POLY(subtract, nest, a, b);
  if (is_absolute || saturates)
    *result = choose(lifter, gap) ? gap : POLY(scale, nest, gap, saturates ? 0 : -1);
  else
    *result = choose(lifter, is_minimum ? POLY(scale, nest, gap, -1) : gap) ? a : b;
  return true;
}
