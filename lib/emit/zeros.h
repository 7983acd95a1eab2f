/* On AArch64, LLVM turns `t < 0 ? t : 0` into an instruction that gives -0.0 for -0.0. Unrolling
   makes that expression from the first trip of a minimum that starts at zero. */
#ifndef LOOPX_EMIT_ZEROS_H
#define LOOPX_EMIT_ZEROS_H

#include "support/context.h"

/* Hides from LLVM each zero from which a minimum starts, and each -0.0 of a maximum. */
void hide_extreme_zeros(Context *context);

#endif
