/* loopx-split: cuts a loop at its seams (the end of an iterator's segment, a ring buffer's wrap,
   the end of a row, a test of the counter), and runs what lies between as plain counted loops.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-split' */
#include "analysis/cold.h"
#include "analysis/counted.h"
#include "analysis/pragma.h"
#include "analysis/stretch/gain.h"
#include "analysis/target.h"
#include "analysis/traits.h"
#include "emit/stretch.h"
#include "passes/mismatch.h"
#include "passes/pass.h"
#include "support/decision.h"

enum { PARAMETER_LOOPS };
enum {
  MAX_SIZE = 400,
  MAX_PAYING_SIZE = 160,
  MAX_COPIED_SIZE = 120,
  MAX_SIZE_WITH_CALL = 40,
  LEAST_TRIPS = 32
};

/* Cheap, and true of few loops: an index that is divided, masked or clamped, or a comparison of
   integers or pointers that were not loaded, beside the exit test. */
static bool may_have_seam(Context *context, LoopxLoopRef loop) {
  unsigned comparisons = 0;
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions) {
    LLVMOpcode opcode = opcode_of(instruction);
    if (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem ||
        opcode == LLVMAnd || opcode == LLVMLShr || opcode == LLVMAShr || opcode == LLVMXor ||
        opcode == LLVMSwitch || opcode == LLVMSelect || opcode == LLVMZExt ||
        (intrinsic_of(instruction) && integer_bits(LLVMTypeOf(instruction))))
      return true;
    comparisons += opcode == LLVMICmp;
  }
  return comparisons > 1 || LoopxCountLoopBlocks(loop) > 1;
}

/* Whether an edge moves with the loop round this one, as in a convolution's `x + k < width`. */
static bool has_sliding_edge(Context *context, LoopxLoopRef loop, const Stretch *stretch) {
  LoopxLoopRef parent = LoopxGetParentLoop(loop);
  FOR_EACH (limit, stretch->limits) {
    if (!parent || limit.kind != LIMIT_COMPARE)
      continue;
    for (unsigned side = 0; side < 2; side++) {
      LoopxScevRef start = LoopxGetScev(context->function, side ? limit.left : limit.right);
      start = LoopxGetScevLoop(start) == loop ? LoopxGetScevOperand(start, 0) : start;
      if (!LoopxIsScevInvariant(context->function, start, parent))
        return true;
    }
  }
  return false;
}

static bool pays(Context *context, LoopxLoopRef loop, const Stretch *stretch,
                 const StretchGain *gain) {
  if (gain->size * stretch->period > MAX_PAYING_SIZE)
    return decline(context, loop, REASON_NO_MATCH, NULL,
                   "its body is too large to gain from splitting");
  if (gain->drops_division)
    return !gain->skips_rows ||
           decline(context, loop, REASON_NO_MATCH, NULL, "its quotient changes every few trips");
  if (!gain->frees_access && !gain->has_iterator)
    return mismatch(context, loop, "splitting its range would free no access to memory");
  if (!gain->fills_array && !gain->has_iterator && has_sliding_edge(context, loop, stretch))
    return decline(context, loop, REASON_NO_MATCH, NULL,
                   "it sums a window, which gains more from vectorising the loop round it");
  /* The call is off the stretch's path, and likely to cost more than the stretch saves. */
  if (has_call(context, loop) && !gain->has_iterator)
    return mismatch(context, loop, "it has a call");
  if (gain->blocker)
    return decline(context, loop, REASON_NO_MATCH, NULL,
                   "it would not vectorise if split, since %s", gain->blocker);
  return describe_target(context).vector_bytes && pragmas_allow(context, loop, CHANGE_VECTORIZE);
}

static const char *describe_seam(const Stretch *stretch, const StretchGain *gain) {
  if (stretch->period > 1)
    return "by the period of its counter";
  FOR_EACH (limit, stretch->limits)
    if (limit.kind == LIMIT_ROW || limit.kind == LIMIT_MASKED_ROW || limit.kind == LIMIT_DIVISOR ||
        limit.kind == LIMIT_MASK)
      return "where its index wraps";
  return gain->has_iterator ? "where its iterator changes course" : "at the tests of its counter";
}

static bool split_loop(Context *context, LoopxLoopRef loop) {
  unsigned size = loop_size(context, loop);
  int64_t mark;
  if (!may_have_seam(context, loop) || LoopxGetLoopOption(loop, STRETCHED_MARK, &mark) ||
      (context->weigh_cost &&
       (size > (has_call(context, loop) ? MAX_SIZE_WITH_CALL : MAX_PAYING_SIZE) ||
        LoopxGetMaxBackedgeCount(context->function, loop) < LEAST_TRIPS - 1)))
    return false;
  if (size > MAX_SIZE)
    return decline(context, loop, REASON_NO_MATCH, NULL,
                   "it is past the limit of %d instructions for splitting", MAX_SIZE);
  if (context->weigh_cost && is_minor(context, loop))
    return decline(context, loop, REASON_NO_MATCH, NULL, "little of its function's time is in it");

  Stretches found = find_stretches(context, loop);
  StretchPlan plan = {.least_trips = context->weigh_cost ? LEAST_TRIPS : 0,
                      .keeps_score = context->weigh_cost};
  unsigned copied = 0, most = context->parameters[PARAMETER_LOOPS], changes = CHANGE_DISTRIBUTE;
  const char *seam = NULL;
  FOR_EACH (stretch, found.stretches) {
    StretchGain gain = weigh_stretch(context, loop, stretch);
    bool is_wanted =
        gain.has_iterator || (is_innermost(context, loop) && (gain.has_seam || gain.frees_access));
    if (!is_wanted || (context->weigh_cost && !pays(context, loop, stretch, &gain)))
      continue;
    copied += gain.size * stretch->period;
    /* Of many combinations of edges, only the interior is likely to be long. */
    if (seam && (plan.found.stretches.count == most ||
                 (context->weigh_cost && (copied > MAX_COPIED_SIZE ||
                                          (!gain.has_iterator && found.stretches.count > most)))))
      break;
    LIST_PUSH(context->arena, plan.found.stretches, stretch);
    /* With a small divisor the original runs, and loopx-strength can still help it. */
    plan.leaves_original_open |= gain.drops_division;
    plan.has_short_edges = !gain.has_iterator;
    seam = seam ? seam : describe_seam(stretch, &gain);
    changes |= stretch->period > 1 ? CHANGE_UNROLL : 0;
  }
  unsigned count = plan.found.stretches.count;
  if (!count)
    return mismatch(context, loop, "it has no iterator, wrap or test of its counter to split at");
  plan.found.is_complete = found.is_complete && count == found.stretches.count;
  if (!pragmas_allow(context, loop, changes) ||
      !decide(context, loop, size * (count + 1) + copied, "split %s, into %u counted loop%s", seam,
              count, count == 1 ? "" : "s"))
    return false;
  emit_stretches(context, loop, &plan);
  return true;
}

const Pass split_pass = {
    .name = "loopx-split",
    .parameters = {{"loops", 1, 16, 4}},
    .run_on_loop = split_loop,
    .order = INNER_FIRST,
    .clean_up = STRETCH_CLEAN_UP,
};
