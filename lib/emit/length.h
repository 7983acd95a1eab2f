/* Tests, in a loop's preheader, of whether it will run long enough to repay a set-up. Each gives
   null, and builds nothing, where it cannot tell. They need valid analyses. */
#ifndef LOOPX_EMIT_LENGTH_H
#define LOOPX_EMIT_LENGTH_H

#include "analysis/stretch.h"

LLVMValueRef build_is_long(Context *context, LoopxLoopRef loop, unsigned least_trips);

/* For a chain of segments whose ends are all known on entry. */
LLVMValueRef build_has_long_chain(Context *context, LoopxLoopRef loop, StretchList stretches,
                                  unsigned least_trips);

#endif
