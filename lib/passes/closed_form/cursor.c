#include "passes/closed_form/cursor.h"

#include "analysis/traits.h"
#include "passes/closed_form/bits.h"

static bool has_constant(LLVMValueRef value, LLVMOpcode opcode, unsigned operand, int64_t wanted) {
  int64_t constant;
  return opcode_of(value) == opcode && get_constant(LLVMGetOperand(value, operand), &constant) &&
         constant == wanted;
}

static LLVMValueRef next_of(const Reader *reader, LLVMValueRef phi) {
  return incoming_from(phi, LoopxGetLoopLatch(reader->loop));
}

/* How a phi moves by one bit in each trip, or 0. */
static LLVMOpcode shift_of(const Reader *reader, LLVMValueRef phi) {
  if (!is_header_phi(reader->loop, phi))
    return 0;
  LLVMValueRef next = next_of(reader, phi);
  LLVMOpcode opcode = opcode_of(next);
  bool shifts = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
  return shifts && has_constant(next, opcode, 1, 1) && LLVMGetOperand(next, 0) == phi ? opcode : 0;
}

/* A word from outside the loop, read at a position that steps by one. */
static bool match_indexed(const Reader *reader, LLVMValueRef word, LLVMValueRef position,
                          Cursor *cursor) {
  Induction index;
  if (UNSAFE(defined_in_loop(reader->loop, word)) ||
      !find_induction(reader->context, reader->loop, position, &index) ||
      UNSAFE(index.constant_step != 1 && index.constant_step != -1))
    return false;
  *cursor = (Cursor){word, index.start, index.constant_step > 0 ? LLVMLShr : LLVMShl, false};
  return true;
}

/* One bit of a value. */
static bool match_bit_of(const Reader *reader, LLVMValueRef value, unsigned bit, Cursor *cursor) {
  LLVMOpcode opcode = opcode_of(value), shift = shift_of(reader, value);
  if (shift) {
    *cursor = (Cursor){incoming_from(value, LoopxGetLoopPreheader(reader->loop)),
                       LoopxGetConstantScev(reader->context->function, LLVMTypeOf(value), bit),
                       shift, false};
    return true;
  }
  if (opcode == LLVMTrunc)
    return match_bit_of(reader, LLVMGetOperand(value, 0), bit, cursor);
  return (opcode == LLVMLShr || opcode == LLVMAShr) && SAFE(bit == 0) &&
         match_indexed(reader, LLVMGetOperand(value, 0), LLVMGetOperand(value, 1), cursor);
}

/* A value that is zero unless the bit is set. */
static bool match_masked(const Reader *reader, LLVMValueRef value, Cursor *cursor) {
  if (opcode_of(value) != LLVMAnd)
    return false;
  LLVMValueRef last = LLVMGetOperand(value, 1);
  if (LLVMIsAConstantInt(last) && integer_bits(LLVMTypeOf(last)) <= 64 &&
      SAFE(is_single_bit(LLVMConstIntGetZExtValue(last))))
    return match_bit_of(reader, LLVMGetOperand(value, 0),
                        (unsigned)__builtin_ctzll(LLVMConstIntGetZExtValue(last)), cursor);
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef mask = LLVMGetOperand(value, i);
    if (has_constant(mask, LLVMShl, 0, 1) &&
        match_indexed(reader, LLVMGetOperand(value, !i), LLVMGetOperand(mask, 1), cursor))
      return true;
  }
  return false;
}

/* A value that is the bit itself, 0 or 1, or its inverse. */
static bool match_bit(const Reader *reader, LLVMValueRef value, Cursor *cursor) {
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMZExt)
    return match_bit(reader, LLVMGetOperand(value, 0), cursor);
  if (has_constant(value, LLVMAnd, 1, 1) ||
      (opcode == LLVMTrunc && integer_bits(LLVMTypeOf(value)) == 1))
    return match_bit_of(reader, LLVMGetOperand(value, 0), 0, cursor);
  if (!has_constant(value, LLVMICmp, 1, 0) || UNSAFE(LLVMGetICmpPredicate(value) > LLVMIntNE) ||
      !match_masked(reader, LLVMGetOperand(value, 0), cursor))
    return false;
  cursor->is_inverted = LLVMGetICmpPredicate(value) == LLVMIntEQ;
  return true;
}

static bool fits_word(Reader *reader, LLVMValueRef word) {
  unsigned bits = integer_bits(LLVMTypeOf(word));
  PRECAUTION(reader->bits = MIN(reader->bits, bits));
  return bits >= 8 && bits <= 64;
}

static bool match_carry(Reader *reader, LLVMValueRef phi, Carry *carry) {
  LLVMValueRef next = next_of(reader, phi);
  LLVMOpcode opcode = opcode_of(next);
  carry->shift = shift_of(reader, phi);
  if (carry->shift)
    return fits_word(reader, phi);
  for (unsigned i = 0; (opcode == LLVMAdd || opcode == LLVMOr) && i < 2; i++) {
    LLVMValueRef kept = LLVMGetOperand(next, i);
    bool counts = kept == phi && SAFE(opcode == LLVMAdd);
    bool collects = has_constant(kept, LLVMShl, 1, 1) && LLVMGetOperand(kept, 0) == phi;
    carry->kind = counts ? CARRY_COUNT : CARRY_COLLECT;
    if ((counts || collects) && match_bit(reader, LLVMGetOperand(next, !i), &carry->cursor))
      return fits_word(reader, carry->cursor.word) && (counts || fits_word(reader, phi));
  }
  return false;
}

/* Whether the phi keeps its value in a trip that takes the idle side of the branch. */
static bool rests(const Reader *reader, LLVMValueRef phi) {
  LLVMValueRef next = next_of(reader, phi);
  return reader->branch && LLVMIsAPHINode(next) &&
         LLVMGetInstructionParent(next) ==
             LLVMGetSuccessor(reader->branch, !reader->working_successor) &&
         SAFE(incoming_from(next, LLVMGetInstructionParent(reader->branch)) == phi);
}

static bool match_carries(Reader *reader) {
  unsigned index = 0;
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(reader->loop)) {
    Induction induction;
    Carry carry = {.kind = CARRY_SHIFT, .index = index++};
    if (match_carry(reader, phi, &carry))
      LIST_PUSH(reader->context->arena, reader->carries, carry);
    else if (!SAFE(rests(reader, phi) ||
                   find_induction(reader->context, reader->loop, phi, &induction)))
      return false;
  }
  return true;
}

/* `while (w)`, for a word that is shifted to the right. */
static bool match_end(const Reader *reader, Clause clause, Cursor *cursor) {
  int64_t limit;
  if (!LLVMIsAICmpInst(clause.value) || !get_constant(LLVMGetOperand(clause.value, 1), &limit))
    return false;
  LLVMIntPredicate stays = LLVMGetICmpPredicate(clause.value);
  stays = clause.wanted ? stays : inverse_predicate(stays);
  LLVMValueRef word = LLVMGetOperand(clause.value, 0);
  bool is_next = has_constant(word, LLVMLShr, 1, 1);
  word = is_next ? LLVMGetOperand(word, 0) : word;
  bool is_any = stays == LLVMIntNE && limit == 0;
  bool is_two = (stays == LLVMIntUGT && limit == 1) || (stays == LLVMIntUGE && limit == 2);
  return SAFE(is_any || is_two) && SAFE(shift_of(reader, word) == LLVMLShr) &&
         match_bit_of(reader, word, is_next + is_two, cursor);
}

static bool match_clause(Reader *reader, Clause clause) {
  Context *context = reader->context;
  Cursor cursor;
  if (match_bit(reader, clause.value, &cursor)) {
    cursor.is_inverted ^= clause.wanted;
    LIST_PUSH(context->arena, reader->stops, cursor);
    return fits_word(reader, cursor.word);
  }
  if (match_end(reader, clause, &cursor)) {
    LIST_PUSH(context->arena, reader->ends, cursor);
    return fits_word(reader, cursor.word);
  }
  int64_t step;
  return add_bound(context, reader->loop, clause, &reader->bounds) &&
         get_scev_constant(reader->bounds.items[reader->bounds.count - 1].step, &step) &&
         SAFE(step == 1 || step == -1);
}

static bool match_tests(Reader *reader) {
  reader->tests = exit_tests(reader->context, reader->loop);
  FOR_EACH (test, reader->tests) {
    ClauseList clauses = split_test(reader->context, reader->loop, &test);
    FOR_EACH (clause, clauses)
      if (!match_clause(reader, clause))
        return false;
  }
  return reader->tests.count;
}

static bool reads_bits(const Reader *reader) {
  FOR_EACH (carry, reader->carries)
    if (carry.kind != CARRY_SHIFT)
      return true;
  return reader->stops.count;
}

bool match_bit_reader(Context *context, LoopxLoopRef loop, Reader *reader) {
  *reader = (Reader){.context = context, .loop = loop, .bits = 64};
  return match_carries(reader) && match_tests(reader) && reads_bits(reader) &&
         SAFE(reader->tests.count == exiting_blocks(context, loop).count);
}

static bool is_always_passed(const Reader *reader, LLVMBasicBlockRef block) {
  return LoopxBlockDominates(reader->context->function, block, LoopxGetLoopLatch(reader->loop));
}

static bool match_visit(Reader *reader, LLVMValueRef branch) {
  if (UNSAFE(reader->branch) || !match_bit(reader, LLVMGetCondition(branch), &reader->visited))
    return false;
  reader->branch = branch;
  reader->working_successor = is_always_passed(reader, LLVMGetSuccessor(branch, 0));
  reader->visited.is_inverted ^= reader->working_successor;
  return fits_word(reader, reader->visited.word) &&
         !is_always_passed(reader, LLVMGetSuccessor(branch, reader->working_successor)) &&
         SAFE(is_always_passed(reader, LLVMGetSuccessor(branch, !reader->working_successor)));
}

bool match_bit_visitor(Context *context, LoopxLoopRef loop, Reader *reader) {
  *reader = (Reader){.context = context, .loop = loop, .bits = 64};
  BlockList blocks = loop_blocks(context, loop);
  FOR_EACH (block, blocks) {
    if (!is_always_passed(reader, block))
      continue;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    ExitTest test;
    if (UNSAFE(opcode_of(branch) != LLVMBr) ||
        UNSAFE(LoopxGetLoopFor(context->function, block) != loop) || !is_effect_free_block(block) ||
        (LLVMIsConditional(branch) && !read_exit_branch(loop, block, &test) &&
         !match_visit(reader, branch)))
      return false;
  }
  return reader->branch && match_carries(reader) && match_tests(reader);
}
