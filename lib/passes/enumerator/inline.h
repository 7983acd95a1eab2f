/* A copy of an enumerator's loop for each implementation, with its methods inlined. */
#ifndef LOOPX_PASSES_ENUMERATOR_INLINE_H
#define LOOPX_PASSES_ENUMERATOR_INLINE_H

#include "passes/enumerator/implementations.h"

void emit_implementations(Context *context, LoopxLoopRef loop, const Enumerator *enumerator,
                          ImplementationList implementations);

/* flags.c: an enumerator's first step differs from the rest, and a flag in memory tells which one
   this is. Once the flag holds the one value that the loop ever stores to it, control moves to a
   copy of the loop without it. Loop info must be valid, and is stale afterwards. */
void peel_flags(Context *context, LoopxLoopRef loop);

#endif
