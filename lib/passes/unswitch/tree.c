#include "emit/build.h"
#include "loopx/glue/calls.h"
#include "loopx/glue/facts.h"
#include "passes/unswitch/tests.h"
#include "version/copies.h"

/* The outcomes on the way from the root. */
typedef struct Known {
  const Test *test;
  LLVMValueRef outcome;
  const struct Known *rest;
} Known;

static LLVMValueRef outcome_at(const Known *known, LLVMValueRef site) {
  for (; known; known = known->rest)
    FOR_EACH (each, known->test->sites)
      if (each == site)
        return known->outcome;
  return NULL;
}

/* Returns the size of what is live. */
static unsigned find_live(Context *context, BlockList blocks, const Known *known, Map *live) {
  unsigned size = 0;
  map_put(context->arena, live, blocks.items[0], blocks.items[0]);
  FOR_EACH (block, blocks) {
    if (!map_get(live, block))
      continue;
    FOR_EACH_INSTRUCTION (instruction, block)
      size += !is_annotation(instruction);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block),
                 outcome = outcome_at(known, terminator);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
      map_put(context->arena, live,
              outcome ? LoopxGetSuccessorFor(terminator, outcome) : LLVMGetSuccessor(terminator, i),
              block);
  }
  return size;
}

static bool is_open(const Test *test, const Known *known, const Map *live) {
  FOR_EACH (site, test->sites)
    if (map_get(live, LLVMGetInstructionParent(site)))
      return test->outcomes.count > 1 && !outcome_at(known, site);
  return false;
}

static Node plan_node(Context *context, BlockList blocks, TestList tests, const Known *known,
                      unsigned max_copies) {
  Map live = {0};
  Node node = {.copies = 1, .size = find_live(context, blocks, known, &live)};
  for (const Test *test = tests.items; test != tests.items + tests.count; test++)
    if (test->outcomes.count <= max_copies && is_open(test, known, &live) &&
        (!node.test || test->saving > node.test->saving))
      node.test = test;
  if (!node.test)
    return node;
  unsigned count = node.test->outcomes.count;
  node.children = NEW_ARRAY(context->arena, Node, count);
  node.copies = node.size = 0;
  FOR_EACH (outcome, node.test->outcomes) {
    Known more = {node.test, outcome, known};
    Node child = plan_node(context, blocks, tests, &more,
                           (max_copies - node.copies) / (count - outcome_index));
    node.children[outcome_index] = child;
    node.copies += child.copies;
    node.size += child.size;
  }
  return node;
}

Node plan_tree(Context *context, LoopxLoopRef loop, TestList tests, unsigned max_copies) {
  return plan_node(context, loop_blocks(context, loop), tests, NULL, max_copies);
}

static void emit_leaf(const Guard *guard, const Known *known) {
  LoopxValueMapRef map = enter_copy(guard);
  for (; known; known = known->rest)
    FOR_EACH (site, known->test->sites)
      LLVMSetOperand(LoopxGetMappedValue(map, site),
                     LLVMGetOperand(site, 0) != known->test->condition, known->outcome);
  LoopxDisposeValueMap(map);
}

/* The loop might never have reached the test, so its condition may be poison. */
static void emit_node(const Guard *guard, const Node *node, const Known *known) {
  Context *context = guard->context;
  const Test *test = node->test;
  if (!test) {
    emit_leaf(guard, known);
    return;
  }
  LLVMValueRef site = test->sites.items[0], condition = test->condition;
  PRECAUTION(condition = LLVMBuildFreeze(context->builder, condition, ""));
  LLVMBasicBlockRef *arms = NEW_ARRAY(context->arena, LLVMBasicBlockRef, test->outcomes.count);
  for (unsigned i = 0; i < test->outcomes.count; i++)
    arms[i] = new_block(context, "unswitched");
  if (LLVMIsASwitchInst(site)) {
    LLVMValueRef choice =
        LLVMBuildSwitch(context->builder, condition, arms[0], LLVMGetNumSuccessors(site));
    FOR_EACH (outcome, test->outcomes)
      for (unsigned i = 0; i < LLVMGetNumSuccessors(site); i++) {
        if (LLVMGetSuccessor(site, i) != LoopxGetSuccessorFor(site, outcome))
          continue;
        if (i)
          LLVMAddCase(choice, LoopxGetCaseValue(site, i), arms[outcome_index]);
        else
          LLVMSetSuccessor(choice, 0, arms[outcome_index]);
      }
  } else {
    LLVMBuildCondBr(context->builder, condition, arms[1], arms[0]);
  }
  FOR_EACH (outcome, test->outcomes) {
    build_at_end(context, arms[outcome_index]);
    emit_node(guard, &node->children[outcome_index], &(Known){test, outcome, known});
  }
}

void emit_tree(Context *context, LoopxLoopRef loop, const Node *tree, LLVMValueRef is_long,
               unsigned interleave) {
  Guard guard = guard_begin(context, loop);
  if (is_long) {
    LLVMBasicBlockRef few = new_block(context, "few"), many = new_block(context, "many");
    LLVMBuildCondBr(context->builder, is_long, many, few);
    build_at_end(context, few);
    LoopxValueMapRef map = enter_copy(&guard);
    FOR_EACH (latch, guard.latch_branches)
      mark_done(LoopxGetMappedValue(map, latch));
    LoopxDisposeValueMap(map);
    build_at_end(context, many);
  }
  if (interleave)
    LoopxAddLoopOption(guard.latch_branches.items[0], "llvm.loop.interleave.count",
                       (int)interleave);
  emit_node(&guard, tree, NULL);
}
