/* loopx-interchange: swaps a loop with the loop inside it, splitting off what else it holds.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-interchange' */
#include "analysis/pragma.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "nest/plan.h"
#include "passes/pass.h"
#include "support/decision.h"

static bool swap(Nest *nest) {
  Node *loop = outermost_loop(nest), *below = deepest_loop(nest, loop);
  track_busiest(nest, below);
  Iterator stop = 0;
  for (; below != loop && below->parent != loop; below = below->parent)
    stop = below->iterator;
  if (below == loop || !move_inwards(nest, loop, stop))
    return decline(nest->context, nest->loops.items[0], REASON_ILLEGAL, NULL,
                   "swapping the loops would reverse a dependence");
  return commit_nest(nest, "interchanged the loop with the one inside it");
}

static bool run(Context *context, LoopxLoopRef loop) {
  return !is_innermost(context, loop) && pragmas_allow(context, loop, CHANGE_DISTRIBUTE) &&
         with_nest(context, loop, 1, swap);
}

const Pass interchange_pass = {
    .name = "loopx-interchange",
    .summary = "Swap a loop with the loop inside it",
    .run_on_loop = run,
    .order = OUTER_FIRST,
    .clean_up = NEST_CLEAN_UP,
};
