/* Edits that move elements of an array into a temporary for the length of a loop. */
#ifndef LOOPX_NEST_STAGE_H
#define LOOPX_NEST_STAGE_H

#include "nest/tree.h"

/* Copies what the reference touches in one run of the loop to a dense temporary, and back if it is
   written. The loops that its subscripts use, from this one inwards, must have extents. */
bool stage_reference(Nest *nest, Node *loop, Reference reference);

/* Keeps in registers the elements of written arrays that are the same in each iteration. */
void promote_invariants(Nest *nest, Node *loop);

/* Moves after the loop each store that only mirrors a carried scalar. */
void sink_stores(Nest *nest, Node *loop);

/* Passes a stored value to the next iteration in a register, where that would load it. If the
   loop is to have `lanes`, only where that is a recurrence anyway. */
void carry_stored_values(Nest *nest, Node *loop, unsigned lanes);

#endif
