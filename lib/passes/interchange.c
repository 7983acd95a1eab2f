/* loopx-interchange: swaps a loop with the loop inside it, splitting off what else it holds.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-interchange' */
#include "analysis/pragma.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "nest/plan.h"
#include "passes/loosen.h"
#include "passes/pass.h"

enum { SKIP };

static const char *swap(Nest *nest) {
  Node *loop = outermost_loop(nest), *below = deepest_loop(nest, loop);
  track_busiest(nest, below);
  Iterator stop = 0;
  for (; below != loop && below->parent != loop; below = below->parent)
    stop = below->iterator;
  return below != loop && move_inwards(nest, loop, stop)
             ? "interchanged the loop with the one inside it"
             : NULL;
}

static bool transform(Nest *nest) {
  return commit_edit(nest, swap, "swapping the loops would reverse a dependence", NULL);
}

static bool run(Context *context, LoopxLoopRef loop) {
  return is_inside_loops(loop, context->parameters[SKIP]) && !is_innermost(context, loop) &&
         pragmas_allow(context, loop, CHANGE_DISTRIBUTE) && with_nest(context, loop, 1, transform);
}

const Pass interchange_pass = {
    .name = "loopx-interchange",
    .parameters = {{"skip", 0, MAX_NEST_DEPTH - 1, 0}},
    .run_on_loop = run,
    .order = OUTER_FIRST,
    .clean_up = NEST_CLEAN_UP,
};
