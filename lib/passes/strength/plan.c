/* Chooses a form for each division. */
#include "analysis/cold.h"
#include "analysis/pragma.h"
#include "analysis/target.h"
#include "analysis/traits.h"
#include "analysis/vectorizable.h"
#include "passes/strength/division.h"
#include "support/decision.h"

enum {
  MAX_TRACE_DEPTH = 6,
  MAX_DIVISIONS = 16,
  MAX_PAYING_INSTRUCTIONS = 80,

  /* The set-up costs one division. A chain saves less in each trip, and must wait for it. */
  LEAST_TRIPS = 4,
  LEAST_TRIPS_OF_CHAIN = 8,
  LEAST_TRIPS_IF_CONDITIONAL = 16,
};

unsigned kept_division_kind(Context *context) {
  return LLVMGetMDKindIDInContext(context->llvm, LOOPX_DONE_MARK, strlen(LOOPX_DONE_MARK));
}

static LLVMValueRef without_casts(LLVMValueRef value) {
  while (LLVMIsACastInst(value) && integer_bits(LLVMTypeOf(LLVMGetOperand(value, 0))))
    value = LLVMGetOperand(value, 0);
  return value;
}

/* Whether the value may be that remainder itself, from an earlier trip. */
static bool may_be(Context *context, LLVMValueRef value, LLVMValueRef remainder, unsigned depth) {
  value = without_casts(value);
  if (value == remainder)
    return true;
  if (LLVMIsALoadInst(value))
    FOR_EACH_INSTRUCTION (store, LLVMGetInstructionParent(remainder))
      if (LLVMIsAStoreInst(store) && without_casts(LLVMGetOperand(store, 0)) == remainder &&
          LoopxGetScev(context->function, access_pointer(store)) ==
              LoopxGetScev(context->function, access_pointer(value)))
        return true;
  bool is_select = opcode_of(value) == LLVMSelect;
  if (depth == MAX_TRACE_DEPTH / 2 || (!is_select && !LLVMIsAPHINode(value)))
    return false;
  for (int i = is_select; i < MIN(LLVMGetNumOperands(value), MAX_TRACE_DEPTH); i++)
    if (may_be(context, LLVMGetOperand(value, i), remainder, depth + 1))
      return true;
  return false;
}

/* A remainder plus a step that is likely to be less than the divisor. */
static bool is_wrapping_step(Context *context, LoopxLoopRef loop, LLVMValueRef remainder) {
  LLVMValueRef sum = without_casts(LLVMGetOperand(remainder, 0));
  LLVMValueRef divisor = LLVMGetOperand(remainder, 1);
  int64_t constant;
  if (get_constant(divisor, &constant) && (constant <= 0 || !(constant & (constant - 1))))
    return false;
  if (opcode_of(sum) != LLVMAdd)
    return false;
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef step = without_casts(LLVMGetOperand(sum, !i));
    bool is_reduced = opcode_of(step) == opcode_of(remainder) && LLVMGetOperand(step, 1) == divisor;
    bool is_small = get_constant(step, &constant) ? constant > 0 : !defined_in_loop(loop, step);
    if ((is_reduced || is_small || may_be(context, step, remainder, 0)) &&
        may_be(context, LLVMGetOperand(sum, i), remainder, 0))
      return true;
  }
  return false;
}

/* Whether the value is computed from `source`, in this trip or an earlier one. */
static bool depends_on(Context *context, LoopxLoopRef loop, LLVMValueRef value, LLVMValueRef source,
                       Map *seen) {
  if (value == source)
    return true;
  if (!defined_in_loop(loop, value) || map_get(seen, value))
    return false;
  map_put(context->arena, seen, value, value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (depends_on(context, loop, LLVMGetOperand(value, i), source, seen))
      return true;
  return false;
}

LoopxLoopRef outermost_for(Context *context, LoopxLoopRef loop, LoopxScevRef divisor) {
  /* A loop pass may change only its own loop and preheader. */
  for (LoopxLoopRef parent = LoopxGetParentLoop(loop);
       parent && !UNSAFE(context->in_loop_pipeline) && LoopxGetLoopPreheader(parent) &&
       is_known_on_entry(context, parent, divisor);
       parent = LoopxGetParentLoop(loop))
    loop = parent;
  return loop;
}

typedef struct {
  Context *context;
  LoopxLoopRef loop;
  unsigned word_bits;
  bool is_vector, may_guard;
} Planner;

/* Counters follow a dividend that rises from zero or more, and does not wrap. */
static bool find_counter(const Planner *planner, Division *division) {
  Context *context = planner->context;
  Induction *counter = &division->counter;
  if (!find_induction(context, planner->loop, LLVMGetOperand(division->instruction, 0), counter) ||
      UNSAFE(counter->constant_step <= 0))
    return false;
  if (!division->top_bit)
    return true;
  return SAFE(LoopxScevHasNoWrap(counter->evolution, division->is_signed)) &&
         (!division->is_signed || (SAFE(planner->may_guard) && !context->weigh_cost));
}

static bool starts_without_division(const Induction *counter) {
  int64_t start;
  return get_scev_constant(counter->start, &start) && start == 0 && counter->constant_step == 1;
}

static DivisionMethod choose_method(const Planner *planner, Division *division) {
  LLVMValueRef dividend = LLVMGetOperand(division->instruction, 0);
  unsigned bits = integer_bits(LLVMTypeOf(dividend));
  int64_t least, greatest, small = INT64_C(1) << FLOAT_DIVIDEND_BITS;
  LoopxGetSignedRange(planner->context->function, dividend, &least, &greatest);
  division->top_bit = least < 0;
  bool is_range = SAFE(division->is_signed || least >= 0);
  if (planner->is_vector && !division->is_recurrence) {
    if (bits <= FLOAT_DIVIDEND_BITS ||
        (is_range && SAFE(least >= -small) && SAFE(greatest <= small)))
      return BY_FLOAT;
    if (bits <= 32 || (is_range && SAFE(least > INT32_MIN) && SAFE(greatest <= INT32_MAX)))
      return BY_DOUBLE;
  }
  return 2 * bits <= planner->word_bits ? BY_WIDE_PRODUCT : BY_CORRECTED_PRODUCT;
}

static bool choose_form(const Planner *planner, LLVMValueRef instruction, Division *division) {
  Context *context = planner->context;
  LLVMOpcode opcode = opcode_of(instruction);
  *division = (Division){.instruction = instruction,
                         .is_signed = opcode == LLVMSDiv || opcode == LLVMSRem,
                         .is_remainder = opcode == LLVMSRem || opcode == LLVMURem,
                         .form = FORM_WRAP};
  if (division->is_remainder && is_wrapping_step(context, planner->loop, instruction))
    return true;
  division->divisor = LoopxGetScev(context->function, LLVMGetOperand(instruction, 1));
  if (LoopxGetScevKind(division->divisor) == LoopxScevConstant ||
      !is_known_on_entry(context, planner->loop, division->divisor))
    return false;
  division->is_recurrence =
      depends_on(context, planner->loop, LLVMGetOperand(instruction, 0), instruction, &(Map){0});
  division->method = choose_method(planner, division);
  bool is_real = division->method == BY_FLOAT || division->method == BY_DOUBLE;
  bool counts = find_counter(planner, division) &&
                (!context->weigh_cost || (!is_real && starts_without_division(&division->counter)));
  division->form = counts ? FORM_COUNTER : FORM_RECIPROCAL;
  return true;
}

static bool is_candidate(const Planner *planner, LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  if (opcode != LLVMSDiv && opcode != LLVMUDiv && opcode != LLVMSRem && opcode != LLVMURem)
    return false;
  Context *context = planner->context;
  unsigned bits = integer_bits(LLVMTypeOf(instruction));
  return bits >= 8 && SAFE(bits <= 64) &&
         !LLVMGetMetadata(instruction, kept_division_kind(context)) &&
         SAFE(LoopxGetLoopFor(context->function, LLVMGetInstructionParent(instruction)) ==
              planner->loop);
}

/* A loop that halves a value until it is gone runs once for each of its bits. */
static LoopxScevRef find_halved(Context *context, LoopxLoopRef loop) {
  ExitTestList tests = exit_tests(context, loop);
  if (tests.count != 1 || !LLVMIsAICmpInst(tests.items[0].condition))
    return NULL;
  LLVMValueRef tested = LLVMGetOperand(tests.items[0].condition, 0);
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop)) {
    LLVMValueRef next = incoming_from(phi, LoopxGetLoopLatch(loop));
    LLVMOpcode opcode = opcode_of(next);
    bool shifts = opcode == LLVMLShr || opcode == LLVMAShr;
    int64_t constant;
    if ((shifts || opcode == LLVMSDiv || opcode == LLVMUDiv) && LLVMGetOperand(next, 0) == phi &&
        (tested == phi || tested == next) && get_constant(LLVMGetOperand(next, 1), &constant) &&
        constant == (shifts ? 1 : 2))
      return LoopxGetScev(context->function, incoming_from(phi, LoopxGetLoopPreheader(loop)));
  }
  return NULL;
}

/* Whether enough trips can be told from too few, now or at run time. */
static bool find_length(const Planner *planner, unsigned trips, DivisionPlan *plan) {
  Context *context = planner->context;
  TripCount count;
  if (LoopxGetMaxBackedgeCount(context->function, planner->loop) < trips - 1)
    return false;
  bool is_counted = find_trip_count(context, planner->loop, &count) && count.is_only_exit;
  LoopxScevRef length = is_counted ? count.backedges : find_halved(context, planner->loop);
  if (is_counted && LoopxGetScevKind(length) == LoopxScevConstant)
    return true;
  if (!planner->may_guard || !is_known_on_entry(context, planner->loop, length) ||
      integer_bits(LoopxGetScevType(length)) < (is_counted ? 8 : trips))
    return false;
  plan->length = length;
  plan->least_length = is_counted ? trips - 1 : UINT64_C(1) << (trips - 1);
  return true;
}

/* Signs lengthen a chain of divisions by more than the reciprocal shortens it. */
static bool has_signed_chain(const Planner *planner, const DivisionPlan *plan) {
  FOR_EACH (division, plan->divisions) {
    if (division.form != FORM_RECIPROCAL || !division.is_signed || !division.top_bit ||
        division.method == BY_FLOAT || division.method == BY_DOUBLE)
      continue;
    FOR_EACH (earlier, plan->divisions)
      if (depends_on(planner->context, planner->loop, LLVMGetOperand(division.instruction, 0),
                     earlier.instruction, &(Map){0}))
        return true;
  }
  return false;
}

/* Drops the forms that would not pay. */
static void weigh(const Planner *planner, DivisionPlan *plan) {
  Context *context = planner->context;
  LoopxLoopRef loop = planner->loop;
  bool is_busy = has_call(context, loop) || loop_size(context, loop) > MAX_PAYING_INSTRUCTIONS ||
                 !is_innermost(context, loop) ||
                 describe_target(context).architecture == ARCHITECTURE_OTHER ||
                 is_cold(context, loop) || has_signed_chain(planner, plan);
  unsigned trips = LEAST_TRIPS_IF_CONDITIONAL, kept = 0;
  bool sets_up_here = false;
  FOR_EACH (division, plan->divisions) {
    bool multiplies = division.form >= FORM_RECIPROCAL;
    bool always = LoopxBlockDominates(
        context->function, LLVMGetInstructionParent(division.instruction), LoopxGetLoopLatch(loop));
    if (is_busy || (division.form == FORM_COUNTER && !always))
      continue;
    plan->divisions.items[kept++] = division;
    sets_up_here |= multiplies && outermost_for(context, loop, division.divisor) == loop;
    if (multiplies && always)
      trips = MIN(trips, division.is_recurrence ? LEAST_TRIPS_OF_CHAIN : LEAST_TRIPS);
  }
  plan->divisions.count = kept;
  if (sets_up_here && !find_length(planner, trips, plan)) {
    for (unsigned i = kept; i-- > 0;)
      if (plan->divisions.items[i].form >= FORM_RECIPROCAL)
        LIST_REMOVE(plan->divisions, i);
    plan->rough = (RoughChain){0};
  }
  if (plan->divisions.count)
    return;
  *plan = (DivisionPlan){0};
  decline(context, loop, REASON_NO_GAIN, NULL, "%s",
          kept ? "it may be too short to repay working out a reciprocal"
               : "a cheaper division would not make it faster");
}

DivisionPlan plan_divisions(Context *context, LoopxLoopRef loop, unsigned word_bits) {
  DivisionPlan plan = {0};
  Planner planner = {context, loop, word_bits, false,
                     !context->in_loop_pipeline && is_innermost(context, loop)};
  ValueList instructions = loop_instructions(context, loop), candidates = {0};
  FOR_EACH (instruction, instructions)
    if (candidates.count < MAX_DIVISIONS && is_candidate(&planner, instruction))
      LIST_PUSH(context->arena, candidates, instruction);
  planner.is_vector = candidates.count && looks_vectorizable(context, loop);
  FOR_EACH (instruction, candidates) {
    Division division;
    if (choose_form(&planner, instruction, &division))
      LIST_PUSH(context->arena, plan.divisions, division);
  }
  if (context->automatic && planner.may_guard)
    find_rough_chain(context, loop, &plan);
  if (context->weigh_cost && plan.divisions.count)
    weigh(&planner, &plan);
  return plan;
}
