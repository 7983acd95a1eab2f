/* loopx-vectorize: runs several iterations of an inner or outer loop in the lanes of vectors.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-vectorize<outer=1;lanes=8>' */
#include "analysis/pragma.h"
#include "emit/scalarize.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "nest/plan.h"
#include "nest/reduce.h"
#include "passes/pass.h"
#include "support/decision.h"

enum { OUTER, LANES, VECTORS };
enum { MAX_LANES = 64 };

/* The lanes that keep a state are merged by halves, so they make one vector of a power of two. */
static unsigned carried_lanes(const Plan *plan) {
  unsigned lanes = plan->lanes;
  while (2 * lanes <= MIN(plan->lanes * plan->vectors, MAX_LANES))
    lanes *= 2;
  return lanes;
}

static bool vectorize(Nest *nest) {
  Context *context = nest->context;
  Node *loop = outermost_loop(nest);
  unsigned lanes = (unsigned)context->parameters[LANES];
  Plan plan = {.vector = loop,
               .lanes = lanes ? lanes : natural_lanes(nest, loop),
               .vectors = (unsigned)context->parameters[VECTORS]};
  plan.inner = plan.innermost = deepest_loop(nest, loop);
  if (plan.lanes < 2 || plan.lanes & (plan.lanes - 1))
    return decline(context, loop->source, REASON_UNSUPPORTED, NULL,
                   "the lanes must be a power of two, from 2");
  const char *description =
      vectorize_carried(nest, loop, lanes || plan.vectors > 1 ? carried_lanes(&plan) : 0);
  if (description)
    return commit_nest(nest, description);
  if (!apply_plan(nest, &plan))
    return decline(context, nest->loops.items[0], REASON_ILLEGAL, NULL,
                   "iterations depend on the ones just before them");
  return commit_nest(nest, arena_format(nest->arena, "vectorised the loop (%u x %u lanes)",
                                        plan.vectors, plan.lanes));
}

static bool run(Context *context, LoopxLoopRef loop) {
  if (loop_height(context, loop) != context->parameters[OUTER] + 1 ||
      !pragmas_allow(context, loop, CHANGE_VECTORIZE))
    return false;
  bool split = carries_fields_in_vector(context, loop) &&
               decide(context, loop, 0, "kept the two fields of a pair in scalars");
  if (split) {
    LLVMBasicBlockRef header = LoopxGetLoopHeader(loop);
    scalarize_fields(context, loop);
    LoopxInvalidateAnalyses(context->function);
    loop = LoopxGetLoopFor(context->function, header);
  }
  bool vectorized =
      context->automatic ? optimize_nest(context, loop, 1) : with_nest(context, loop, 1, vectorize);
  return split || vectorized;
}

const Pass vectorize_pass = {
    .name = "loopx-vectorize",
    .parameters = {{"outer", 0, MAX_NEST_DEPTH - 1, 0},
                   {"lanes", 0, MAX_LANES, 0},
                   {"vectors", 1, 16, 1}},
    .run_on_loop = run,
    .order = OUTER_FIRST,
    .clean_up = NEST_CLEAN_UP,
};
