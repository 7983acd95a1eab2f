/* Keeping a stretch's tallies in registers. No store is made that the program would not make. */
#ifndef LOOPX_EMIT_TALLY_H
#define LOOPX_EMIT_TALLY_H

#include "analysis/stretch.h"

typedef struct {
  const Tally *tally;
  LLVMValueRef address, variable, initial;
} OpenTally;

/* Before the stretch's loop. `shadow` is the value there of the tally's phi, if it has one. */
OpenTally open_tally(Context *context, const Tally *tally, LLVMValueRef address,
                     LLVMValueRef shadow);

/* Turns an access in a copy of the trip to the variable. */
void redirect_access(Context *context, const OpenTally *open, LLVMValueRef access);

/* After the loop, with the builder in an open block. */
void close_tally(Context *context, const OpenTally *open);

#endif
