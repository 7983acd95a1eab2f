/* Edits for loops that carry scalars from one iteration to the next: reductions, extremes and their
   places, hashes and appends. Each works on a copy of the tree, and keeps it if it pays. */
#ifndef LOOPX_NEST_REDUCE_H
#define LOOPX_NEST_REDUCE_H

#include "nest/tree.h"

/* Vectorises an innermost loop at the root, by giving each lane a state of its own. `lanes` may be
   0, to have them chosen. Returns a description, or null with the nest unchanged. */
const char *vectorize_carried(Nest *nest, Node *loop, unsigned lanes);

/* These take an innermost loop. */

/* Where a nest does nothing but reduce, moves a better loop innermost. */
bool reorder_reduction(Nest *nest, Node *loop);

/* Makes a reduction start from its identity, so that it need not wait for the iteration before of
   the loop outside it. */
void detach_reduction(Nest *nest, Node *loop);

/* Where a scalar only hands an element to the next iteration, loads that again instead. */
void reload_previous(Nest *nest, Node *loop);

/* Peels the first iterations of `a[i] + a[previous]; previous = i`, and makes that `a[i - 1]`. */
bool peel_wrap_around(Nest *nest, Node *loop);

/* Computes `x += 0.5` from the counter, for as many iterations as no sum is rounded. */
bool replace_real_counters(Nest *nest, Node *loop);

/* Takes the test of a conditional floating-point sum off its chain of additions. */
bool select_terms(Nest *nest, Node *loop);

/* Makes one store of those that the arms of a branch all make to one element. */
bool merge_stores(Nest *nest, Node *loop);

#endif
