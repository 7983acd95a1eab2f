/* loopx-tile: cuts each loop of a nest into blocks, and runs one block of each at a time. On a
   single loop that is strip-mining.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-tile<size=32>' */
#include "analysis/pragma.h"
#include "nest/edit.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "nest/plan.h"
#include "passes/loosen.h"
#include "passes/pass.h"

enum { SIZE, SKIP };

/* Each loop is passed by the points of those outside it before it is cut itself, so that the
   bounds of a triangular nest can follow. */
static const char *tile(Nest *nest) {
  unsigned size = (unsigned)nest->context->parameters[SIZE];
  Node *innermost = deepest_loop(nest, outermost_loop(nest));
  unsigned depth = innermost->iterator;
  Iterator points[MAX_NEST_DEPTH];
  track_busiest(nest, innermost);
  for (unsigned level = 0; level < depth; level++) {
    Iterator iterator = (Iterator)(level + 1), below = level + 1 < depth ? iterator + 1 : 0;
    bool legal = true;
    for (unsigned i = level; legal && i-- > 0;)
      legal =
          move_inwards(nest, tracked_loop(nest, points[i]), i + 1 < level ? points[i + 1] : below);
    if (legal)
      points[level] = strip_mine(nest, tracked_loop(nest, iterator), size, depth == 1)->iterator;
    /* Within a tile the loops keep their order. */
    if (!legal || (level > 0 && !move_inwards(nest, tracked_loop(nest, points[level]), below)))
      return NULL;
  }
  return arena_format(nest->arena,
                      depth == 1 ? "strip-mined the loop by %u" : "tiled the nest by %u", size);
}

static bool transform(Nest *nest) {
  return commit_edit(nest, tile, "tiles would reverse a dependence", NULL);
}

static bool run(Context *context, LoopxLoopRef loop) {
  return is_inside_loops(loop, context->parameters[SKIP]) &&
         pragmas_allow(context, loop, CHANGE_DISTRIBUTE) && with_nest(context, loop, 1, transform);
}

const Pass tile_pass = {
    .name = "loopx-tile",
    .parameters = {{"size", 2, 4096, 32}, {"skip", 0, MAX_NEST_DEPTH - 1, 0}},
    .run_on_loop = run,
    .order = OUTER_FIRST,
    .clean_up = NEST_CLEAN_UP,
};
