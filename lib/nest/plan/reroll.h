/* Undoes unrolling by hand: a body of statements that differ only in their place, as the channels
   of a pixel often do, becomes one statement in a longer loop. */
#ifndef LOOPX_NEST_PLAN_REROLL_H
#define LOOPX_NEST_PLAN_REROLL_H

#include "nest/tree.h"

/* Returns whether any loop was rerolled. */
bool reroll_loops(Nest *nest);

#endif
