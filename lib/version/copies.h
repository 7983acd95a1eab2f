/* Several copies of a loop behind one guard, each reached by branches of the caller's making. */
#ifndef LOOPX_VERSION_COPIES_H
#define LOOPX_VERSION_COPIES_H

#include "version/guard.h"

/* Ends the open block with a new copy of the loop. The caller disposes of the map. */
LoopxValueMapRef enter_copy(const Guard *guard);

/* Ends the open block with the original, and marks that as a fallback. */
void enter_fallback(Guard *guard);

/* For a rewrite in several steps: runs those LLVM passes, if any, and restores the analyses and
   the loop forms. */
void refresh_function(Context *context, const char *passes);

#endif
