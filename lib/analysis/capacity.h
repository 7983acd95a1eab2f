/* What the layout of a structure says about the length of a loop. */
#ifndef LOOPX_ANALYSIS_CAPACITY_H
#define LOOPX_ANALYSIS_CAPACITY_H

#include "support/context.h"

/* In `struct { T items[8]; int count; }` a loop over `count` items must end before it reaches
   `count` itself. Returns that many trips, or UINT64_MAX. It is a guess, fit only for costs. */
uint64_t guess_capacity(Context *context, LoopxLoopRef loop);

#endif
