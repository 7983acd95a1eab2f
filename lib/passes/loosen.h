/* For the passes that make one edit of a nest, wherever it is legal. */
#ifndef LOOPX_PASSES_LOOSEN_H
#define LOOPX_PASSES_LOOSEN_H

#include "nest/tree.h"

/* Returns what it did, or null, in which case it may leave the tree in any state. */
typedef const char *(*Edit)(Nest *nest);

/* Makes the edit and lowers the nest, or declines with that reason and advice. If the nest as it
   was lifted forbids the edit, tries again without what only seems to: support for calls in place,
   conditions round inner loops, and the order of an integer sum. */
bool commit_edit(Nest *nest, Edit edit, const char *reason, const char *advice);

/* Whether at least that many loops are round this one. */
bool is_inside_loops(LoopxLoopRef loop, long count);

#endif
