/* Memory at a fixed address that a stretch stores to, and could keep in a register. */
#include "analysis/places.h"
#include "analysis/stretch/walk.h"
#include "analysis/traits.h"

enum { MAX_BLOCKS_BEFORE = 4, MAX_LOGIC_DEPTH = 3 };

static LLVMValueRef only_user(LLVMValueRef value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

/* The one operation by which pairs of a load and a store update the place, or 0. */
static LLVMOpcode updating_opcode(ValueList accesses) {
  LLVMOpcode common = 0;
  for (unsigned i = 0; i + 1 < accesses.count && accesses.count % 2 == 0; i += 2) {
    LLVMValueRef load = accesses.items[i], store = accesses.items[i + 1], update = only_user(load);
    if (!LLVMIsALoadInst(load) || !update || !LLVMIsAStoreInst(store) ||
        UNSAFE(only_user(update) != store) ||
        LLVMGetInstructionParent(load) != LLVMGetInstructionParent(store) ||
        !integer_bits(LLVMTypeOf(load)))
      return 0;
    LLVMOpcode opcode = opcode_of(update) == LLVMSub && SAFE(LLVMGetOperand(update, 0) == load)
                            ? LLVMAdd
                            : opcode_of(update);
    if (UNSAFE(opcode != LLVMAdd && opcode != LLVMOr && opcode != LLVMXor) ||
        UNSAFE(common && opcode != common))
      return 0;
    common = opcode;
  }
  return common;
}

static bool decides_branch(const Stretch *stretch, LLVMValueRef condition, unsigned depth) {
  for (LLVMUseRef use = LLVMGetFirstUse(condition); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    bool passes_on = LLVMIsABinaryOperator(user) ||
                     (LLVMIsASelectInst(user) && LLVMGetOperand(user, 0) == condition);
    if (LLVMIsABranchInst(user)
            ? is_certain_in(stretch, user)
            : passes_on && depth < MAX_LOGIC_DEPTH && decides_branch(stretch, user, depth + 1))
      return true;
  }
  return false;
}

/* What every trip branches on the program has initialised, so comparing it again is sound. */
static bool is_compared(const Stretch *stretch, LLVMValueRef load) {
  for (LLVMUseRef use = LLVMGetFirstUse(load); use; use = LLVMGetNextUse(use))
    if (LLVMIsACmpInst(LLVMGetUser(use)) && SAFE(decides_branch(stretch, LLVMGetUser(use), 0)))
      return true;
  return false;
}

bool is_content_on_entry(Walk *walk, LLVMValueRef value, LLVMValueRef access) {
  LLVMBasicBlockRef block = LoopxGetLoopPreheader(walk->loop);
  for (unsigned i = 0; i < MAX_BLOCKS_BEFORE; i++) {
    for (LLVMValueRef at = LLVMGetLastInstruction(block); at; at = LLVMGetPreviousInstruction(at)) {
      if (at == value)
        return SAFE(relate_places(walk->context, value, access) == PLACES_SAME);
      if (UNSAFE(LoopxMayWriteMemory(at)))
        return false;
    }
    if (LoopxGetPredecessors(block, NULL) != 1)
      return false;
    LoopxGetPredecessors(block, &block);
  }
  return false;
}

/* Whether `next` is the stored value after the store, and otherwise the phi. */
static bool follows_store(Walk *walk, LLVMValueRef next, LLVMValueRef phi, LLVMValueRef store) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(store);
  if (!LLVMIsAPHINode(next) || !is_certain_in(walk->stretch, next) ||
      map_get(&walk->stretch->successors, block) != LLVMGetInstructionParent(next))
    return false;
  for (unsigned i = 0; i < LLVMCountIncoming(next); i++)
    if (UNSAFE(LLVMGetIncomingValue(next, i) !=
               (LLVMGetIncomingBlock(next, i) == block ? LLVMGetOperand(store, 0) : phi)))
      return false;
  return true;
}

/* Whether the result has no value unless the phi has one. `|` can set a bit-field in a new word. */
static bool builds_on(LLVMValueRef stored, LLVMValueRef phi) {
  LLVMOpcode opcode = opcode_of(stored);
  return LLVMIsABinaryOperator(stored) &&
         (LLVMGetOperand(stored, 0) == phi || LLVMGetOperand(stored, 1) == phi) &&
         SAFE(opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMXor ||
              is_floating(LLVMTypeOf(phi)));
}

/* The phi that always holds what the place does, and that the program relies on; or null. */
static LLVMValueRef find_shadow(Walk *walk, LLVMValueRef store) {
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(walk->loop))
    if (follows_store(walk, incoming_from(phi, LoopxGetLoopLatch(walk->loop)), phi, store) &&
        (is_compared(walk->stretch, phi) || builds_on(LLVMGetOperand(store, 0), phi)) &&
        is_content_on_entry(walk, incoming_from(phi, LoopxGetLoopPreheader(walk->loop)), store))
      return phi;
  return NULL;
}

static bool classify(Walk *walk, Tally *tally) {
  const Stretch *stretch = walk->stretch;
  FOR_EACH (access, tally->accesses)
    if (LLVMIsAStoreInst(access) && SAFE(is_certain_in(stretch, access))) {
      tally->kind = TALLY_ALWAYS_STORED;
      return true;
    }
  LLVMValueRef first = tally->accesses.items[0];
  if (LLVMGetTypeKind(access_type(first)) == LLVMPointerTypeKind)
    return false;
  if (tally->accesses.count == 1 && !walk->splits && SAFE(!stretch->follows_a_trip)) {
    tally->kind = TALLY_SHADOWED;
    return (tally->shadow = find_shadow(walk, first));
  }
  tally->opcode = updating_opcode(tally->accesses);
  tally->kind = tally->opcode ? TALLY_OF_CHANGES : TALLY_ALWAYS_LOADED;
  return tally->opcode || (LLVMIsALoadInst(first) && is_compared(stretch, first));
}

/* Each access is asked, since their types for alias analysis may differ. */
static bool may_touch_tally(Context *context, LLVMValueRef other, const Tally *tally) {
  FOR_EACH (access, tally->accesses)
    if (LoopxMayTouch(context->function, other, access))
      return true;
  return false;
}

static void try_tally(Walk *walk, ValueList accesses, LLVMValueRef store) {
  Context *context = walk->context;
  Tally tally = {0};
  FOR_EACH (access, accesses) {
    if (relate_places(context, access, store) != PLACES_SAME)
      continue;
    /* Its first store speaks for a place. */
    if (access != store && LLVMIsAStoreInst(access) && !has_value(tally.accesses, store))
      return;
    LIST_PUSH(context->arena, tally.accesses, access);
  }
  if (!can_be_kept_apart(walk, tally.accesses.items[0]))
    return;
  ValueList others = {0};
  FOR_EACH (access, accesses) {
    Relation relation = relate_places(context, access, store);
    if (relation == PLACES_SAME || relation == PLACES_APART ||
        SAFE(!may_touch_tally(context, access, &tally)))
      continue;
    if (relation == PLACES_OVERLAP || !can_be_kept_apart(walk, access))
      return;
    LIST_PUSH(context->arena, others, access);
  }
  if (walk->overlap_tests + others.count > MAX_OVERLAP_TESTS || !classify(walk, &tally))
    return;
  walk->overlap_tests += others.count;
  FOR_EACH (access, others)
    PRECAUTION(add_limit(
        walk, (Limit){.kind = LIMIT_APART, .at = access, .left = access, .right = store}));
  LIST_PUSH(context->arena, walk->stretch->tallies, tally);
}

void find_tallies(Walk *walk) {
  ValueList accesses = {0};
  FOR_EACH (block, walk->stretch->path)
    FOR_EACH_INSTRUCTION (instruction, block) {
      bool is_marker = UNSAFE(is_lifetime_marker(instruction));
      if ((is_marker || !is_annotation(instruction)) &&
          (LoopxMayReadMemory(instruction) || LoopxMayWriteMemory(instruction)))
        LIST_PUSH(walk->context->arena, accesses, instruction);
    }
  FOR_EACH (store, accesses)
    if (SAFE(!walk->stretch->may_leave) && LLVMIsAStoreInst(store) &&
        can_be_kept_apart(walk, store) && is_scalar(access_type(store)) &&
        SAFE(is_uniform(walk_value(walk, access_pointer(store)))))
      try_tally(walk, accesses, store);
}
