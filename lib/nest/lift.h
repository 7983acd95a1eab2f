/* Lifts loops to a tree, assuming what it must: that loads are invariant, that sums do not wrap,
   that arrays are apart. It only reads the IR; assume.h builds the guard for what was assumed. */
#ifndef LOOPX_NEST_LIFT_H
#define LOOPX_NEST_LIFT_H

#include "nest/tree.h"

enum { MAX_NEST_DEPTH = 8, MAX_NEST_STATEMENTS = 256, MAX_ADJACENT_LOOPS = 8 };

/* How many loops, this one included, follow one another with only straight code between. */
unsigned count_adjacent_loops(Context *context, LoopxLoopRef loop, bool only_innermost);

/* Lifts that many adjacent loops. Null, with a remark, if it cannot. The nest lives in the
   context's arena, and must be released. */
Nest *lift_nest(Context *context, LoopxLoopRef loop, unsigned adjacent);
void release_nest(Nest *nest);

#endif
