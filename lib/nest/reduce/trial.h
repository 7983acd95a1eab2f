/* Lets an edit be tried on a copy of the tree, and taken back with all that it assumed. */
#ifndef LOOPX_NEST_REDUCE_TRIAL_H
#define LOOPX_NEST_REDUCE_TRIAL_H

#include "nest/tree.h"

/* The model is rough, so a small predicted gain is not trusted. */
#define LEAST_REDUCTION_GAIN 1.25

typedef struct {
  Nest *nest;
  Nest before;
  Node *loop; /* In the copy. */
} Trial;

Trial begin_trial(Nest *nest, const Node *loop);
void undo_trial(const Trial *trial);

#endif
