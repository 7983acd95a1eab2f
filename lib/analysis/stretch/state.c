/* The state that a loop carries from trip to trip, in phis and in memory: guessing how it moves,
   and checking the guess against what one trip does to it. */
#include "analysis/counted.h"
#include "analysis/invariant.h"
#include "analysis/places.h"
#include "analysis/stretch/walk.h"
#include "emit/build.h"
#include "loopx/glue/calls.h"

enum { MAX_DEPTH = 6, MAX_REVISIONS = 2 };

static LLVMValueRef next_of(LoopxLoopRef loop, LLVMValueRef phi) {
  return incoming_from(phi, LoopxGetLoopLatch(loop));
}

int64_t counter_step(Context *context, LoopxLoopRef loop, LLVMValueRef phi) {
  Induction induction;
  return LLVMIsAPHINode(phi) && LLVMGetInstructionParent(phi) == LoopxGetLoopHeader(loop) &&
                 find_induction(context, loop, phi, &induction)
             ? induction.constant_step
             : 0;
}

static bool is_made_from(Walk *walk, LLVMValueRef value, LLVMValueRef part, Map *seen) {
  if (value == part || map_get(seen, value) || !defined_in_loop(walk->loop, value))
    return value == part;
  map_put(walk->context->arena, seen, value, value);
  bool is_join =
      LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) != LoopxGetLoopHeader(walk->loop);
  if (is_join || LLVMIsACastInst(value) || LLVMIsASelectInst(value) || opcode_of(value) == LLVMAdd)
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      if (is_made_from(walk, LLVMGetOperand(value, i), part, seen))
        return true;
  return false;
}

/* For a load, a null value asks whether the loop stores there at all. */
bool updates_state(Walk *walk, LLVMValueRef value, LLVMValueRef state) {
  if (LLVMIsAPHINode(state))
    return is_made_from(walk, next_of(walk->loop, state), value, &(Map){0});
  if (!LLVMIsALoadInst(state))
    return false;
  FOR_EACH (block, walk->blocks)
    FOR_EACH_INSTRUCTION (store, block)
      if (LLVMIsAStoreInst(store) && relate_places(walk->context, store, state) == PLACES_SAME &&
          (!value || is_made_from(walk, LLVMGetOperand(store, 0), value, &(Map){0})))
        return true;
  return false;
}

/* The value, if it is a function of the phi alone and the phi is `content`. */
static LLVMValueRef fold_with(LLVMValueRef value, LLVMValueRef phi, LLVMValueRef content,
                              unsigned depth) {
  if (value == phi || LLVMIsAConstant(value))
    return value == phi ? content : value;
  LLVMValueRef operands[3];
  if (depth == MAX_DEPTH || !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
                              LLVMIsAICmpInst(value) || LLVMIsASelectInst(value)))
    return NULL;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!(operands[i] = fold_with(LLVMGetOperand(value, i), phi, content, depth + 1)))
      return NULL;
  return LLVMIsAConstantInt(LoopxFoldInstruction(value, operands));
}

/* The values of a phi such as `c = (c + 1) % 3`, or none. */
static ValueList find_cycle(Walk *walk, LLVMValueRef phi) {
  LLVMValueRef first = LLVMIsAConstantInt(incoming_from(phi, LoopxGetLoopPreheader(walk->loop)));
  LLVMValueRef value = first = first ? first : constant_of(LLVMTypeOf(phi), 0);
  ValueList cycle = {0};
  do {
    LIST_PUSH(walk->context->arena, cycle, value);
    value = fold_with(next_of(walk->loop, phi), phi, value, 0);
  } while (value && value != first && cycle.count < MAX_PERIOD);
  return SAFE(value == first) && cycle.count > 1 ? cycle : (ValueList){0};
}

static Guess *guess_for(Walk *walk, LLVMValueRef state) {
  Guess *guess = map_get(&walk->guesses, state);
  if (guess)
    return guess;
  guess = NEW(walk->context->arena, Guess);
  map_put(walk->context->arena, &walk->guesses, state, guess);
  guess->step = counter_step(walk->context, walk->loop, state);
  if (is_huge_step(guess->step))
    guess->kind = GUESS_NOTHING;
  if (!guess->step && walk->splits && LLVMIsAPHINode(state) && integer_bits(LLVMTypeOf(state)))
    guess->cycle = find_cycle(walk, state);
  if (guess->cycle.count)
    guess->kind = GUESS_CYCLES;
  return guess;
}

static void give_up(Walk *walk, LLVMValueRef state) {
  guess_for(walk, state)->kind = GUESS_NOTHING;
  walk->revised = true;
}

Form *state_form(Walk *walk, LLVMValueRef state) {
  const Guess *guess = guess_for(walk, state);
  if (guess->kind == GUESS_NOTHING)
    return new_form(walk, FORM_OPAQUE);
  Form *form = new_form(walk, guess->kind == GUESS_CYCLES ? FORM_PERIODIC : FORM_LINEAR);
  form->cycle = guess->cycle;
  form->straightened = guess->kind != GUESS_STEPS;
  if (guess->kind == GUESS_STEPS) {
    form->step = guess->step;
    form->origin = state;
    form->of_state = LLVMIsAPHINode(state) || updates_state(walk, NULL, state);
  } else {
    form->constant = guess->pinned;
    PRECAUTION(
        add_limit(walk, (Limit){.kind = LIMIT_STATE,
                                .at = state,
                                .left = state,
                                .right = guess->pinned ? guess->pinned : guess->cycle.items[0]}));
  }
  return form;
}

bool can_be_kept_apart(Walk *walk, LLVMValueRef access) {
  return is_plain_access(access) &&
         SAFE(walk_value(walk, access_pointer(access))->kind == FORM_LINEAR) &&
         !LLVMGetPointerAddressSpace(LLVMTypeOf(access_pointer(access))) &&
         LLVMGetTypeKind(access_type(access)) != LLVMScalableVectorTypeKind;
}

static Relation relate_to_cell(Walk *walk, LLVMValueRef access, const Cell *cell) {
  return LLVMIsALoadInst(cell->load) ? relate_places(walk->context, access, cell->load)
                                     : PLACES_UNRELATED;
}

/* Whether the writer leaves the cell alone, given a limit if need be. */
static bool keep_apart(Walk *walk, Cell *cell, LLVMValueRef writer, bool comes_first) {
  if (SAFE(!may_disturb(walk->context, writer, cell->load)))
    return true;
  /* A string that is written both before and after it is measured may be whole only in between. */
  if (relate_to_cell(walk, writer, cell) != PLACES_UNRELATED || !can_be_kept_apart(walk, writer) ||
      UNSAFE(cell->follows_writer && !comes_first) || walk->overlap_tests++ >= MAX_OVERLAP_TESTS)
    return false;
  PRECAUTION(add_limit(
      walk, (Limit){.kind = LIMIT_APART, .at = writer, .left = writer, .right = cell->load}));
  cell->follows_writer = comes_first && !LLVMIsALoadInst(cell->load);
  walk->stretch->follows_a_trip |= cell->follows_writer;
  return true;
}

bool is_scalar(LLVMTypeRef type) {
  return integer_bits(type) || is_floating(type) || LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

static bool can_load_early(Walk *walk, LLVMValueRef load) {
  if (SAFE(walk->is_certain) && SAFE(!walk->stretch->may_leave))
    return true;
  if (!LLVMIsALoadInst(load))
    return false;
  int64_t offset;
  LLVMValueRef base = LoopxStripOffsets(walk->context->layout, access_pointer(load), &offset);
  return SAFE(!defined_in_loop(walk->loop, base)) &&
         SAFE(LoopxIsSafeToSpeculate(walk->context->function, load, loop_entry(walk->loop)));
}

static Form *cell_form(Walk *walk, LLVMValueRef reader) {
  if (guess_for(walk, reader)->kind == GUESS_NOTHING || !can_load_early(walk, reader))
    return new_form(walk, FORM_OPAQUE);
  Cell *cell = NEW(walk->context->arena, Cell);
  cell->load = cell->content = reader;
  FOR_EACH (writer, walk->writers)
    if (!keep_apart(walk, cell, writer, true)) {
      give_up(walk, reader);
      return new_form(walk, FORM_OPAQUE);
    }
  LIST_PUSH(walk->context->arena, walk->cells, cell);
  return state_form(walk, reader);
}

/* What the trip itself has stored there, if no later store can have changed it; or null. */
static LLVMValueRef stored_before(Walk *walk, LLVMValueRef load) {
  unsigned at = walk->writers.count;
  while (at && relate_places(walk->context, walk->writers.items[at - 1], load) != PLACES_SAME)
    at--;
  LLVMValueRef store = at ? walk->writers.items[at - 1] : NULL;
  if (!store || UNSAFE(!is_certain_in(walk->stretch, store)) ||
      !is_linear_in(walk->stretch, LLVMGetOperand(store, 0)))
    return NULL;
  for (Cell cell = {.load = load}; at < walk->writers.count; at++)
    if (!keep_apart(walk, &cell, walk->writers.items[at], true))
      return NULL;
  return LLVMGetOperand(store, 0);
}

/* The writers were told from the cell by its load's type, which says nothing unless that runs. */
static bool speaks_for(Walk *walk, const Cell *cell, LLVMValueRef load) {
  unsigned tag = LLVMGetMDKindIDInContext(walk->context->llvm, "tbaa", strlen("tbaa"));
  return is_certain_in(walk->stretch, cell->load) ||
         LLVMGetMetadata(cell->load, tag) == LLVMGetMetadata(load, tag);
}

Form *load_form(Walk *walk, LLVMValueRef load) {
  if (UNSAFE(!is_uniform(walk_value(walk, access_pointer(load)))) || !is_plain_access(load) ||
      !is_scalar(LLVMTypeOf(load)) || LLVMGetPointerAddressSpace(LLVMTypeOf(access_pointer(load))))
    return new_form(walk, FORM_OPAQUE);
  FOR_EACH (cell, walk->cells)
    if (relate_to_cell(walk, load, cell) == PLACES_SAME && SAFE(speaks_for(walk, cell, load)))
      return form_like(walk, cell->content);
  LLVMValueRef stored = stored_before(walk, load);
  return stored ? form_like(walk, stored) : cell_form(walk, load);
}

Form *length_form(Walk *walk, LLVMValueRef call) {
  LLVMValueRef string = LLVMGetOperand(call, 0);
  walk_value(walk, string);
  return !walk->splits && SAFE(!defined_in_loop(walk->loop, string)) ? cell_form(walk, call)
                                                                     : new_form(walk, FORM_OPAQUE);
}

void note_writer(Walk *walk, LLVMValueRef writer) {
  FOR_EACH (cell, walk->cells) {
    if (SAFE(walk->is_certain) && relate_to_cell(walk, writer, cell) == PLACES_SAME)
      cell->content = LLVMGetOperand(writer, 0);
    else if (!keep_apart(walk, cell, writer, false))
      give_up(walk, cell->load);
  }
  LIST_PUSH(walk->context->arena, walk->writers, writer);
}

static bool may_store_other_pointer(Context *context, LLVMValueRef writer, LLVMValueRef load) {
  int64_t offset;
  if (LLVMIsAStoreInst(writer) &&
      (LLVMStoreSizeOfType(context->layout, access_type(writer)) <
           LLVMPointerSize(context->layout) ||
       (access_type(writer) == LLVMTypeOf(load) &&
        LoopxStripOffsets(context->layout, LLVMGetOperand(writer, 0), &offset) == load)))
    return false;
  return is_writer(writer) && may_overwrite(context, writer, load);
}

/* Whether a trip outside the stretch may leave a phi with a pointer that its place has lost. */
static bool may_be_replaced(Walk *walk, LLVMValueRef load) {
  bool is_loaded = false;
  FOR_EACH (block, walk->blocks)
    FOR_EACH_INSTRUCTION (instruction, block) {
      if (is_loaded && may_store_other_pointer(walk->context, instruction, load))
        return true;
      is_loaded |= instruction == load;
    }
  return false;
}

/* An equal address may belong to another object. So a pointer's start can stand for its later
   values only if it came from the same place, as it does in every trip but perhaps the first. */
static bool inherits_object(Walk *walk, LLVMValueRef phi, LLVMValueRef next, const Form *form) {
  int64_t offset;
  if (LLVMGetTypeKind(LLVMTypeOf(phi)) != LLVMPointerTypeKind)
    return true;
  if (walk->splits &&
      UNSAFE(LoopxStripOffsets(walk->context->layout, next, &offset) != form->origin))
    return false;
  FOR_EACH (cell, walk->cells)
    if (LLVMTypeOf(cell->load) == LLVMTypeOf(phi) &&
        (!form->origin || cell->load == form->origin) && UNSAFE(may_be_replaced(walk, cell->load)))
      return false;
  LLVMValueRef start = incoming_from(phi, LoopxGetLoopPreheader(walk->loop));
  walk->stretch->follows_a_trip |=
      UNSAFE(!LLVMIsALoadInst(form->origin) || !is_content_on_entry(walk, start, form->origin));
  return true;
}

static void check_guess(Walk *walk, LLVMValueRef state, LLVMValueRef next_value) {
  Guess *guess = guess_for(walk, state);
  const Form *next = walk_value(walk, next_value);
  if (guess->kind == GUESS_NOTHING || guess->kind == GUESS_CYCLES)
    return;
  bool steps = next->kind == FORM_LINEAR && next->origin == state && SAFE(!next->is_inexact);
  /* LLVM carries in a phi what the trip before has loaded or stored. */
  bool follows = next->kind == FORM_LINEAR && LLVMIsAPHINode(state) &&
                 is_scalar(LLVMTypeOf(state)) && !is_floating(LLVMTypeOf(state)) &&
                 (LLVMIsALoadInst(next->origin) ||
                  (!walk->splits && !next->of_state && !next->step && !next->constant && !steps)) &&
                 inherits_object(walk, state, next_value, next);
  int64_t step = follows ? next->step : wrapped_to(walk, state, next->offset);
  steps |= follows;
  walk->stretch->follows_a_trip |=
      follows && !walk->splits &&
      LLVMIsAConstant(incoming_from(state, LoopxGetLoopPreheader(walk->loop)));
  if (follows)
    PRECAUTION(add_limit(
        walk, (Limit){.kind = LIMIT_FOLLOWS, .at = state, .left = state, .right = next_value}));
  if (guess->kind == GUESS_PINNED ? SAFE(next->constant == guess->pinned)
                                  : steps && SAFE(step == guess->step))
    return;
  walk->revised = true;
  if (guess->revisions++ == MAX_REVISIONS || (!steps && !(next->constant && walk->splits)) ||
      step != (int16_t)step) {
    guess->kind = GUESS_NOTHING;
    return;
  }
  guess->kind = steps ? GUESS_STEPS : GUESS_PINNED;
  guess->step = steps ? step : 0;
  guess->pinned = steps ? NULL : next->constant;
}

void check_guesses(Walk *walk) {
  FOR_EACH (cell, walk->cells)
    check_guess(walk, cell->load, cell->content);
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(walk->loop))
    check_guess(walk, phi, next_of(walk->loop, phi));
}
