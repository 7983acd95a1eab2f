/* loopx-unroll-jam: unrolls an outer loop and merges the copies of the loops inside it.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-unroll-jam<factor=4>' */
#include "analysis/pragma.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "nest/plan.h"
#include "passes/loosen.h"
#include "passes/pass.h"

enum { FACTOR, LAG, SKIP };

static const char *jam(Nest *nest) {
  Context *context = nest->context;
  Node *loop = outermost_loop(nest);
  Plan plan = {
      .jam = loop, .rows = (unsigned)context->parameters[FACTOR], .lag = context->parameters[LAG]};
  plan.inner = plan.innermost = deepest_loop(nest, loop);
  if (plan.inner == loop || !apply_plan(nest, &plan))
    return NULL;
  return arena_format(nest->arena, "%sjammed %u iterations", plan.lag ? "skewed and " : "",
                      plan.rows);
}

static bool transform(Nest *nest) {
  return commit_edit(nest, jam, "an iteration needs what the one before it has not yet finished",
                     "try the parameter lag");
}

static bool run(Context *context, LoopxLoopRef loop) {
  return is_inside_loops(loop, context->parameters[SKIP]) && !is_innermost(context, loop) &&
         pragmas_allow(context, loop, CHANGE_JAM) && with_nest(context, loop, 1, transform);
}

const Pass unroll_jam_pass = {
    .name = "loopx-unroll-jam",
    .parameters = {{"factor", 2, 32, 4}, {"lag", 0, 8, 0}, {"skip", 0, MAX_NEST_DEPTH - 1, 0}},
    .run_on_loop = run,
    .order = OUTER_FIRST,
    .clean_up = NEST_CLEAN_UP,
};
