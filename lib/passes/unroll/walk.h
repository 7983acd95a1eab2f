/* Loops that follow a link: `p = p->next`. Each returns whether it changed the IR. */
#ifndef LOOPX_PASSES_UNROLL_WALK_H
#define LOOPX_PASSES_UNROLL_WALK_H

#include "support/context.h"

bool unroll_sentinel_walk(Context *context, LoopxLoopRef loop, unsigned factor);
bool predict_walk(Context *context, LoopxLoopRef loop);

#endif
