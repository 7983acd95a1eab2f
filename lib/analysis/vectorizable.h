/* A quick estimate, for passes that run before the vectorisers. */
#ifndef LOOPX_ANALYSIS_VECTORIZABLE_H
#define LOOPX_ANALYSIS_VECTORIZABLE_H

#include "support/context.h"

/* Whether the loop is counted, carries only inductions and reductions, and has regular addresses.
   Divisions and overlap are not looked at. */
bool looks_vectorizable(Context *context, LoopxLoopRef loop);

#endif
