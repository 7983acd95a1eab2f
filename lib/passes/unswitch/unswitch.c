/* loopx-unswitch: tests a loop's invariant conditions once, in front of a copy for each outcome.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-unswitch' */
#include "analysis/cold.h"
#include "analysis/counted.h"
#include "analysis/pragma.h"
#include "analysis/stretch/gain.h"
#include "analysis/target.h"
#include "emit/hoist.h"
#include "emit/length.h"
#include "emit/stretch.h"

#include "passes/mismatch.h"
#include "passes/pass.h"
#include "passes/unswitch/tests.h"
#include "support/decision.h"
#include "version/copies.h"

/* On the copies, so that a second run does not spend the budget again. */
#define UNSWITCHED_MARK "loopx.unswitched"

enum { PARAMETER_COPIES, PARAMETER_BUDGET };
enum { MANY_TESTS = 3, VECTORS_A_TRIP = 4, LEAST_SHARING_TRIPS = 32 };
enum {
  MAX_PAYING_SIZE = 160,
  MAX_GUARDED_SIZE = 400,
  LEAST_TRIPS = 16,
  LEAST_SHARE = 8,
  UNBLOCKS = 100
};

static LLVMValueRef condition_of(LLVMValueRef site) {
  bool is_choice =
      LLVMIsASelectInst(site) ||
      (LLVMIsATerminatorInst(site) && !LLVMIsAInvokeInst(site) && LLVMGetNumSuccessors(site) > 1);
  return is_choice ? LLVMGetOperand(site, 0) : NULL;
}

/* Cheap, and false for most loops. LLVM has hoisted what it can, so only loads are left inside. */
static bool may_be_invariant(LoopxLoopRef loop, LLVMValueRef value, unsigned depth) {
  if (!defined_in_loop(loop, value))
    return true;
  if (!depth || LLVMIsAPHINode(value))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!may_be_invariant(loop, LLVMGetOperand(value, i), depth - 1))
      return false;
  return true;
}

static bool may_have_test(Context *context, LoopxLoopRef loop) {
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (site, instructions)
    if (condition_of(site) && may_be_invariant(loop, condition_of(site), 4))
      return true;
  return false;
}

static bool would_vectorise(Context *context, LoopxLoopRef loop, const Map *known) {
  const Stretch *stretch = find_whole_stretch(context, loop, known);
  return stretch && !weigh_stretch(context, loop, stretch).blocker;
}

static bool unblocks(Context *context, LoopxLoopRef loop, const Test *test) {
  FOR_EACH (outcome, test->outcomes) {
    Map known = {0};
    map_put(context->arena, &known, test->condition, outcome);
    if (would_vectorise(context, loop, &known))
      return true;
  }
  return false;
}

/* A branch that always goes one way costs a scalar loop next to nothing. A vector loop runs both
   arms, or does not come about. */
static TestList paying_tests(Context *context, LoopxLoopRef loop, TestList tests) {
  TestList paying = {0};
  bool vectorises = would_vectorise(context, loop, NULL);
  unsigned size = loop_size(context, loop);
  FOR_EACH (test, tests) {
    if (vectorises ? test.saving * LEAST_SHARE < size : !unblocks(context, loop, &test))
      continue;
    test.saving += vectorises ? 0 : UNBLOCKS;
    LIST_PUSH(context->arena, paying, test);
  }
  return paying;
}

/* x86's code generator turns a select of vectors on one scalar into a branch round its arm, and
   neighbouring selects into one. Four vectors a trip then cost hardly more than a copy would. */
static bool can_share_branches(Context *context, LoopxLoopRef loop, TestList tests) {
  int64_t count;
  unsigned selects = 0;
  FOR_EACH (test, tests)
    selects += LLVMIsASelectInst(test.sites.items[0]) != NULL;
  return selects >= MANY_TESTS && describe_target(context).architecture == ARCHITECTURE_X86 &&
         !(forbidden_changes(loop) & CHANGE_INTERLEAVE) &&
         !LoopxGetLoopOption(loop, "llvm.loop.interleave.count", &count) &&
         would_vectorise(context, loop, NULL);
}

static Node plan_within_budget(Context *context, LoopxLoopRef loop, TestList tests) {
  unsigned copies = context->parameters[PARAMETER_COPIES];
  Node tree = plan_tree(context, loop, tests, copies);
  while (tree.size > loop_size(context, loop) + context->parameters[PARAMETER_BUDGET])
    tree = plan_tree(context, loop, tests, copies = MIN(copies, tree.copies) - 1);
  return tree;
}

static bool unswitch_invariants(Context *context, LoopxLoopRef loop) {
  Invariants invariants = find_invariants(context, loop, false);
  TestList tests = find_tests(context, loop, &invariants);
  if (!tests.count)
    return mismatch(context, loop, "none of its conditions is the same in every trip");
  bool shares = context->weigh_cost && can_share_branches(context, loop, tests);
  Node tree = plan_within_budget(context, loop,
                                 context->weigh_cost ? paying_tests(context, loop, tests) : tests);
  if (!tree.test && !shares)
    return context->weigh_cost
               ? decline(context, loop, REASON_NO_MATCH, NULL,
                         "its invariant conditions cost too little to copy it for")
               : decline(context, loop, REASON_LIMIT, "raise the parameters of loopx-unswitch",
                         "a copy for each outcome would be past the budget for unswitching");
  const char *text = tree.test
                         ? arena_format(context->arena, "unswitched into %u copies", tree.copies)
                         : "its flags are tested once for several vectors";
  if (!decide(context, loop, tree.size, "%s", text))
    return false;
  LLVMValueRef latch = LLVMGetBasicBlockTerminator(LoopxGetLoopLatch(loop));
  LoopxAddLoopOption(latch, UNSWITCHED_MARK, -1);
  hoist_invariants(context, loop, &invariants);
  LLVMValueRef is_long = shares ? build_is_long(context, loop, LEAST_SHARING_TRIPS) : NULL;
  emit_tree(context, loop, &tree, is_long, shares ? VECTORS_A_TRIP : 0);
  return true;
}

/* A condition that is invariant only given that no store reaches its flag. */
static Stretch *find_flag_in_memory(Context *context, LoopxLoopRef loop) {
  if (!is_innermost(context, loop) || loop_size(context, loop) > MAX_GUARDED_SIZE)
    return NULL;
  Stretch *stretch = find_whole_stretch(context, loop, NULL);
  if (!stretch || (context->weigh_cost && weigh_stretch(context, loop, stretch).blocker))
    return NULL;
  Invariants invariants = find_invariants(context, loop, false);
  FOR_EACH (block, stretch->path)
    FOR_EACH_INSTRUCTION (site, block) {
      LLVMValueRef condition = condition_of(site);
      if (condition && is_linear_in(stretch, condition) && !form_in(stretch, condition)->constant &&
          !form_in(stretch, condition)->step && !is_invariant(&invariants, loop, condition))
        return stretch;
    }
  return NULL;
}

static bool unswitch_loop(Context *context, LoopxLoopRef loop) {
  int64_t mark;
  if (context->weigh_cost &&
      (!is_innermost(context, loop) || !may_have_test(context, loop) ||
       loop_size(context, loop) > MAX_PAYING_SIZE || !describe_target(context).vector_bytes ||
       (forbidden_changes(loop) & CHANGE_VECTORIZE) ||
       LoopxGetMaxBackedgeCount(context->function, loop) < LEAST_TRIPS - 1))
    return false;
  if (LoopxGetLoopOption(loop, UNSWITCHED_MARK, &mark) ||
      (context->weigh_cost && is_minor(context, loop)) ||
      !pragmas_allow(context, loop, CHANGE_HOIST))
    return false;
  Stretch *stretch = find_flag_in_memory(context, loop);
  if (!stretch)
    return unswitch_invariants(context, loop);
  if (!decide(context, loop, 2 * loop_size(context, loop), "read its flags once, under a guard"))
    return false;
  LLVMBasicBlockRef header =
      emit_whole_stretch(context, loop, stretch, context->weigh_cost ? LEAST_TRIPS : 0);
  refresh_function(context, "mem2reg");
  unswitch_invariants(context, LoopxGetLoopFor(context->function, header));
  return true;
}

const Pass unswitch_pass = {
    .name = "loopx-unswitch",
    .parameters = {{"copies", 2, 256, 8}, {"budget", 0, 100000, 150}},
    .run_on_loop = unswitch_loop,
    .order = INNER_FIRST,
    .clean_up = STRETCH_CLEAN_UP,
};
