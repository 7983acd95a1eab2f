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

/* Has the children from `first` up to `end` read a copy of the scalar, made just before them. */
static void read_copy(Nest *nest, Node *loop, Expr *scalar, unsigned first, unsigned end) {
  Expr *copy = NULL;
  for (unsigned i = first; i < end; i++) {
    if (!uses_array(references_under(nest, loop->body.items[i]), scalar->array))
      continue;
    copy = copy ? copy : new_temporary(nest, loop, scalar->type);
    replace_access(nest, loop->body.items[i], scalar, copy);
  }
  if (copy)
    insert_node(nest, loop, first, new_statement(nest, copy, scalar, loop->location));
}

/* A scalar that is carried round the loop cannot be expanded, but copies of it can. That frees the
   statements which only read it. */
static void copy_carried_scalars(Nest *nest, Node *loop) {
  ReferenceList references = references_under(nest, loop);
  FOR_EACH (write, references) {
    const Array *array = write.access->array;
    if (!write.writes || !is_temporary(write.access) || write.node->parent != loop ||
        scope_of(loop, array) == loop)
      continue;
    unsigned writes = 0;
    FOR_EACH (other, references)
      writes += other.writes && other.access->array == array;
    if (UNSAFE(writes > 1))
      continue;
    read_copy(nest, loop, write.access, child_index_of(write.node) + 1, loop->body.count);
    read_copy(nest, loop, write.access, 0, child_index_of(write.node));
  }
}

static const char *split(Nest *nest) {
  Node *loop = outermost_loop(nest);
  Partition partition = find_partition(nest, loop);
  /* Scalars can be expanded only over a block of bounded size. */
  Node *whole = nest->root;
  nest->root = copy_tree(nest, whole);
  Node *block =
      strip_mine(nest, outermost_loop(nest), (unsigned)nest->context->parameters[BLOCK], false);
  copy_carried_scalars(nest, block);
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
    .parameters = {{"block", 2, 4096, 256}, {"skip", 0, MAX_NEST_DEPTH - 1, 0}},
    .run_on_loop = run,
    .order = OUTER_FIRST,
    .clean_up = NEST_CLEAN_UP,
};
