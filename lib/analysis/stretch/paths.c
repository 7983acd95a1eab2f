/* Walks a trip until the guesses about the state hold, for each combination of outcomes. */
#include "analysis/freeing.h"
#include "analysis/invariant.h"
#include "analysis/stretch/walk.h"
#include "analysis/traits.h"
#include "emit/build.h"
#include "loopx/glue/calls.h"
#include "loopx/glue/facts.h"

enum { MAX_ROUNDS = 8, MAX_ATTEMPTS = 32 };

const Form *form_in(const Stretch *stretch, LLVMValueRef value) {
  static const Form invariant = {.kind = FORM_LINEAR};
  const Form *form = map_get(&stretch->forms, value);
  return form || LLVMIsAInstruction(value) ? form : &invariant;
}

bool is_linear_in(const Stretch *stretch, LLVMValueRef value) {
  const Form *form = form_in(stretch, value);
  return form && form->kind == FORM_LINEAR;
}

bool is_on_path(const Stretch *stretch, LLVMBasicBlockRef block) {
  FOR_EACH (each, stretch->path)
    if (each == block)
      return true;
  return false;
}

bool is_certain_in(const Stretch *stretch, LLVMValueRef instruction) {
  FOR_EACH (block, stretch->certain)
    if (block == LLVMGetInstructionParent(instruction))
      return true;
  return false;
}

bool is_live_edge(const Stretch *stretch, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  LLVMBasicBlockRef only = map_get(&stretch->successors, from);
  return is_on_path(stretch, from) && (!only || only == to);
}

/* A flag of one bit is branched on without a comparison. */
static LLVMValueRef known_condition(Walk *walk, LLVMValueRef terminator, LLVMValueRef condition) {
  const Form *form = walk_value(walk, condition);
  if (form->constant || !walk->splits || UNSAFE(!is_uniform(form)) || !form->of_state ||
      integer_bits(LLVMTypeOf(condition)) > 64)
    return LLVMIsAConstantInt(form->constant);
  if (LLVMIsABranchInst(terminator))
    return constant_of(LLVMTypeOf(condition),
                       choose_outcome(walk, terminator, 0, LLVMIntNE, condition,
                                      constant_of(LLVMTypeOf(condition), 0)));
  for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
    if (choose_outcome(walk, terminator, i, LLVMIntEQ, condition, LoopxGetCaseValue(terminator, i)))
      return LoopxGetCaseValue(terminator, i);
  return NULL;
}

static LLVMBasicBlockRef known_successor(Walk *walk, LLVMValueRef terminator) {
  if (LLVMIsABranchInst(terminator) && !LLVMIsConditional(terminator))
    return LLVMGetSuccessor(terminator, 0);
  if (!LLVMIsABranchInst(terminator) && !LLVMIsASwitchInst(terminator))
    return NULL;
  LLVMValueRef known = known_condition(walk, terminator, LLVMGetOperand(terminator, 0));
  return known ? LoopxGetSuccessorFor(terminator, known) : NULL;
}

static void walk_block(Walk *walk, LLVMBasicBlockRef block) {
  FOR_EACH_INSTRUCTION (instruction, block) {
    bool measures = measured_character(walk->context, instruction);
    bool writes = !measures && LoopxMayWriteMemory(instruction),
         continues = measures || LoopxAlwaysContinues(instruction);
    if (is_lifetime_marker(instruction))
      PRECAUTION(note_writer(walk, instruction));
    if (is_annotation(instruction) || LLVMIsABranchInst(instruction) ||
        LLVMIsASwitchInst(instruction))
      continue;
    if (writes || !continues || LoopxMayReadMemory(instruction) ||
        (LLVMIsAPHINode(instruction) && block == walk->blocks.items[0]))
      walk_value(walk, instruction);
    if (is_plain_access(instruction) && is_scalar(access_type(instruction)) &&
        SAFE(walk->is_certain && !walk->stretch->may_leave))
      walk_value(walk, access_pointer(instruction))->accessed =
          (int64_t)LLVMStoreSizeOfType(walk->context->layout, access_type(instruction));
    if (writes)
      note_writer(walk, instruction);
    PRECAUTION(walk->stretch->may_leave |= !continues);
  }
}

/* `ahead` holds the blocks that the walk has still to reach. */
static void follow_edges(Walk *walk, LLVMBasicBlockRef block, BlockList *ahead) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  LLVMBasicBlockRef only = known_successor(walk, terminator);
  if (only)
    map_put(walk->context->arena, &walk->stretch->successors, block, only);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    LLVMBasicBlockRef successor = LLVMGetSuccessor(terminator, i);
    if (only && only != successor)
      continue;
    if (LoopxLoopContainsBlock(walk->loop, successor))
      LIST_PUSH(walk->context->arena, *ahead, successor);
    else
      PRECAUTION(walk->stretch->may_leave = true);
  }
}

static bool take_block(BlockList *ahead, LLVMBasicBlockRef block) {
  unsigned before = ahead->count;
  for (unsigned i = before; i-- > 0;)
    if (ahead->items[i] == block)
      LIST_REMOVE(*ahead, i);
  return ahead->count < before;
}

/* False if the trip goes round an inner loop or cannot come round. */
static bool walk_trip(Walk *walk) {
  Arena *arena = walk->context->arena;
  BlockList ahead = {0};
  walk->stretch = NEW(arena, Stretch);
  walk->stretch->period = 1;
  walk->cells.count = walk->writers.count = walk->overlap_tests = 0;
  walk->revised = false;
  LIST_PUSH(arena, ahead, walk->blocks.items[0]);
  FOR_EACH (block, walk->blocks) {
    if (!take_block(&ahead, block))
      continue;
    LIST_PUSH(arena, walk->stretch->path, block);
    walk->is_certain = ahead.count == 0;
    if (walk->is_certain)
      LIST_PUSH(arena, walk->stretch->certain, block);
    walk_block(walk, block);
    follow_edges(walk, block, &ahead);
  }
  if (!take_block(&ahead, walk->blocks.items[0]) || UNSAFE(ahead.count) ||
      UNSAFE(LLVMIsAInvokeInst(LLVMGetBasicBlockTerminator(LoopxGetLoopLatch(walk->loop)))))
    return false;
  check_guesses(walk);
  return true;
}

/* Whether some limit will be reached, and none is reached after a single trip. */
static bool has_extent(const Stretch *stretch) {
  bool moves = false;
  FOR_EACH (limit, stretch->limits) {
    if (limit.kind == LIMIT_COMPARE || limit.kind == LIMIT_EXIT) {
      bool differs = form_in(stretch, limit.left)->step != form_in(stretch, limit.right)->step;
      if (differs && UNSAFE(limit.predicate == LLVMIntEQ))
        return false;
      moves |= differs;
    }
    moves |= limit.kind == LIMIT_ROW || limit.kind == LIMIT_MASKED_ROW;
  }
  return moves;
}

/* A call between two stretches may free an object. In the second, which has no such call, LLVM
   would hoist a load from it that the program skips. */
static bool may_read_freed(Walk *walk) {
  Context *context = walk->context;
  if (!walk->splits || !has_call(context, walk->loop))
    return false;
  FOR_EACH (block, walk->stretch->path)
    FOR_EACH_INSTRUCTION (load, block)
      if (LLVMIsALoadInst(load) && !walk_value(walk, access_pointer(load))->accessed &&
          LoopxIsSafeToSpeculate(context->function, load, NULL) &&
          may_be_freed(context, access_pointer(load)))
        return true;
  return false;
}

static Stretch *attempt(Walk *walk) {
  if (UNSAFE(has_stack_slot(walk->blocks)))
    return NULL;
  walk->guesses = (Map){0};
  for (unsigned round = 0; round < MAX_ROUNDS && walk_trip(walk); round++)
    if (!walk->revised) {
      if (!has_extent(walk->stretch) || UNSAFE(may_read_freed(walk)))
        return NULL;
      find_tallies(walk);
      return walk->stretch;
    }
  return NULL;
}

static bool next_choices(ChoiceList *choices) {
  for (; choices->count; choices->count--) {
    Choice *last = &choices->items[choices->count - 1];
    if (last->has_twin && !last->is_second) {
      last->outcome = !last->outcome;
      return last->is_second = true;
    }
  }
  return false;
}

/* A choice may have mattered only under a guess that was then revised. */
static bool is_repeated(StretchList found, const Stretch *stretch) {
  FOR_EACH (other, found) {
    bool same = other->limits.count == stretch->limits.count;
    FOR_EACH (limit, stretch->limits)
      same = same && limit.at == other->limits.items[limit_index].at &&
             limit.right == other->limits.items[limit_index].right &&
             limit.predicate == other->limits.items[limit_index].predicate;
    if (same)
      return true;
  }
  return false;
}

Stretches find_stretches(Context *context, LoopxLoopRef loop) {
  Walk walk = {
      .context = context, .loop = loop, .blocks = loop_blocks(context, loop), .splits = true};
  Stretches result = {.is_complete = true};
  unsigned attempts = 0;
  do {
    Stretch *stretch = attempt(&walk);
    if (stretch && !is_repeated(result.stretches, stretch))
      LIST_PUSH(context->arena, result.stretches, stretch);
    attempts++;
    result.is_complete &= stretch && attempts < MAX_ATTEMPTS;
  } while (attempts < MAX_ATTEMPTS && next_choices(&walk.choices));
  return result;
}

Stretch *find_whole_stretch(Context *context, LoopxLoopRef loop, const Map *known) {
  Walk walk = {
      .context = context, .loop = loop, .blocks = loop_blocks(context, loop), .known = known};
  return attempt(&walk);
}
