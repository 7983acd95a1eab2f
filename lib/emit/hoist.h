/* Taking work out of a loop without copying the loop. */
#ifndef LOOPX_EMIT_HOIST_H
#define LOOPX_EMIT_HOIST_H

#include "analysis/invariant.h"

/* A `restrict` promise from an inlined call holds only inside the trip that declares it. */
void drop_scopes(Context *context, LLVMValueRef instruction);

/* For a rewrite that moves the bounds of trips: voids the promises that the loop declares. */
void drop_declared_scopes(Context *context, ValueList instructions);

/* Moves the invariants to the preheader. No edge changes. */
void hoist_invariants(Context *context, LoopxLoopRef loop, const Invariants *invariants);

/* A call that only reads, with invariant arguments; and the stores that may change its result,
   which there can be only for a string's length. */
typedef struct {
  LLVMValueRef call;
  unsigned character;
  ValueList stores;
} Memo;

/* Runs the call only when it is first reached, and again after a store that changes its result.
   Variables are left for mem2reg. */
void emit_memo(Context *context, const Memo *memo, LLVMValueRef entry);

#endif
