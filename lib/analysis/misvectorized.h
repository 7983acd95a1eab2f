/* Kinds of loop that LLVM 22's vectoriser compiles wrongly, or for minutes. A transformation must
   not turn a loop that LLVM gets right into one of these, and then hand it on. */
#ifndef LOOPX_ANALYSIS_MISVECTORIZED_H
#define LOOPX_ANALYSIS_MISVECTORIZED_H

#include "support/context.h"

bool llvm_may_misvectorize(Context *context, LoopxLoopRef loop);

#endif
