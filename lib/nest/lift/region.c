/* Which blocks a nest covers, and which of their branches it assumes to go one way. */
#include "nest/lift/lifter.h"

enum { MAX_BLOCKS_BETWEEN = 5, MAX_BETWEEN_INSTRUCTIONS = 48, MAX_STEPS_TO_END = 6 };

/* The driver has seen only the first of several loops. */
enum { MAX_NEXT_LOOP_INSTRUCTIONS = 4000 };

bool is_liftable_type(LLVMTypeRef type) {
  unsigned bits = integer_bits(type);
  return is_floating(type) || bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64 ||
         (LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == 0);
}

static bool ends_within(LLVMBasicBlockRef block, unsigned steps) {
  LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
  if (steps == 0 || (opcode_of(last) != LLVMBr && opcode_of(last) != LLVMInvoke))
    return opcode_of(last) == LLVMUnreachable;
  return ends_within(LLVMGetSuccessor(last, 0), steps - 1) &&
         (opcode_of(last) == LLVMInvoke || !LLVMIsConditional(last) ||
          ends_within(LLVMGetSuccessor(last, 1), steps - 1));
}

bool ends_program(LLVMBasicBlockRef block) { return ends_within(block, MAX_STEPS_TO_END); }

static LLVMBasicBlockRef normal_exit(Context *context, LoopxLoopRef loop) {
  LLVMBasicBlockRef exit = LoopxGetLoopExit(loop);
  BlockList blocks = exit ? (BlockList){0} : loop_blocks(context, loop);
  FOR_EACH (block, blocks) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      LLVMBasicBlockRef successor = LLVMGetSuccessor(branch, i);
      if (LoopxLoopContainsBlock(loop, successor) || ends_program(successor))
        continue;
      if (exit)
        return NULL;
      exit = successor;
    }
  }
  return exit;
}

static bool is_straight_code(LLVMBasicBlockRef block) {
  unsigned size = 0;
  FOR_EACH_INSTRUCTION (instruction, block)
    if (!is_annotation(instruction) &&
        (++size > MAX_BETWEEN_INSTRUCTIONS ||
         (LLVMIsACallInst(instruction) && !intrinsic_of(instruction))))
      return false;
  return opcode_of(LLVMGetBasicBlockTerminator(block)) == LLVMBr;
}

/* Extends the path from this block to the preheader of a loop beside `previous`. */
static LoopxLoopRef find_next_loop(Context *context, LoopxLoopRef previous, LLVMBasicBlockRef block,
                                   BlockList *path) {
  LoopxLoopRef around = LoopxGetLoopFor(context->function, block);
  LoopxLoopRef parent = LoopxGetParentLoop(previous);
  if (around && LoopxGetLoopHeader(around) == block)
    return LoopxGetParentLoop(around) == parent && LoopxIsLoopSimplified(around) &&
                   around != previous && loop_size(context, around) <= MAX_NEXT_LOOP_INSTRUCTIONS
               ? around
               : NULL;
  if (around != parent || path->count == MAX_BLOCKS_BETWEEN || !is_straight_code(block))
    return NULL;
  LIST_PUSH(context->arena, *path, block);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  LoopxLoopRef best = NULL;
  BlockList shortest = *path;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
    BlockList longer = LIST_COPY(context->arena, *path);
    LoopxLoopRef next = find_next_loop(context, previous, LLVMGetSuccessor(branch, i), &longer);
    if (next && (!best || longer.count < shortest.count)) {
      best = next;
      shortest = longer;
    }
  }
  *path = shortest;
  return best;
}

unsigned count_adjacent_loops(Context *context, LoopxLoopRef loop, bool only_innermost) {
  unsigned count = 0;
  while (loop && count < MAX_ADJACENT_LOOPS && (!only_innermost || is_innermost(context, loop))) {
    count++;
    LLVMBasicBlockRef exit = normal_exit(context, loop);
    loop = exit ? find_next_loop(context, loop, exit, &(BlockList){0}) : NULL;
  }
  return count;
}

static bool add_blocks(Lifter *lifter, BlockList blocks) {
  FOR_EACH (block, blocks) {
    if (map_get(&lifter->in_region, block))
      return false;
    map_put(lifter->arena, &lifter->in_region, block, block);
    LIST_PUSH(lifter->arena, lifter->nest->blocks, block);
    FOR_EACH_INSTRUCTION (instruction, block)
      if (LoopxMayWriteMemory(instruction) && !is_annotation(instruction))
        LIST_PUSH(lifter->arena, lifter->writers, instruction);
  }
  return true;
}

bool find_region(Lifter *lifter, LoopxLoopRef loop, unsigned adjacent) {
  Nest *nest = lifter->nest;
  for (;;) {
    LIST_PUSH(lifter->arena, nest->loops, loop);
    nest->exit = normal_exit(lifter->context, loop);
    if (!nest->exit || !add_blocks(lifter, loop_blocks(lifter->context, loop)))
      return refuse(lifter, NULL, "it has an early exit");
    if (nest->loops.count == adjacent)
      return true;
    BlockList path = {0};
    loop = find_next_loop(lifter->context, loop, nest->exit, &path);
    if (!loop || LoopxIsLoopIrreducibleInside(lifter->context->function, loop) ||
        !add_blocks(lifter, path))
      return false;
  }
}

LLVMValueRef nest_entry(const Lifter *lifter) {
  return LLVMGetBasicBlockTerminator(LoopxGetLoopPreheader(lifter->nest->loops.items[0]));
}

bool is_in_region(const Lifter *lifter, LLVMValueRef value) {
  if (!LLVMIsAInstruction(value))
    return false;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(value);
  return map_get(&lifter->in_region, block) ||
         (block == lifter->nest->exit && LLVMIsAPHINode(value));
}

LoopxLoopRef loop_in_region(const Lifter *lifter, LLVMBasicBlockRef block) {
  LoopxLoopRef loop = LoopxGetLoopFor(lifter->context->function, block);
  return loop == LoopxGetParentLoop(lifter->nest->loops.items[0]) ? NULL : loop;
}

bool edge_may_run(const Lifter *lifter, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  if (!map_get(&lifter->in_region, from))
    return to == lifter->nest->blocks.items[0];
  LLVMBasicBlockRef taken = map_get(&lifter->assumed, LLVMGetBasicBlockTerminator(from));
  return !map_get(&lifter->dead_blocks, from) && (!taken || taken == to);
}

LLVMBasicBlockRef find_fork(Lifter *lifter, LLVMBasicBlockRef from, LLVMBasicBlockRef *to) {
  if (LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(from)) != 1)
    return from;
  BlockList before = predecessors_of(lifter->context, from);
  *to = from;
  return before.count == 1 ? before.items[0] : NULL;
}

static bool leads_to_loop(const Lifter *lifter, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  LoopxFunctionRef function = lifter->context->function;
  LoopxLoopRef loop = LoopxGetLoopFor(function, from);
  for (unsigned i = 0;
       LoopxGetPredecessors(to, NULL) == 1 && i < LoopxCountSubLoops(function, loop); i++)
    if (LoopxBlockDominates(function, to, LoopxGetLoopHeader(LoopxGetSubLoop(function, loop, i))))
      return true;
  return false;
}

/* `if (beta != 1)` or `if (bias)` round one of several loops is no test of a trip count, and may
   well be false. */
static bool is_option(const Lifter *lifter, LLVMValueRef branch) {
  LLVMValueRef test = LLVMGetCondition(branch);
  LoopxLoopRef loop = loop_in_region(lifter, LLVMGetInstructionParent(branch));
  return (opcode_of(test) == LLVMFCmp ||
          (opcode_of(test) == LLVMICmp && LLVMIsAConstantPointerNull(LLVMGetOperand(test, 1)))) &&
         LoopxCountSubLoops(lifter->context->function, loop) > 1;
}

/* The side of an invariant branch that is worth optimising, if only one is. */
static LLVMBasicBlockRef likely_successor(Lifter *lifter, LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  if (opcode_of(branch) != LLVMBr || !LLVMIsConditional(branch) ||
      !invariant_of(lifter, LLVMGetCondition(branch)))
    return NULL;
  bool wanted[2];
  for (unsigned i = 0; i < 2; i++) {
    LLVMBasicBlockRef successor = LLVMGetSuccessor(branch, i);
    wanted[i] = loop_in_region(lifter, block) ? !ends_program(successor)
                                              : map_get(&lifter->in_region, successor) != NULL;
  }
  if (wanted[0] && wanted[1] && loop_in_region(lifter, block) && !is_option(lifter, branch))
    for (unsigned i = 0; i < 2; i++)
      wanted[i] = leads_to_loop(lifter, block, LLVMGetSuccessor(branch, i));
  return wanted[0] == wanted[1] ? NULL : LLVMGetSuccessor(branch, wanted[1]);
}

void assume_branches(Lifter *lifter) {
  FOR_EACH (block, lifter->nest->blocks) {
    LoopxLoopRef loop = loop_in_region(lifter, block);
    bool is_header = loop && LoopxGetLoopHeader(loop) == block, live = false;
    BlockList predecessors = predecessors_of(lifter->context, block);
    FOR_EACH (from, predecessors)
      live |=
          edge_may_run(lifter, from, block) && !(is_header && LoopxLoopContainsBlock(loop, from));
    begin_evaluation(lifter);
    if (!live) {
      map_put(lifter->arena, &lifter->dead_blocks, block, block);
      continue;
    }
    /* Settles which reloads equal a value from before the nest, before any becomes a symbol. */
    FOR_EACH_PHI (phi, block)
      invariant_of(lifter, phi);
    LLVMBasicBlockRef taken = likely_successor(lifter, block);
    if (taken)
      map_put(lifter->arena, &lifter->assumed, LLVMGetBasicBlockTerminator(block), taken);
  }
}
