/* Protects a changed function from the passes that come later, ours and LLVM's. */
#ifndef LOOPX_PASSES_SEAL_H
#define LOOPX_PASSES_SEAL_H

#include "support/context.h"
#include "support/map.h"

/* `untouched` holds the headers of the loops that no pass has changed. */
void seal_function(Context *context, const Map *untouched);

#endif
