#include "nest/reduce/trial.h"

static Node *find_copy(Node *root, const Node *node) {
  return node->parent ? find_copy(root, node->parent)->body.items[child_index_of(node)] : root;
}

Trial begin_trial(Nest *nest, const Node *loop) {
  Trial trial = {.nest = nest, .before = *nest};
  nest->root = copy_tree(nest, nest->root);
  nest->assumptions = LIST_COPY(nest->arena, nest->assumptions);
  nest->magnitudes = LIST_COPY(nest->arena, nest->magnitudes);
  trial.loop = find_copy(nest->root, loop);
  return trial;
}

void undo_trial(const Trial *trial) {
  Nest *nest = trial->nest;
  nest->root = trial->before.root;
  nest->assumptions = trial->before.assumptions;
  nest->magnitudes = trial->before.magnitudes;
  nest->steps.count = trial->before.steps.count;
  nest->worthwhile.count = trial->before.worthwhile.count;
  nest->algebra.failed = trial->before.algebra.failed;
}
