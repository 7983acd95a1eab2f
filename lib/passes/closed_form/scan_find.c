/* Finds the regions that may be bit scans: loops, and what is left when LLVM has unrolled them,
   which is a ladder of branches, or a chain of additions or selects. */
#include "analysis/function.h"
#include "analysis/traits.h"
#include "emit/body.h"
#include "emit/build.h"
#include "loopx/glue/edit.h"
#include "passes/closed_form/forms.h"
#include "passes/closed_form/scan.h"
#include "support/decision.h"

enum { MAX_SCAN_INSTRUCTIONS = 48, MAX_WORDS = 4, LEAST_LINKS = 6, MAX_LINKS = 70, GROWTH = 12 };

static bool has_block(const Region *region, LLVMBasicBlockRef wanted) {
  FOR_EACH (block, region->blocks)
    if (block == wanted)
      return true;
  return false;
}

static bool is_seen_outside(const Region *region, LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAPHINode(user) && !has_block(region, LLVMGetInstructionParent(user)))
      return true;
    for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
      if (LLVMGetOperand(user, i) == value && !has_block(region, LLVMGetIncomingBlock(user, i)))
        return true;
  }
  return false;
}

/* Whether it is entered only from its start, has no effects, and hands on values only by phis. */
static bool is_closed(Context *context, const Region *region) {
  FOR_EACH (block, region->blocks) {
    BlockList predecessors = predecessors_of(context, block);
    FOR_EACH (predecessor, predecessors)
      if (UNSAFE(predecessor != region->start && !has_block(region, predecessor)))
        return false;
    FOR_EACH_INSTRUCTION (instruction, block)
      if (!is_effect_free(instruction) || UNSAFE(is_seen_outside(region, instruction)))
        return false;
  }
  return !has_block(region, region->start);
}

/* A latch holds its loop's pragmas, which a new edge in its place would lack. */
static bool has_loop_options(LLVMBasicBlockRef block) {
  return loop_metadata(LLVMGetBasicBlockTerminator(block));
}

static bool include_block(Context *context, Region *region, LLVMBasicBlockRef block) {
  LIST_PUSH(context->arena, region->blocks, block);
  bool closed = is_closed(context, region);
  region->blocks.count -= !closed;
  return closed;
}

/* Exit blocks that only pass results on, so that different exits can share a rule. */
static void include_exits(Context *context, Region *region) {
  for (unsigned index = 0; index <= region->blocks.count && index < 3 * MAX_LINKS; index++) {
    LLVMValueRef branch =
        LLVMGetBasicBlockTerminator(index ? region->blocks.items[index - 1] : region->start);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      LLVMBasicBlockRef block = LLVMGetSuccessor(branch, i);
      LLVMValueRef onward = LLVMGetBasicBlockTerminator(block);
      if (!has_block(region, block) && LLVMGetNumSuccessors(onward) == 1 &&
          !has_loop_options(block) && LoopxGetPredecessors(LLVMGetSuccessor(onward, 0), NULL) > 1)
        include_block(context, region, block);
    }
  }
}

static LLVMValueRef word_tested_by(LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  return opcode_of(branch) == LLVMBr && LLVMIsConditional(branch) && !has_loop_options(block)
             ? word_behind(LLVMGetCondition(branch))
             : NULL;
}

static LLVMBasicBlockRef only_predecessor(LLVMBasicBlockRef block) {
  LLVMBasicBlockRef predecessor = NULL;
  if (LoopxGetPredecessors(block, NULL) == 1)
    LoopxGetPredecessors(block, &predecessor);
  return predecessor;
}

/* Rotation leaves the first trip's test in front of the loop, where it is as hard to predict. */
static bool include_entry_test(Context *context, Region *region, LLVMValueRef word) {
  LLVMBasicBlockRef start = region->start, before = only_predecessor(start);
  if (!before || word_tested_by(before) != word)
    return false;
  region->start = before;
  if (include_block(context, region, start))
    return true;
  region->start = start;
  return false;
}

static bool has_staircase(const Scan *scan) {
  FOR_EACH (piece, scan->pieces)
    FOR_EACH (rule, piece.rules)
      if (rule.stride > 1)
        return true;
  return false;
}

/* A loop that takes several bits at a time, as for a variable-length number, is often not entered,
   and its formula is the longer. So it keeps its entry test. */
static bool solve_region(Context *context, Region region, LLVMValueRef word, Scan *scan) {
  Region wider = region;
  wider.blocks = LIST_COPY(context->arena, region.blocks);
  for (unsigned i = 0; i < 2 && include_entry_test(context, &wider, word); i++)
    continue;
  include_exits(context, &wider);
  bool is_solved = solve_scan(context, &wider, word, scan);
  Scan narrower;
  if ((is_solved && !has_staircase(scan)) || wider.blocks.count == region.blocks.count ||
      !solve_scan(context, &region, word, &narrower))
    return is_solved;
  *scan = narrower;
  return true;
}

static bool decide_on(Context *context, LoopxLoopRef loop, const Scan *scan) {
  const char *what =
      scan->cases.direction == SCAN_UP ? "a count of trailing bits" : "a count of leading bits";
  FOR_EACH (piece, scan->pieces)
    FOR_EACH (rule, piece.rules)
      if (rule.kind == RULE_COUNT)
        what = "a population count";
  if (loop)
    return decide(context, loop, GROWTH, "replaced a bit scan by %s", what);
  return decide(context, NULL, 0, "replaced an unrolled bit scan by %s", what);
}

static bool moves_bits(LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  int64_t constant;
  if (opcode == LLVMMul || opcode == LLVMUDiv || opcode == LLVMSDiv)
    return get_constant(LLVMGetOperand(instruction, 1), &constant) &&
           is_single_bit((uint64_t)constant);
  return opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
}

/* The words that come into the loop; none if it cannot be a scan. */
static ValueList find_words(Context *context, LoopxLoopRef loop) {
  ValueList words = {0}, instructions = loop_instructions(context, loop);
  bool moves = false;
  FOR_EACH (instruction, instructions) {
    if (is_annotation(instruction))
      continue;
    if (LoopxMayReadMemory(instruction))
      return (ValueList){0};
    moves |= moves_bits(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
      LLVMValueRef operand = LLVMGetOperand(instruction, i);
      if (defined_in_loop(loop, operand) || LLVMIsConstant(operand) ||
          !integer_bits(LLVMTypeOf(operand)))
        continue;
      LLVMValueRef choices[] = {word_behind(operand), operand};
      for (unsigned j = 0; j < COUNT_OF(choices); j++)
        if (!has_value(words, choices[j]))
          LIST_PUSH(context->arena, words, choices[j]);
    }
  }
  return moves && words.count <= MAX_WORDS ? words : (ValueList){0};
}

bool close_bit_scan(Context *context, LoopxLoopRef loop) {
  if (loop_size(context, loop) > MAX_SCAN_INSTRUCTIONS)
    return false;
  ValueList words = find_words(context, loop);
  Region region = {.start = LoopxGetLoopPreheader(loop), .blocks = loop_blocks(context, loop)};
  FOR_EACH (word, words) {
    Scan scan;
    if (!solve_region(context, region, word, &scan))
      continue;
    if (!decide_on(context, loop, &scan))
      return false;
    mark_finished(LLVMGetBasicBlockTerminator(LoopxGetLoopLatch(loop)));
    rewrite_scan(context, &scan);
    return true;
  }
  return false;
}

/* The successor that goes on with the same word, and is reached from nowhere else. */
static LLVMBasicBlockRef next_rung(LLVMBasicBlockRef block, LLVMValueRef word) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned i = 0; i < 2; i++) {
    LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
    if (word_tested_by(next) == word && only_predecessor(next) && is_effect_free_block(next))
      return next;
  }
  return NULL;
}

static bool solve_ladder(Context *context, LLVMBasicBlockRef start, Scan *scan) {
  LLVMValueRef word = word_tested_by(start);
  if (!word || !next_rung(start, word))
    return false;
  LLVMBasicBlockRef before = only_predecessor(start);
  if (before && word_tested_by(before) == word && next_rung(before, word) == start)
    return false;
  Region region = {.start = start};
  for (LLVMBasicBlockRef rung = next_rung(start, word); rung && region.blocks.count < MAX_LINKS;
       rung = next_rung(rung, word))
    LIST_PUSH(context->arena, region.blocks, rung);
  if (region.blocks.count < LEAST_LINKS - 1)
    return false;
  include_exits(context, &region);
  if (!is_closed(context, &region) || !solve_scan(context, &region, word, scan))
    return false;
  /* A ladder has no mark to say that it was kept as a fallback. */
  FOR_EACH (piece, scan->pieces)
    if (!piece.is_solved)
      return false;
  return true;
}

/* The link before this one in a chain of additions or of selects, and the word that this one
   tests. */
static LLVMValueRef previous_link(LLVMValueRef link, LLVMValueRef *word) {
  LLVMOpcode opcode = opcode_of(link);
  if (opcode != LLVMAdd && opcode != LLVMSelect)
    return NULL;
  unsigned first = opcode == LLVMSelect;
  for (unsigned i = first; i < first + 2; i++)
    if (opcode_of(LLVMGetOperand(link, i)) == opcode) {
      LLVMValueRef term = LLVMGetOperand(link, first ? 0 : !i);
      *word = word_behind(term);
      return *word != term ? LLVMGetOperand(link, i) : NULL;
    }
  return NULL;
}

/* The word that the last links up to this one all test. */
static LLVMValueRef word_of_chain(LLVMValueRef link) {
  LLVMValueRef word = NULL, other = NULL;
  for (unsigned i = 0; i < LEAST_LINKS - 1; i++) {
    link = previous_link(link, i ? &other : &word);
    if (!link || (i && other != word))
      return NULL;
  }
  return word;
}

static bool solve_chain(Context *context, LLVMValueRef root, Scan *scan) {
  LLVMValueRef word = word_of_chain(root);
  if (!word)
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(root); use; use = LLVMGetNextUse(use))
    if (word_of_chain(LLVMGetUser(use)) == word)
      return false;
  return LLVMGetFirstUse(root) && solve_scan(context, &(Region){.root = root}, word, scan);
}

static bool solve_block(Context *context, LLVMBasicBlockRef block, Scan *scan) {
  FOR_EACH_INSTRUCTION (instruction, block)
    if (solve_chain(context, instruction, scan))
      return true;
  return solve_ladder(context, block, scan);
}

bool has_unrolled_bit_scan(Context *context) {
  Scan scan;
  FOR_EACH_BLOCK (block, LoopxGetFunctionValue(context->original))
    if (solve_block(context, block, &scan))
      return true;
  return false;
}

bool close_unrolled_bit_scans(Context *context) {
  bool changed = false;
  Scan scan;
  FOR_EACH_BLOCK (block, LoopxGetFunctionValue(context->function))
    while (solve_block(context, block, &scan) && decide_on(context, NULL, &scan)) {
      rewrite_scan(context, &scan);
      LoopxInvalidateAnalyses(context->function);
      LoopxDeleteUnreachableBlocks(context->function);
      LoopxRunPasses(context->function, "dce");
      changed = true;
    }
  return changed;
}
