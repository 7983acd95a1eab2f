/* loopx-nest: plans a whole nest, or several loops in a row, with every edit of the nest engine.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-nest' */
#include "nest/lift.h"
#include "nest/lower.h"
#include "nest/plan.h"
#include "passes/pass.h"

static bool run(Context *context, LoopxLoopRef loop) {
  if (!is_innermost(context, loop))
    return optimize_nest(context, loop, 1);
  for (unsigned adjacent = count_adjacent_loops(context, loop, true); adjacent > 1; adjacent--)
    if (optimize_nest(context, loop, adjacent))
      return true;
  return false;
}

const Pass nest_pass = {
    .name = "loopx-nest",
    .run_on_loop = run,
    .order = OUTER_FIRST,
    .clean_up = NEST_CLEAN_UP,
};
