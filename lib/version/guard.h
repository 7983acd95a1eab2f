/* The one builder of run-time guards. A guard sits in front of a loop, and runs the original if
   any of its conditions fails:

     Guard guard = guard_begin(context, loop);
     guard_require(&guard, cheap_condition);
     guard_stage(&guard);            // What follows may rely on all that came before.
     guard_require(&guard, condition_on_a_load);
     guard_enter(&guard);            // Then build the fast path, or guard_copy_loop.

   Build the conditions without nsw, nuw or inbounds, from frozen values. */
#ifndef LOOPX_VERSION_GUARD_H
#define LOOPX_VERSION_GUARD_H

#include "analysis/ir.h"
#include "loopx/glue/edit.h"

typedef struct {
  Context *context;
  BlockList blocks;           /* Of the original loop. */
  ValueList latch_branches;   /* Of that loop and of those inside it. */
  LLVMBasicBlockRef fallback; /* The original's new preheader. */
  LLVMValueRef pending;       /* Conditions not yet branched on. */

} Guard;

/* Opens the loop's preheader and leaves the builder there. From here on loop info is stale, so
   read all that you need first. */
Guard guard_begin(Context *context, LoopxLoopRef loop);

void guard_require(Guard *guard, LLVMValueRef condition);

/* The bytes [begin, end), as pointers or pointer-sized integers. */
typedef struct {
  LLVMValueRef begin, end;
} ByteRange;

LLVMValueRef build_disjoint(Context *context, ByteRange a, ByteRange b);

/* Branches on the conditions so far. */
void guard_stage(Guard *guard);

/* Ends the guard, marks the original as a fallback, and leaves the builder in the fast path's
   open first block. If nothing can fail, the driver deletes the original. */
void guard_enter(Guard *guard);

/* Ends the guard, with a copy of the original loop as the fast path. The builder is left before
   the branch of the copy's preheader, and `map` leads from the original to the copy. */
void guard_copy_loop(Guard *guard, LoopxValueMapRef map);

#endif
