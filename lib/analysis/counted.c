#include "analysis/counted.h"

bool get_scev_constant(LoopxScevRef expression, int64_t *constant) {
  return LoopxGetScevKind(expression) == LoopxScevConstant &&
         get_constant(LoopxGetScevValue(expression), constant);
}

LLVMValueRef loop_entry(LoopxLoopRef loop) {
  return LLVMGetBasicBlockTerminator(LoopxGetLoopPreheader(loop));
}

bool is_known_on_entry(Context *context, LoopxLoopRef loop, LoopxScevRef expression) {
  return expression && LoopxIsScevInvariant(context->function, expression, loop) &&
         SAFE(LoopxIsSafeToExpand(context->function, expression, loop_entry(loop)));
}

LLVMValueRef expand_on_entry(Context *context, LoopxLoopRef loop, LoopxScevRef expression) {
  return LoopxExpandScev(context->function, expression, loop_entry(loop));
}

bool find_induction(Context *context, LoopxLoopRef loop, LLVMValueRef value, Induction *induction) {
  LoopxScevRef evolution = LoopxGetScev(context->function, value);
  if (!evolution || LoopxGetScevLoop(evolution) != loop ||
      UNSAFE(LoopxCountScevOperands(evolution) != 2))
    return false;
  *induction = (Induction){value, evolution, LoopxGetScevOperand(evolution, 0),
                           LoopxGetScevOperand(evolution, 1), 0};
  get_scev_constant(induction->step, &induction->constant_step);
  return is_known_on_entry(context, loop, induction->start) &&
         is_known_on_entry(context, loop, induction->step);
}

InductionList loop_inductions(Context *context, LoopxLoopRef loop) {
  InductionList inductions = {0};
  Induction induction;
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop))
    if (find_induction(context, loop, phi, &induction))
      LIST_PUSH(context->arena, inductions, induction);
  return inductions;
}

BlockList exiting_blocks(Context *context, LoopxLoopRef loop) {
  BlockList exiting = {0}, blocks = loop_blocks(context, loop);
  FOR_EACH (block, blocks) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    bool leaves = false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
      leaves |= !LoopxLoopContainsBlock(loop, LLVMGetSuccessor(terminator, i));
    if (leaves)
      LIST_PUSH(context->arena, exiting, block);
  }
  return exiting;
}

bool read_exit_branch(LoopxLoopRef loop, LLVMBasicBlockRef block, ExitTest *test) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  if (opcode_of(branch) != LLVMBr || !LLVMIsConditional(branch))
    return false;
  bool stays_if = LoopxLoopContainsBlock(loop, LLVMGetSuccessor(branch, 0));
  *test = (ExitTest){block,
                     LLVMGetSuccessor(branch, !stays_if),
                     LLVMGetSuccessor(branch, stays_if),
                     branch,
                     LLVMGetCondition(branch),
                     stays_if};
  return !LoopxLoopContainsBlock(loop, test->leave);
}

ExitTestList exit_tests(Context *context, LoopxLoopRef loop) {
  ExitTestList tests = {0};
  BlockList exiting = exiting_blocks(context, loop);
  ExitTest test;
  FOR_EACH (block, exiting)
    if (read_exit_branch(loop, block, &test) &&
        SAFE(LoopxGetLoopFor(context->function, block) == loop) &&
        SAFE(LoopxBlockDominates(context->function, block, LoopxGetLoopLatch(loop))))
      LIST_PUSH(context->arena, tests, test);
  return tests;
}

bool find_trip_count(Context *context, LoopxLoopRef loop, TripCount *count) {
  ExitTestList tests = exit_tests(context, loop);
  while (tests.count) {
    ExitTest test = tests.items[--tests.count];
    LoopxScevRef backedges = LoopxGetExitCount(context->function, loop, test.block);
    if (is_known_on_entry(context, loop, backedges) &&
        SAFE(integer_bits(LoopxGetScevType(backedges)) <= 64)) {
      *count = (TripCount){test, backedges, SAFE(LoopxGetLoopExiting(loop) == test.block)};
      return true;
    }
  }
  return false;
}
