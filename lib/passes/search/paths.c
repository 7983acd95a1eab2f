/* The paths that a quiet iteration can take through a loop. */
#include "passes/search/search.h"

void survey_loop(Search *search) {
  Context *context = search->context;
  search->blocks = loop_blocks(context, search->loop);
  search->instructions = loop_instructions(context, search->loop);
  int *positions = NEW_ARRAY(context->arena, int, search->instructions.count);
  FOR_EACH (instruction, search->instructions) {
    positions[instruction_index] = (int)instruction_index + 1;
    map_put(context->arena, &search->positions, instruction, &positions[instruction_index]);
    if (LoopxMayWriteMemory(instruction) && !is_annotation(instruction)) {
      search->last_write = positions[instruction_index];
      search->has_writing_call |= !is_plain_access(instruction);
    }
  }
}

bool is_inside(const Search *search, LLVMValueRef value) {
  return map_get(&search->positions, value);
}

int position_of(const Search *search, LLVMValueRef instruction) {
  return *(const int *)map_get(&search->positions, instruction);
}

static bool may_be_skipped(const Search *search, LLVMBasicBlockRef block) {
  if (map_get(&search->refused, block) ||
      UNSAFE(LoopxGetLoopFor(search->context->function, block) != search->loop))
    return false;
  FOR_EACH_INSTRUCTION (instruction, block) {
    LLVMOpcode opcode = opcode_of(instruction);
    if (LLVMIsATerminatorInst(instruction))
      return SAFE(opcode == LLVMBr || opcode == LLVMSwitch);
    if (is_annotation(instruction) || (search->has_work && is_plain_access(instruction)))
      continue;
    if (opcode == LLVMAlloca || UNSAFE(LoopxMayWriteMemory(instruction)) ||
        UNSAFE(!LoopxAlwaysContinues(instruction)))
      return false;
  }
  return false;
}

/* Unoptimised, `a && b` is a phi of false and b, and the edge that brings false is an exit. */
static bool leads_to_exit(const Search *search, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(to);
  if (to == search->header || !LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
    return false;
  LLVMValueRef phi = LLVMGetCondition(branch);
  int64_t constant = 0;
  return LLVMIsAPHINode(phi) && LLVMGetInstructionParent(phi) == to &&
         get_constant(incoming_from(phi, from), &constant) &&
         !is_inside(search, LLVMGetBasicBlockTerminator(LLVMGetSuccessor(branch, constant == 0)));
}

/* Whether the edge assigns a variable that other edges to the block leave alone. A `return` in a
   loop often leaves its value so. */
static bool assigns(const Search *search, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  FOR_EACH_PHI (phi, search->header) {
    LLVMValueRef next = incoming_from(phi, search->latch);
    if (to == search->header || !LLVMIsAPHINode(next) || LLVMGetInstructionParent(next) != to ||
        incoming_from(next, from) == phi)
      continue;
    for (unsigned i = 0; i < LLVMCountIncoming(next); i++)
      if (LLVMGetIncomingValue(next, i) == phi)
        return true;
  }
  return false;
}

static bool may_take(const Search *search, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  return !leads_to_exit(search, from, to) &&
         !(search->avoids_assignments && assigns(search, from, to));
}

static bool leads_to_quiet(const Search *search, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  return map_get(&search->is_quiet, to) && may_take(search, from, to);
}

bool stays_quiet(const Search *search, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  return map_get(&search->is_quiet, from) && leads_to_quiet(search, from, to);
}

bool is_on_spine(const Search *search, LLVMValueRef instruction) {
  return map_get(&search->on_spine, LLVMGetInstructionParent(instruction));
}

bool is_fork(const Search *search, LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  LLVMBasicBlockRef chosen = NULL;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
    LLVMBasicBlockRef successor = LLVMGetSuccessor(branch, i);
    if (!stays_quiet(search, block, successor))
      continue;
    if (chosen && chosen != successor)
      return true;
    chosen = successor;
  }
  return false;
}

/* In reverse post-order, a block is on the spine unless an edge jumps over it. */
static void find_spine(Search *search) {
  int furthest = 0;
  FOR_EACH (block, search->quiet_blocks) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (furthest <= position_of(search, branch))
      map_put(search->context->arena, &search->on_spine, block, block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      LLVMBasicBlockRef successor = LLVMGetSuccessor(branch, i);
      if (stays_quiet(search, block, successor))
        furthest = MAX(furthest, position_of(search, LLVMGetBasicBlockTerminator(successor)));
    }
  }
}

bool find_quiet_blocks(Search *search) {
  Arena *arena = search->context->arena;
  Map reached = {0};
  BlockList candidates = {0};
  FOR_EACH (block, search->blocks) {
    if ((block != search->header && !map_get(&reached, block)) || !may_be_skipped(search, block))
      continue;
    LIST_PUSH(arena, candidates, block);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
      if (may_take(search, block, LLVMGetSuccessor(branch, i)))
        map_put(arena, &reached, LLVMGetSuccessor(branch, i), block);
  }
  for (unsigned i = candidates.count; i-- > 0;) {
    LLVMBasicBlockRef block = candidates.items[i];
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    bool reaches_latch = block == search->latch;
    for (unsigned j = 0; j < LLVMGetNumSuccessors(branch); j++)
      reaches_latch |= leads_to_quiet(search, block, LLVMGetSuccessor(branch, j));
    if (reaches_latch) {
      map_put(arena, &search->is_quiet, block, block);
      LIST_INSERT(arena, search->quiet_blocks, 0, block);
    }
  }
  search->has_events =
      search->avoids_assignments || search->quiet_blocks.count < search->blocks.count;
  find_spine(search);
  return map_get(&search->is_quiet, search->header);
}

LLVMValueRef on_quiet_paths(const Search *search, LLVMValueRef value) {
  if (!LLVMIsAPHINode(value) || !is_inside(search, value) ||
      LLVMGetInstructionParent(value) == search->header)
    return value;
  LLVMValueRef common = NULL;
  for (unsigned i = 0; i < LLVMCountIncoming(value); i++) {
    if (!stays_quiet(search, LLVMGetIncomingBlock(value, i), LLVMGetInstructionParent(value)))
      continue;
    if (common && common != LLVMGetIncomingValue(value, i))
      return value;
    common = LLVMGetIncomingValue(value, i);
  }
  return common ? on_quiet_paths(search, common) : value;
}

bool ends_every_iteration(const Search *search, LLVMValueRef instruction) {
  return SAFE(position_of(search, instruction) > search->last_write) &&
         SAFE(LoopxBlockDominates(search->context->function, LLVMGetInstructionParent(instruction),
                                  search->latch));
}
