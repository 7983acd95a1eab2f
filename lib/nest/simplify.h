/* Brings a freshly lifted tree close to how the source reads: one statement for each store. */
#ifndef LOOPX_NEST_SIMPLIFY_H
#define LOOPX_NEST_SIMPLIFY_H

#include "nest/tree.h"

void simplify_nest(Nest *nest);

/* Returns whether the node can run at all. */
bool drop_implied_constraints(Nest *nest, Node *node);

/* Drops the constraints that always hold, and the nodes that never run, at and under the node.
   Returns false if that removed the node itself. */
bool simplify_constraints(Nest *nest, Node *node);

/* Folds temporaries into their users, and drops what nothing reads. */
void simplify_temporaries(Nest *nest);

#endif
