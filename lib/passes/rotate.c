/* Loop inversion: `while (B) S` becomes `if (B) do S while (B)`, without the `if` where the first
   trip is certain.
     opt -passes='sroa,loopx-rotate' */
#include "analysis/traits.h"
#include "emit/body.h"
#include "emit/build.h"
#include "emit/hoist.h"
#include "loopx/glue/edit.h"
#include "loopx/glue/reshape.h"
#include "passes/pass.h"
#include "support/decision.h"

typedef struct {
  ExitTest test;
  LoopBody head; /* Only the blocks up to the test. */
  Map in_head;
  unsigned size;
} Rotation;

static bool match(Context *context, LoopxLoopRef loop, Rotation *rotation) {
  ExitTestList tests = exit_tests(context, loop);
  if (!tests.count)
    return decline(context, loop, REASON_NO_MATCH, NULL, "it has no test that every trip passes");
  if (tests.items[tests.count - 1].block == LoopxGetLoopLatch(loop))
    return decline(context, loop, REASON_NO_MATCH, NULL, "its test is at the bottom already");
  *rotation = (Rotation){.test = tests.items[0], .head = read_body(context, loop)};
  BlockList blocks = {0};
  FOR_EACH (block, rotation->head.blocks) {
    if (LoopxBlockDominates(context->function, rotation->test.stay, block))
      continue;
    if (UNSAFE(LoopxGetLoopFor(context->function, block) != loop))
      return decline(context, loop, REASON_UNSUPPORTED, NULL, "a loop comes before its test");
    LIST_PUSH(context->arena, blocks, block);
    map_put(context->arena, &rotation->in_head, block, block);
    FOR_EACH_INSTRUCTION (instruction, block)
      rotation->size += !is_annotation(instruction);
  }
  rotation->head.blocks = blocks;
  return !UNSAFE(has_stack_slot(blocks)) ||
         decline(context, loop, REASON_UNSUPPORTED, NULL, "it allocates stack before its test");
}

/* The operand in the first trip, or null. */
static LoopxScevRef first_value(Context *context, LoopxLoopRef loop, LLVMValueRef operand) {
  if (is_header_phi(loop, operand))
    operand = incoming_from(operand, LoopxGetLoopPreheader(loop));
  LoopxScevRef value = LoopxGetScev(context->function, operand);
  if (value && LoopxGetScevLoop(value) == loop)
    return LoopxGetScevOperand(value, 0);
  return value && LoopxIsScevInvariant(context->function, value, loop) ? value : NULL;
}

static bool first_trip_is_certain(Context *context, LoopxLoopRef loop, const ExitTest *test) {
  if (!LLVMIsAICmpInst(test->condition))
    return false;
  LoopxScevRef a = first_value(context, loop, LLVMGetOperand(test->condition, 0));
  LoopxScevRef b = first_value(context, loop, LLVMGetOperand(test->condition, 1));
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test->condition);
  return a && b &&
         SAFE(LoopxIsKnownPredicate(context->function,
                                    test->stays_if ? predicate : inverse_predicate(predicate), a, b,
                                    loop));
}

/* A phi uses a value at the end of the block that it comes from. */
static LLVMBasicBlockRef place_of_use(LLVMValueRef user, unsigned operand) {
  return LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, operand)
                              : LLVMGetInstructionParent(user);
}

/* After the test, a value of the head comes from the copy in the first trip, and later from the
   head itself. Replacing all uses and restoring some takes the debug records along. */
static void join_value(Context *context, const Rotation *rotation, const Map *copies,
                       LLVMValueRef value) {
  typedef struct {
    LLVMValueRef user;
    unsigned operand;
  } Use;
  LIST(Use) kept = {0};
  bool is_used_later = false;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    unsigned operand = 0;
    while (LLVMGetOperandUse(user, operand) != use)
      operand++;
    if (map_get(&rotation->in_head, place_of_use(user, operand)))
      LIST_PUSH(context->arena, kept, {user, operand});
    else
      is_used_later = true;
  }
  if (!is_used_later)
    return;
  LLVMValueRef phi = insert_phi(context, rotation->test.stay, LLVMTypeOf(value));
  LLVMReplaceAllUsesWith(value, phi);
  FOR_EACH (use, kept)
    LLVMSetOperand(use.user, use.operand, value);
  add_incoming(phi, copy_of(copies, value), copy_of_block(copies, rotation->test.block));
  add_incoming(phi, value, rotation->test.block);
}

static void rewrite(Context *context, LoopxLoopRef loop, const Rotation *rotation,
                    bool is_certain) {
  const LoopBody *head = &rotation->head;
  const ExitTest *test = &rotation->test;
  drop_declared_scopes(context, loop_instructions(context, loop));
  while (LLVMIsAPHINode(LLVMGetFirstInstruction(test->stay))) {
    LLVMValueRef phi = LLVMGetFirstInstruction(test->stay);
    replace_instruction(phi, LLVMGetIncomingValue(phi, 0));
  }
  Map copies = copy_blocks(head, open_entry(head));
  LLVMBuildBr(context->builder, copy_of_block(&copies, head->header));
  FOR_EACH (block, head->blocks) {
    LoopxAddBlockToLoop(context->function, LoopxGetParentLoop(loop), copy_of_block(&copies, block));
    FOR_EACH_INSTRUCTION (value, block)
      join_value(context, rotation, &copies, value);
  }
  if (is_certain)
    fold_branch(context, copy_of(&copies, test->branch), !test->stays_if);
  set_loop_metadata(context, test->branch, take_loop_metadata(context, latch_branch(head)));
  LLVMBasicBlockRef previous = head->latch;
  FOR_EACH (block, head->blocks) {
    LLVMMoveBasicBlockAfter(block, previous);
    previous = block;
  }
  LoopxSetLoopHeader(context->function, loop, test->stay);
}

static bool run_on_loop(Context *context, LoopxLoopRef loop) {
  Rotation rotation = {0};
  if (!match(context, loop, &rotation))
    return false;
  bool is_certain = first_trip_is_certain(context, loop, &rotation.test);
  if (!decide(context, loop, rotation.size, "moved the test to the bottom%s",
              is_certain ? "; the first trip is certain" : ", with a copy on entry"))
    return false;
  rewrite(context, loop, &rotation, is_certain);
  return true;
}

const Pass rotate_pass = {
    .name = "loopx-rotate",
    .run_on_loop = run_on_loop,
    .works_in_loop_pipeline = true,
    .clean_up = "instsimplify,simplifycfg",
};
