/* Unrolls counted loops, `while` loops and list walks.
     opt -passes='sroa,loopx-unroll<factor=4>' */
#include "emit/unroll.h"
#include "analysis/function.h"
#include "analysis/pragma.h"
#include "passes/pass.h"
#include "passes/unroll/walk.h"
#include "support/decision.h"

enum { FACTOR, FULL, OUTER, PREDICT };
enum { USUAL_FACTOR = 4, MAX_FACTOR = 1024, USUAL_FULL_TRIPS = 16, MAX_INLINED_SIZE = 250 };

/* The parameter, or else the count of `#pragma unroll`; 0 if neither is given. */
static unsigned given_factor(Context *context, LoopxLoopRef loop) {
  int64_t count = context->parameters[FACTOR];
  if (!count)
    LoopxGetLoopOption(loop, "llvm.loop.unroll.count", &count);
  return (unsigned)MIN((uint64_t)count, MAX_FACTOR);
}

static bool wants_full(Context *context, LoopxLoopRef loop) {
  int64_t value;
  return context->parameters[FULL] || LoopxGetLoopOption(loop, "llvm.loop.unroll.full", &value);
}

/* False unless the count is a constant within the limit. */
static bool find_few_trips(LoopxLoopRef loop, const Lookahead *ahead, unsigned limit,
                           unsigned *backedges, unsigned *trips) {
  if (!ahead->is_counted || LoopxGetScevKind(ahead->count.backedges) != LoopxScevConstant)
    return false;
  uint64_t count = LLVMConstIntGetZExtValue(LoopxGetScevValue(ahead->count.backedges));
  *backedges = (unsigned)count;
  *trips = *backedges + (ahead->count.test.block == LoopxGetLoopLatch(loop));
  return SAFE(count <= limit) && *trips <= limit;
}

/* By name we may run ahead of LLVM's inliner, which has no limit on the size of a caller. */
static unsigned size_of_copy(Context *context, LoopxLoopRef loop) {
  if (context->automatic)
    return loop_size(context, loop);
  unsigned size = 0;
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions)
    size += size_once_inlined(instruction, MAX_INLINED_SIZE);
  return size;
}

static const char *describe_tests(Context *context, LoopxLoopRef loop, const Lookahead *ahead) {
  if (ahead->is_counted)
    return "with the original loop for any remainder";
  if (!ahead->joined.count)
    return "keeping each test, which cannot safely run early";
  return ahead->joined.count == exiting_blocks(context, loop).count
             ? "joining the tests into one"
             : "joining the tests that can safely run early";
}

static bool run_on_loop(Context *context, LoopxLoopRef loop) {
  if ((context->automatic || context->parameters[PREDICT]) && predict_walk(context, loop))
    return true;
  /* LLVM unrolls the rest where that pays. No pass follows, so this speaks for all. */
  if (context->weigh_cost)
    return decline(context, loop, REASON_NO_MATCH, NULL, "nothing would beat what LLVM does alone");
  if (!is_innermost(context, loop) && !context->parameters[OUTER])
    return decline(context, loop, REASON_NO_MATCH, NULL, "it holds another loop");
  if (!pragmas_allow(context, loop, CHANGE_UNROLL))
    return false;

  Lookahead ahead = find_lookahead(context, loop);
  unsigned size = size_of_copy(context, loop), factor = given_factor(context, loop);
  unsigned limit = factor ? factor : USUAL_FULL_TRIPS, backedges, trips;
  if (find_few_trips(loop, &ahead, wants_full(context, loop) ? MAX_FACTOR : limit, &backedges,
                     &trips)) {
    if (!decide(context, loop, backedges * size, "unrolled all %u trips", trips))
      return false;
    unroll_fully(context, loop, &ahead.count.test, backedges);
    return true;
  }
  if (context->parameters[FULL])
    return decline(context, loop, REASON_LIMIT, NULL,
                   "its trip count is not a constant of at most %d", MAX_FACTOR);
  if (factor == 1)
    return decline(context, loop, REASON_LIMIT, NULL, "the factor is 1");
  factor = factor ? factor : USUAL_FACTOR;
  if (unroll_sentinel_walk(context, loop, factor))
    return true;
  if (!decide(context, loop, factor * (size + ahead.slice.count), "unrolled %u times, %s", factor,
              describe_tests(context, loop, &ahead)))
    return false;
  unroll_loop(context, loop, &ahead, factor);
  return true;
}

const Pass unroll_pass = {
    .name = "loopx-unroll",
    .parameters = {[FACTOR] = {"factor", 1, MAX_FACTOR, 0},
                   [FULL] = {"full", 0, 1, 0},
                   [OUTER] = {"outer", 0, 1, 0},
                   [PREDICT] = {"predict", 0, 1, 0}},
    .run_on_loop = run_on_loop,
    .clean_up = "simplifycfg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,adce",
};
