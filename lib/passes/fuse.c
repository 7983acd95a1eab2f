/* loopx-fuse: merges adjacent loops, shifting and peeling where their ranges differ a little.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-fuse' */
#include "analysis/pragma.h"
#include "nest/edit.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "nest/plan.h"
#include "passes/loosen.h"
#include "passes/pass.h"
#include "support/decision.h"

/* Fusing with peeled iterations would peel others, without end. */
static bool next_is_peeled(const Node *loop) {
  for (unsigned i = child_index_of(loop) + 1; i < loop->parent->body.count; i++)
    if (is_loop(loop->parent->body.items[i]))
      return loop->parent->body.items[i]->most_trips != 0;
  return false;
}

static unsigned fuse_children(Nest *nest, Node *parent) {
  unsigned fused = 0;
  for (unsigned i = 0; i < parent->body.count; i++) {
    Node *loop = parent->body.items[i];
    if (!is_loop(loop) || loop->most_trips)
      continue;
    while (!next_is_peeled(loop) && fuse_with_next(nest, loop))
      fused++;
    fused += fuse_children(nest, loop);
    i = child_index_of(loop);
  }
  return fused;
}

static const char *fuse(Nest *nest) {
  unsigned fused = fuse_children(nest, nest->root);
  return fused ? arena_format(nest->arena, "fused %u loops", fused + 1) : NULL;
}

static bool transform(Nest *nest) {
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (node, nodes)
    if (node->source && !pragmas_allow(nest->context, node->source, CHANGE_DISTRIBUTE))
      return false;
  return commit_edit(nest, fuse,
                     "the next loop has another range, or needs this one to have finished", NULL);
}

static bool run(Context *context, LoopxLoopRef loop) {
  for (unsigned adjacent = count_adjacent_loops(context, loop, false); adjacent > 1; adjacent--)
    if (with_nest(context, loop, adjacent, transform))
      return true;
  return decline(context, loop, REASON_NO_MATCH, NULL, "no loop follows it directly");
}

const Pass fuse_pass = {
    .name = "loopx-fuse",
    .run_on_loop = run,
    .order = OUTER_FIRST,
    .clean_up = NEST_CLEAN_UP,
};
