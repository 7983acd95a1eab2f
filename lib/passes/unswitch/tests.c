#include "passes/unswitch/tests.h"

#include "emit/build.h"
#include "loopx/glue/calls.h"
#include "loopx/glue/facts.h"

enum { MAX_TESTS = 32, MAX_CASES = 64, MAX_DEPTH = 8, SLOW = 8 };

static unsigned cost_of(LLVMValueRef instruction) {
  if (is_annotation(instruction) || LLVMIsAPHINode(instruction) ||
      LLVMIsATerminatorInst(instruction) || LLVMIsAGetElementPtrInst(instruction))
    return 0;
  bool is_slow = opcode_of(instruction) == LLVMFDiv || opcode_of(instruction) == LLVMFRem ||
                 is_integer_division(instruction) || is_intrinsic(instruction, "llvm.sqrt") ||
                 (LLVMIsACallInst(instruction) && !intrinsic_of(instruction));
  return is_slow ? SLOW : 1;
}

/* What is computed for this one use alone. */
static unsigned arm_cost(LoopxLoopRef loop, LLVMValueRef value, unsigned depth) {
  if (depth == MAX_DEPTH || !defined_in_loop(loop, value) || LLVMIsAPHINode(value) ||
      LLVMGetNextUse(LLVMGetFirstUse(value)))
    return 0;
  unsigned cost = cost_of(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    cost += arm_cost(loop, LLVMGetOperand(value, i), depth + 1);
  return cost;
}

/* A vectoriser runs every arm, and masks the accesses in them. */
static unsigned site_saving(Context *context, LoopxLoopRef loop, LLVMValueRef site) {
  unsigned saving = 1;
  if (!LLVMIsATerminatorInst(site)) {
    for (int i = LLVMIsASelectInst(site) != NULL; i < LLVMGetNumOperands(site); i++)
      saving += arm_cost(loop, LLVMGetOperand(site, i), 0);
    return saving;
  }
  for (unsigned i = 0; i < LLVMGetNumSuccessors(site); i++) {
    LLVMBasicBlockRef arm = LLVMGetSuccessor(site, i);
    if (LoopxLoopContainsBlock(loop, arm) &&
        !LoopxBlockDominates(context->function, arm, LoopxGetLoopLatch(loop)))
      FOR_EACH_INSTRUCTION (instruction, arm)
        saving += is_plain_access(instruction) ? SLOW : cost_of(instruction);
  }
  return saving;
}

static LLVMValueRef invariant_condition(LoopxLoopRef loop, const Invariants *invariants,
                                        LLVMValueRef site) {
  LLVMOpcode opcode = opcode_of(site);
  bool is_logic = opcode == LLVMAnd || opcode == LLVMOr;
  if ((!is_logic && opcode != LLVMSelect && opcode != LLVMSwitch &&
       !(opcode == LLVMBr && LLVMIsConditional(site))) ||
      is_invariant(invariants, loop, site))
    return NULL;
  for (unsigned i = 0; i <= is_logic; i++) {
    LLVMValueRef condition = LLVMGetOperand(site, i);
    unsigned bits = integer_bits(LLVMTypeOf(condition));
    if ((opcode == LLVMSwitch ? bits <= 64 && LLVMGetNumSuccessors(site) <= MAX_CASES
                              : bits == 1) &&
        !LLVMIsAConstant(condition) && SAFE(is_invariant(invariants, loop, condition)))
      return condition;
  }
  return NULL;
}

/* Of the first numbers, one more than there are cases, one reaches the default if any can. */
static ValueList find_outcomes(Context *context, LLVMValueRef site, LLVMValueRef condition) {
  ValueList outcomes = {0};
  unsigned cases = LLVMIsASwitchInst(site) ? LLVMGetNumSuccessors(site) - 1 : 0;
  for (unsigned i = 0; i < 2 * cases + 2; i++) {
    LLVMValueRef value =
        i < cases ? LoopxGetCaseValue(site, i + 1) : constant_of(LLVMTypeOf(condition), i - cases);
    bool is_new = true;
    FOR_EACH (other, outcomes)
      is_new &= !LLVMIsASwitchInst(site) ||
                LoopxGetSuccessorFor(site, other) != LoopxGetSuccessorFor(site, value);
    if (is_new)
      LIST_PUSH(context->arena, outcomes, value);
  }
  return outcomes;
}

TestList find_tests(Context *context, LoopxLoopRef loop, const Invariants *invariants) {
  TestList tests = {0};
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (site, instructions) {
    LLVMValueRef condition = invariant_condition(loop, invariants, site);
    if (!condition)
      continue;
    unsigned at = 0;
    while (at < tests.count && (tests.items[at].condition != condition || LLVMIsASwitchInst(site) ||
                                LLVMIsASwitchInst(tests.items[at].sites.items[0])))
      at++;
    if (at == MAX_TESTS)
      continue;
    if (at == tests.count)
      LIST_PUSH(
          context->arena, tests,
          (Test){.condition = condition, .outcomes = find_outcomes(context, site, condition)});
    LIST_PUSH(context->arena, tests.items[at].sites, site);
    tests.items[at].saving += site_saving(context, loop, site);
  }
  return tests;
}
