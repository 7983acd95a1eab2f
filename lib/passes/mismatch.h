/* For a pass whose kind of loop is rare. */
#ifndef LOOPX_PASSES_MISMATCH_H
#define LOOPX_PASSES_MISMATCH_H

#include "support/decision.h"

/* Says why the loop is not of that kind, but only to a user who asked for the pass by name. */
static inline bool mismatch(Context *context, LoopxLoopRef loop, const char *why) {
  return !context->automatic && decline(context, loop, REASON_NO_MATCH, NULL, "%s", why);
}

#endif
