/* The edits of a schedule. Each leaves a tree that computes the same, or returns false or null
   having changed nothing that matters. */
#ifndef LOOPX_NEST_EDIT_H
#define LOOPX_NEST_EDIT_H

#include "nest/tree.h"

enum { MAX_PARTS = 64 };

/* Which new loop each child of a loop goes to. The loops run in the order of their numbers. */
typedef struct {
  unsigned count;
  unsigned part_of[MAX_PARTS];
} Partition;

/* The finest fission that keeps each dependence cycle in one loop. Not for a chained loop. */
Partition find_partition(Nest *nest, Node *loop);
void merge_with_next_part(Partition *partition, unsigned part);

/* Scalars that pass from one part to another are expanded to arrays. */
NodeList distribute(Nest *nest, Node *loop, const Partition *partition);

/* Swaps a loop with the loop that is its whole body. The nodes keep their places, so afterwards
   `outer` has the other's iterator. Not for a chained `outer`. */
bool interchange(Nest *nest, Node *outer);

/* Makes the loop step over tiles, and returns the new loop over one tile's points. With
   `whole_tiles`, what is left over goes to a copy of the loop that follows it. */
Node *strip_mine(Nest *nest, Node *loop, unsigned size, bool whole_tiles);

/* Whether running some iterations again would change nothing, unless twin arrays are the same. */
bool can_repeat(Nest *nest, Node *loop);

/* For a left-over loop of fewer than `size` trips that can be repeated: runs the last `size`
   iterations of the whole range instead, and returns the loop over them. A copy of the loop follows
   for the runs where that cannot be done. Null, and the tree is to be dropped, if the range is
   always shorter. */
Node *overlap_last_tile(Nest *nest, Node *loop, unsigned size);

/* Not if its iterations depend on where it starts, or on where another loop stops. */
bool can_split_range(const Node *loop);

/* The loop keeps the iterations where the constraint holds. Returns a copy, placed before or after
   it, with the others. */
Node *split_range(Nest *nest, Node *loop, Poly constraint);

/* Renumbers the iterations so that each has `amount` added. */
void shift_loop(Nest *nest, Node *loop, Poly amount);

/* Merges the next loop into this one, delayed by the fewest iterations that keep the dependences.
   Iterations that only one of them has become loops of their own. */
bool fuse_with_next(Nest *nest, Node *loop);

/* The constraints that hold wherever some value of the iterator meets all of these. */
PolyList project_out(Nest *nest, PolyList constraints, Iterator iterator);

/* The most bytes of temporaries that are live at once. */
uint64_t stack_bytes(Nest *nest, Node *node);

/* A partial vector loads and stores all its lanes of a temporary, so the last one needs room. */
unsigned padded_elements(Nest *nest, const Array *temporary, ReferenceList references);

#endif
