/* What a loop's metadata permits: the user's pragmas, and loopx's own mark. */
#ifndef LOOPX_ANALYSIS_PRAGMA_H
#define LOOPX_ANALYSIS_PRAGMA_H

#include "support/context.h"

#define LOOPX_DONE_MARK "loopx.done"

/* The kinds of change that a pragma can forbid, as bits. */
typedef enum {
  CHANGE_UNROLL = 1,
  CHANGE_VECTORIZE = 2,
  CHANGE_INTERLEAVE = 4,
  CHANGE_JAM = 8,
  CHANGE_DISTRIBUTE = 16,
  CHANGE_HOIST = 32,
} Change;

unsigned forbidden_changes(LoopxLoopRef loop);

/* False, with a remark, if a pragma forbids any of the changes. */
bool pragmas_allow(Context *context, LoopxLoopRef loop, unsigned changes);

/* A loop that loopx finished, or kept as a fallback. No pass is offered it again. */
bool is_done(LoopxLoopRef loop);

#endif
