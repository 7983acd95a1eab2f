/* Moves a loop inwards past the loops in its body, by fission and interchange, as far as the
   dependences allow. Unroll-and-jam, outer-loop vectorisation and tiling all strip-mine a loop and
   sink the loop over its points. Only a vector loop passes loops that hold no tracked statement. */
#ifndef LOOPX_NEST_SINK_H
#define LOOPX_NEST_SINK_H

#include "nest/tree.h"

typedef struct {
  LoopMode mode;  /* What it becomes where it gets all the way in. */
  unsigned lanes; /* For a vector loop. */

  /* Runs each point this many iterations of the loop `skewed` behind the point before it. */
  Iterator skewed;
  int64_t lag;

  Iterator stop; /* If set, it does not pass the loop on this iterator. */
} Sinking;

void sink_loop(Nest *nest, Node *loop, const Sinking *how);

/* Whether all that the statement computes can be computed for several iterations at once. */
bool has_vector_form(Nest *nest, const Node *statement);

/* Whether the loop's statements can each run for that many iterations at once. */
bool can_run_as_vector(Nest *nest, Node *loop, unsigned lanes);

/* Moves out of each recurrence, into statements of their own, the terms that it does not affect. */
void isolate_recurrences(Nest *nest, Node *loop);

#endif
