/* Which outcome of a condition to assume first, and whether the other deserves a stretch too.
   These are guesses about speed alone: either outcome is checked at run time. */
#include "analysis/counted.h"
#include "analysis/stretch/walk.h"

/* An edge this close to the end of the range is left to the loop's own body. */
enum { BRIEF_TRIPS = 8, MAX_TERMS = 8 };

static bool is_equality(LLVMIntPredicate predicate) {
  return predicate == LLVMIntEQ || predicate == LLVMIntNE;
}

bool can_foresee(const Form *left, const Form *right, LLVMIntPredicate predicate) {
  return left->kind == FORM_LINEAR && right->kind == FORM_LINEAR &&
         (left->of_state || right->of_state) && !(left->constant && right->constant) &&
         (is_equality(predicate) || SAFE(!left->step || !right->step));
}

bool is_exit_test(Walk *walk, LLVMValueRef condition, bool *stays_if) {
  for (LLVMUseRef use = LLVMGetFirstUse(condition); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetUser(use));
    if (!branch || !defined_in_loop(walk->loop, branch))
      continue;
    *stays_if = LoopxLoopContainsBlock(walk->loop, LLVMGetSuccessor(branch, 0));
    if (*stays_if != LoopxLoopContainsBlock(walk->loop, LLVMGetSuccessor(branch, 1)))
      return true;
  }
  return false;
}

/* A place in the counter's range, roughly: some invariants, whatever their signs, and a number. */
typedef struct {
  LLVMValueRef terms[MAX_TERMS], counter;
  unsigned count;
  uint64_t number;
} Place;

static void add_to_place(Walk *walk, Place *place, LLVMValueRef value, int sign, unsigned depth) {
  LLVMOpcode opcode = depth < MAX_TERMS ? opcode_of(value) : 0;
  int64_t number;
  if (get_constant(value, &number)) {
    place->number += (uint64_t)number * sign;
  } else if (opcode == LLVMAdd || opcode == LLVMSub) {
    add_to_place(walk, place, LLVMGetOperand(value, 0), sign, depth + 1);
    add_to_place(walk, place, LLVMGetOperand(value, 1), opcode == LLVMSub ? -sign : sign,
                 depth + 1);
  } else if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc ||
             opcode == LLVMFreeze) {
    add_to_place(walk, place, LLVMGetOperand(value, 0), sign, depth + 1);
  } else if (defined_in_loop(walk->loop, value) && walk_value(walk, value)->of_state) {
    place->counter = value;
  } else if (place->count < MAX_TERMS) {
    place->terms[place->count++] = value;
  }
}

static Place place_of(Walk *walk, LLVMValueRef moving, LLVMValueRef bound) {
  Place place = {0};
  add_to_place(walk, &place, bound, 1, 0);
  if (moving)
    add_to_place(walk, &place, moving, -1, 0);
  return place;
}

static unsigned shared_terms(const Place *a, const Place *b) {
  unsigned shared = 0;
  for (unsigned i = 0; i < a->count; i++)
    for (unsigned j = 0; j < b->count; j++)
      shared += a->terms[i] == b->terms[j];
  return shared;
}

static bool is_near(const Place *a, const Place *b) {
  return a->count == b->count && shared_terms(a, b) >= a->count &&
         a->number - b->number + BRIEF_TRIPS <= 2 * BRIEF_TRIPS;
}

/* Where the counter ends. Forms are not asked for, since the test may lie ahead of the walk. */
static bool find_end(Walk *walk, Place *end) {
  ExitTestList tests = exit_tests(walk->context, walk->loop);
  FOR_EACH (test, tests)
    for (unsigned side = 0; side < 2 && LLVMIsAICmpInst(test.condition); side++)
      if (!defined_in_loop(walk->loop, LLVMGetOperand(test.condition, side))) {
        *end = place_of(walk, NULL, LLVMGetOperand(test.condition, side));
        return true;
      }
  return false;
}

/* Whether most trips are likely to come before `moving` crosses `bound`. */
static bool crosses_late(Walk *walk, LLVMValueRef moving, LLVMValueRef bound, bool *is_brief) {
  Place place = place_of(walk, moving, bound), end;
  int64_t step = place.counter ? counter_step(walk->context, walk->loop, place.counter) : 0;
  if (!step)
    return true;
  Place start =
      place_of(walk, NULL, incoming_from(place.counter, LoopxGetLoopPreheader(walk->loop)));
  bool has_end = find_end(walk, &end);
  *is_brief = is_near(&place, &start) || (has_end && is_near(&place, &end));
  if (*is_brief)
    return !is_near(&place, &start);
  if (has_end && shared_terms(&place, &end))
    return true;
  return !shared_terms(&place, &start) && step < 0;
}

static Choice first_choice(Walk *walk, LLVMValueRef at, unsigned index, LLVMIntPredicate predicate,
                           LLVMValueRef left, LLVMValueRef right) {
  Choice choice = {.at = at, .index = index, .has_twin = true};
  int64_t step = walk_value(walk, left)->step - walk_value(walk, right)->step;
  if (is_equality(predicate)) {
    choice.outcome = predicate == LLVMIntNE;
    choice.has_twin = !step;
    return choice;
  }
  bool is_below = predicate == LLVMIntULT || predicate == LLVMIntULE || predicate == LLVMIntSLT ||
                  predicate == LLVMIntSLE;
  bool is_brief = false, on_left = walk_value(walk, left)->of_state;
  bool is_before =
      !step || crosses_late(walk, on_left ? left : right, on_left ? right : left, &is_brief);
  choice.outcome = (is_below == (step >= 0)) == is_before;
  choice.has_twin = !is_brief;
  return choice;
}

static Choice find_choice(Walk *walk, LLVMValueRef at, unsigned index, LLVMIntPredicate predicate,
                          LLVMValueRef left, LLVMValueRef right) {
  FOR_EACH (choice, walk->choices)
    if (choice.at == at && choice.index == index)
      return choice;
  Choice choice = first_choice(walk, at, index, predicate, left, right);
  LIST_PUSH(walk->context->arena, walk->choices, choice);
  return choice;
}

bool choose_outcome(Walk *walk, LLVMValueRef at, unsigned index, LLVMIntPredicate predicate,
                    LLVMValueRef left, LLVMValueRef right) {
  Choice choice = {0};
  bool is_exit = is_exit_test(walk, at, &choice.outcome);
  if (!is_exit)
    choice = find_choice(walk, at, index, predicate, left, right);
  add_limit(walk, (Limit){.kind = is_exit ? LIMIT_EXIT : LIMIT_COMPARE,
                          .at = at,
                          .predicate = choice.outcome ? predicate : inverse_predicate(predicate),
                          .left = left,
                          .right = right,
                          .has_twin = choice.has_twin});
  return choice.outcome;
}
