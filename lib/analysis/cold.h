/* Loops that are not worth more code. */
#ifndef LOOPX_ANALYSIS_COLD_H
#define LOOPX_ANALYSIS_COLD_H

#include "support/context.h"

/* Whether the loop is rarely entered: by the profile, or because its path is marked unlikely or
   ends in an error. */
bool is_cold(Context *context, LoopxLoopRef loop);

#endif
