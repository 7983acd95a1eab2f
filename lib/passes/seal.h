/* Protects a changed function from the passes that come later, ours and LLVM's. */
#ifndef LOOPX_PASSES_SEAL_H
#define LOOPX_PASSES_SEAL_H

#include "support/context.h"

void seal_loop(Context *context, LoopxLoopRef loop, bool is_changed);

/* Keeps the stores that precede a call that does not return, such as `longjmp`. */
void seal_departures(Context *context);

#endif
