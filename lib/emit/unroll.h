/* Unrolling by weakest precondition:

     while B do S   ==   while B and wp(S, B) do { S; S };  while B do S

   A counted loop is the case in which the joined test is "enough trips are left". */
#ifndef LOOPX_EMIT_UNROLL_H
#define LOOPX_EMIT_UNROLL_H

#include "analysis/lookahead.h"
#include "emit/body.h"

void unroll_loop(Context *context, LoopxLoopRef loop, const Lookahead *ahead, unsigned factor);

/* For a loop whose test stays exactly that many times. */
void unroll_fully(Context *context, LoopxLoopRef loop, const ExitTest *test, unsigned backedges);

/* Gives a new loop the original's pragmas, and keeps both from being unrolled again. */
void mark_unrolled(const LoopBody *body, LLVMValueRef new_latch_branch);

#endif
