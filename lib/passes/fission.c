/* loopx-fission: splits a loop into one for each cycle of dependences.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-fission' */
#include "analysis/pragma.h"
#include "nest/edit.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "nest/plan.h"
#include "passes/loosen.h"
#include "passes/pass.h"
#include "support/decision.h"

enum { BLOCK, SKIP };

static const char *split(Nest *nest) {
  Node *loop = outermost_loop(nest);
  Partition partition = find_partition(nest, loop);
  /* Scalars can be expanded only over a block of bounded size. */
  Node *whole = nest->root;
  nest->root = copy_tree(nest, whole);
  Node *block =
      strip_mine(nest, outermost_loop(nest), (unsigned)nest->context->parameters[BLOCK], false);
  Partition finer = find_partition(nest, block);
  if (finer.count > partition.count) {
    loop = block;
    partition = finer;
  } else {
    nest->root = whole;
  }
  if (partition.count < 2)
    return NULL;
  distribute(nest, loop, &partition);
  return arena_format(nest->arena, "split the loop into %u%s", partition.count,
                      loop == block ? ", with scalars expanded" : "");
}

static bool transform(Nest *nest) {
  if (outermost_loop(nest)->body.count < 2)
    return decline(nest->context, nest->loops.items[0], REASON_NO_MATCH, NULL,
                   "it has only one statement");
  return commit_edit(nest, split, "its statements form one cycle of dependences", NULL);
}

static bool run(Context *context, LoopxLoopRef loop) {
  return is_inside_loops(loop, context->parameters[SKIP]) &&
         pragmas_allow(context, loop, CHANGE_DISTRIBUTE) && with_nest(context, loop, 1, transform);
}

const Pass fission_pass = {
    .name = "loopx-fission",
    .summary = "Split a loop by its cycles of dependences",
    .parameters = {{"block", 2, 4096, 256}, {"skip", 0, MAX_NEST_DEPTH - 1, 0}},
    .run_on_loop = run,
    .order = OUTER_FIRST,
    .clean_up = NEST_CLEAN_UP,
};
