/* Loops that step to a bound. One division tells how many trips are sure to stay; the state after
   them is computed, and the original loop goes on from there. So every exit, and every value that
   leaves, is still the original's.

   Sums are found by Newton's forward differences: run a few periods, and extrapolate. */
#include "analysis/traits.h"
#include "emit/advance.h"
#include "emit/build.h"
#include "emit/integer.h"
#include "loopx/glue/edit.h"
#include "passes/closed_form/forms.h"
#include "passes/closed_form/periodic.h"
#include "passes/mismatch.h"

/* Fewer trips than this many times the work of the formula go to the original loop. */
enum { LEAST_SAVING = 4, LEAST_SAVING_ON_SUMS = 8 };

typedef struct {
  ExitTestList tests;
  BoundList bounds;
  Periodic periodic;
} Plan;

/* What the plan's expressions became on entry. */
typedef struct {
  LoopBody body;
  ValueList steps, moduli, range_starts, range_steps;
  RoomList rooms;
} Entry;

static bool is_sampled(const Periodic *periodic) {
  return periodic->degree || periodic->period > 1;
}

static uint64_t least_periods(const Periodic *periodic) {
  return (uint64_t)LEAST_SAVING_ON_SUMS * (periodic->degree + 1);
}

static const char *find_plan(Context *context, LoopxLoopRef loop, Plan *plan) {
  *plan = (Plan){0};
  BlockList exiting = exiting_blocks(context, loop);
  FOR_EACH (block, exiting) {
    ExitTest test;
    if (!read_exit_branch(loop, block, &test) || !find_bounds(context, loop, &test, &plan->bounds))
      return "its exit test does not step a value towards a limit";
    LIST_PUSH(context->arena, plan->tests, test);
  }
  if (!exiting.count)
    return "it has no exit";
  if (!find_periodic(context, loop, &plan->periodic))
    return "it carries a value that has no formula";
  FOR_EACH (bound, plan->bounds)
    if ((is_sampled(&plan->periodic) || is_freestanding(context)) &&
        UNSAFE(integer_bits(LoopxGetScevType(bound.step)) > 64))
      return "its counter is wider than 64 bits";
  uint64_t least = is_sampled(&plan->periodic)
                       ? least_periods(&plan->periodic) * plan->periodic.period
                       : LEAST_SAVING;
  if (context->weigh_cost && LoopxGetMaxBackedgeCount(context->function, loop) < 2 * least)
    return "it is too short for a formula to pay";
  return NULL;
}

static Entry expand_plan(Context *context, LoopxLoopRef loop, const Plan *plan) {
  Arena *arena = context->arena;
  Entry entry = {.steps = expand_steps(context, loop)};
  entry.rooms = build_rooms(context, loop, plan->bounds);
  FOR_EACH (modulus, plan->periodic.moduli)
    LIST_PUSH(arena, entry.moduli, expand_frozen(context, loop, modulus.value));
  FOR_EACH (assumed, plan->periodic.assumptions) {
    LIST_PUSH(arena, entry.range_starts, expand_frozen(context, loop, assumed.induction.start));
    LIST_PUSH(arena, entry.range_steps, expand_frozen(context, loop, assumed.induction.step));
  }
  entry.body = read_body(context, loop);
  return entry;
}

/* The trips that are sure to stay, if they are enough. A count that wraps to 0 skips nothing. */
static LLVMValueRef build_trips(Context *context, const Entry *entry, ValueList state) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef enough = constant_of(LLVMInt1TypeInContext(context->llvm), true), trips = NULL;
  unsigned bits = 64;
  FOR_EACH (room, entry->rooms) {
    LLVMTypeRef type = LLVMTypeOf(room.stride);
    unsigned width = integer_bits(type);
    bits = MAX(bits, width);
    LLVMValueRef part =
        LLVMBuildUDiv(builder, room.distance, constant_of(type, width > 2 ? LEAST_SAVING : 1), "");
    /* A stride of 0 wraps, and fails too. */
    LLVMValueRef below = LLVMBuildSub(builder, room.stride, constant_of(type, 1), "");
    LLVMValueRef far = LLVMBuildICmp(builder, LLVMIntULT, below, part, "");
    enough = LLVMBuildAnd(builder, LLVMBuildAnd(builder, room.is_open, far, ""), enough, "");
  }
  PRECAUTION(enter_original_unless(&entry->body, state, enough));
  LLVMTypeRef type = LLVMIntTypeInContext(context->llvm, bits);
  FOR_EACH (room, entry->rooms) {
    LLVMValueRef last = LLVMBuildUDiv(builder, room.distance, room.stride, "");
    last = LLVMBuildZExt(builder, last, type, "");
    trips = trips ? build_binary_intrinsic(context, "llvm.umin", trips, last) : last;
  }
  return LLVMBuildAdd(builder, trips, constant_of(type, 1), "trips");
}

/* An induction moves one way, so it is in range throughout if it is at both ends. */
static LLVMValueRef build_in_range(Context *context, Range range, LLVMValueRef start,
                                   LLVMValueRef step, LLVMValueRef trips) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef wide = LLVMInt128TypeInContext(context->llvm), type = LLVMTypeOf(start);
  bool is_signed = range != RANGE_UNSIGNED;
  LLVMValueRef last_trip = LLVMBuildSub(builder, trips, constant_i64(context, 1), "");
  last_trip = LLVMBuildZExt(builder, last_trip, wide, "");
  LLVMValueRef span = LLVMBuildMul(builder, last_trip, LLVMBuildSExt(builder, step, wide, ""), "");
  LLVMValueRef exact =
      LLVMBuildAdd(builder, LLVMBuildIntCast2(builder, start, wide, is_signed, ""), span, "");
  LLVMValueRef last = LLVMBuildTrunc(builder, exact, type, "");
  LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntEQ, exact,
                                    LLVMBuildIntCast2(builder, last, wide, is_signed, ""), "");
  if (SAFE(range != RANGE_NOT_NEGATIVE))
    return fits;
  LLVMValueRef signs = LLVMBuildOr(builder, start, last, "");
  return LLVMBuildAnd(builder, fits,
                      LLVMBuildICmp(builder, LLVMIntSGE, signs, LLVMConstNull(type), ""), "");
}

/* Returns the period, once it is known to be short beside the trips and to hold in all of them. */
static LLVMValueRef build_period(Context *context, const Periodic *periodic, const Entry *entry,
                                 ValueList state, LLVMValueRef trips) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef period = constant_i64(context, (int64_t)periodic->period);
  FOR_EACH (modulus, periodic->moduli) {
    LLVMValueRef factor = LLVMBuildIntCast2(builder, entry->moduli.items[modulus_index],
                                            LLVMTypeOf(trips), modulus.is_signed, "");
    if (modulus.is_signed)
      factor = build_magnitude(context, factor);
    LLVMValueRef below = LLVMBuildSub(builder, factor, constant_i64(context, 1), "");
    PRECAUTION(enter_original_unless(
        &entry->body, state,
        LLVMBuildICmp(builder, LLVMIntULT, below, constant_i64(context, MAX_PERIOD), "")));
    period = LLVMBuildMul(builder, period, factor, "period");
  }
  LLVMValueRef longest =
      LLVMBuildUDiv(builder, trips, constant_i64(context, (int64_t)least_periods(periodic)), "");
  PRECAUTION(enter_original_unless(&entry->body, state,
                                   LLVMBuildICmp(builder, LLVMIntULE, period, longest, "")));
  FOR_EACH (assumed, periodic->assumptions)
    PRECAUTION(enter_original_unless(
        &entry->body, state,
        build_in_range(context, assumed.range, entry->range_starts.items[assumed_index],
                       entry->range_steps.items[assumed_index], trips)));
  return period;
}

/* n choose k, modulo 2^64: the factor 2 of k! is shifted out of a wider product, and the factor 3
   goes by its inverse. */
static LLVMValueRef build_binomial(Context *context, LLVMValueRef n, unsigned k) {
  static const unsigned twos[MAX_DEGREE + 1] = {0, 0, 1, 1, 3};
  static const uint64_t inverse_of_three = UINT64_C(0xaaaaaaaaaaaaaaab);
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef wide = LLVMInt128TypeInContext(context->llvm);
  LLVMValueRef product = LLVMBuildZExt(builder, n, wide, "");
  for (unsigned i = 1; i < k; i++) {
    LLVMValueRef factor = LLVMBuildSub(builder, n, constant_i64(context, i), "");
    product = LLVMBuildMul(builder, product, LLVMBuildZExt(builder, factor, wide, ""), "");
  }
  product = LLVMBuildLShr(builder, product, constant_of(wide, twos[k]), "");
  product = LLVMBuildTrunc(builder, product, LLVMTypeOf(n), "");
  return k < 3
             ? product
             : LLVMBuildMul(builder, product, constant_i64(context, (int64_t)inverse_of_three), "");
}

static LLVMValueRef extrapolate(Context *context, LLVMValueRef *samples, unsigned degree,
                                LLVMValueRef periods) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef sum = samples[0];
  for (unsigned order = 1; order <= degree; order++) {
    for (unsigned i = 0; i + order <= degree; i++)
      samples[i] = LLVMBuildSub(builder, samples[i + 1], samples[i], "");
    LLVMValueRef times =
        LLVMBuildTrunc(builder, build_binomial(context, periods, order), LLVMTypeOf(sum), "");
    sum = LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, samples[0], times, ""), "");
  }
  return sum;
}

/* Advances the sums by whole periods, and returns the trips that those make. */
static LLVMValueRef advance_sums(Context *context, const Plan *plan, const Entry *entry,
                                 LLVMValueRef trips, ValueList *state) {
  const Periodic *periodic = &plan->periodic;
  LLVMValueRef period = build_period(context, periodic, entry, *state, trips);
  /* From constants, LLVM unrolls a short period and leaves only the formula. */
  bool will_fold = LLVMIsAConstantInt(period);
  FOR_EACH (value, *state)
    will_fold &= LLVMIsConstant(value) && (!entry->steps.items[value_index] ||
                                           LLVMIsConstant(entry->steps.items[value_index]));
  ValueList after[MAX_DEGREE + 1] = {*state};
  for (unsigned i = 1; i <= periodic->degree; i++) {
    after[i] = after[i - 1];
    LLVMValueRef branch = NULL;
    copy_trips(&entry->body, &after[i], &plan->tests, period, &branch);
    (will_fold ? mark_done : mark_finished)(branch);
  }
  LLVMValueRef periods = LLVMBuildUDiv(context->builder, trips, period, "periods");
  *state = LIST_COPY(context->arena, *state);
  FOR_EACH (degree, periodic->degrees) {
    LLVMValueRef samples[MAX_DEGREE + 1];
    for (unsigned i = 0; i <= MIN(degree, periodic->degree); i++)
      samples[i] = after[i].items[degree_index];
    state->items[degree_index] = extrapolate(context, samples, degree, periods);
  }
  return LLVMBuildMul(context->builder, periods, period, "");
}

static void rewrite(Context *context, LoopxLoopRef loop, const Plan *plan) {
  Entry entry = expand_plan(context, loop, plan);
  ValueList state = open_entry(&entry.body);
  LLVMValueRef trips = build_trips(context, &entry, state);
  if (is_sampled(&plan->periodic)) {
    trips = advance_sums(context, plan, &entry, trips, &state);
    mark_done(latch_branch(&entry.body));
  } else {
    mark_finished(latch_branch(&entry.body));
  }
  advance_inductions(context, entry.steps, state, trips, &state);
  enter_original(&entry.body, state);
}

static bool decide_on(Context *context, LoopxLoopRef loop, const Periodic *periodic) {
  enum { FORMULA_SIZE = 16 };
  unsigned growth = FORMULA_SIZE + periodic->degree * (FORMULA_SIZE + loop_size(context, loop));
  if (!is_sampled(periodic))
    return decide(context, loop, growth, "replaced stepping to a bound by a division");
  if (periodic->moduli.count)
    return decide(context, loop, growth,
                  "replaced a sum by a formula, with a period found at run time");
  return decide(context, loop, growth, "replaced a sum with period %u by a formula",
                (unsigned)periodic->period);
}

bool close_stepping_loop(Context *context, LoopxLoopRef loop) {
  Plan plan;
  const char *why = find_plan(context, loop, &plan);
  if (why)
    return mismatch(context, loop, why);
  if (!decide_on(context, loop, &plan.periodic))
    return false;
  rewrite(context, loop, &plan);
  return true;
}

/* A loop with two back edges, as tail calls or `continue` leave it, reaches us as a nest whose
   outer header holds only phis, from which the inner loop takes all its state. */
static bool shares_header(Context *context, LoopxLoopRef outer) {
  LoopxLoopRef inner = LoopxGetSubLoop(context->function, outer, 0);
  LLVMBasicBlockRef header = LoopxGetLoopHeader(outer);
  if (LoopxCountSubLoops(context->function, outer) != 1 || !is_innermost(context, inner) ||
      !LoopxIsLoopSimplified(inner) || LoopxGetLoopPreheader(inner) != header)
    return false;
  FOR_EACH_INSTRUCTION (instruction, header)
    if (!SAFE(LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction)))
      return false;
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(inner))
    if (!is_header_phi(outer, incoming_from(phi, header)))
      return false;
  return true;
}

static void redirect(LLVMBasicBlockRef from, LLVMBasicBlockRef old, LLVMBasicBlockRef to) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    if (LLVMGetSuccessor(branch, i) == old)
      LLVMSetSuccessor(branch, i, to);
}

/* Sends both back edges through one latch to the inner header, and returns the one loop left. */
static LoopxLoopRef merge_headers(Context *context, LoopxLoopRef outer_loop) {
  LoopBody outer = read_body(context, outer_loop);
  LoopBody inner = read_body(context, LoopxGetSubLoop(context->function, outer_loop, 0));
  FOR_EACH (phi, outer.phis) {
    LLVMValueRef kept = insert_phi(context, inner.header, LLVMTypeOf(phi));
    LLVMReplaceAllUsesWith(phi, kept);
    add_incoming(kept, phi, outer.header);
    add_incoming(kept, kept, inner.latch);
    FOR_EACH (other, inner.phis)
      for (unsigned i = 0; i < LLVMCountIncoming(other); i++)
        if (LLVMGetIncomingBlock(other, i) == outer.header && LLVMGetOperand(other, i) == kept)
          LLVMSetOperand(other, i, phi);
  }
  LLVMBasicBlockRef latch = new_block(context, "latch");
  build_before(context, latch_branch(&inner));
  build_at_end(context, latch);
  FOR_EACH_PHI (phi, inner.header) {
    LLVMValueRef first = incoming_from(phi, outer.header);
    LLVMValueRef next = LLVMBuildPhi(context->builder, LLVMTypeOf(phi), "");
    add_incoming(next, incoming_from(phi, inner.latch), inner.latch);
    add_incoming(next, is_header_phi(outer_loop, first) ? incoming_from(first, outer.latch) : first,
                 outer.latch);
    add_incoming(phi, next, latch);
  }
  LLVMValueRef branch = LLVMBuildBr(context->builder, inner.header);
  set_loop_metadata(context, branch, take_loop_metadata(context, latch_branch(&inner)));
  take_loop_metadata(context, latch_branch(&outer));
  remove_incoming(inner.header, inner.latch);
  remove_incoming(outer.header, outer.latch);
  redirect(inner.latch, inner.header, latch);
  redirect(outer.latch, outer.header, latch);
  LLVMClearInsertionPosition(context->builder);
  LoopxInvalidateAnalyses(context->function);
  LoopxRunPasses(context->function, "instsimplify,adce,loop-simplify,lcssa");
  return LoopxGetLoopFor(context->function, inner.header);
}

static LLVMBasicBlockRef same_block_in(LoopxFunctionRef twin, LLVMBasicBlockRef block) {
  LLVMBasicBlockRef other = LLVMGetFirstBasicBlock(LoopxGetFunctionValue(twin));
  while ((block = LLVMGetPreviousBasicBlock(block)))
    other = LLVMGetNextBasicBlock(other);
  return other;
}

static bool plan_merged(Context *context, LoopxLoopRef merged, Plan *plan) {
  return merged && LoopxIsLoopSimplified(merged) && is_innermost(context, merged) &&
         !find_plan(context, merged, plan);
}

/* The merge is tried on a copy, since it is no gain by itself. */
bool close_shared_header(Context *context, LoopxLoopRef outer) {
  if (!shares_header(context, outer))
    return mismatch(context, outer, "it holds another loop");
  Context trial = *context;
  trial.function = LoopxCopyFunction(context->function);
  LLVMBasicBlockRef header = same_block_in(trial.function, LoopxGetLoopHeader(outer));
  Plan plan;
  bool closes =
      plan_merged(&trial, merge_headers(&trial, LoopxGetLoopFor(trial.function, header)), &plan);
  LoopxDisposeCopy(trial.function);
  if (!closes)
    return mismatch(context, outer, "it carries a value that has no formula");
  if (!decide_on(context, outer, &plan.periodic))
    return false;
  decision_covers(context, LoopxGetSubLoop(context->function, outer, 0));
  LoopxLoopRef merged = merge_headers(context, outer);
  if (plan_merged(context, merged, &plan))
    rewrite(context, merged, &plan);
  return true;
}
