/* Copies of one trip of a loop, strung together where the builder is: the tool for peeling,
   unrolling, and running a loop over part of its range.

     LoopBody body = read_body(context, loop);   // While loop info is valid.
     ValueList state = open_entry(&body);        // A value for each phi of the header.
     copy_trip(&body, &state, NULL);             // As many as wanted; each advances `state`.
     enter_original(&body, state);               // Or end the open block in some other way.

   The loop must be in LCSSA form. Exits of a copy go to the loop's own exit blocks. */
#ifndef LOOPX_EMIT_BODY_H
#define LOOPX_EMIT_BODY_H

#include "analysis/counted.h"

typedef struct {
  Context *context;
  LLVMBasicBlockRef preheader, header, latch;
  BlockList blocks, exits;
  ValueList phis;
} LoopBody;

LoopBody read_body(Context *context, LoopxLoopRef loop);

/* Cuts the edge from the preheader, and leaves the builder at its open end. Returns the state. */
ValueList open_entry(const LoopBody *body);

/* Ends the open block with a branch to the original loop, which goes on from that state. */
void enter_original(const LoopBody *body, ValueList state);

/* Appends a trip to the open block, and leaves the builder in a new open block in place of the
   back edge. The `passed` tests, which may be null, are known to stay and are left out. Returns
   the map from each of the loop's instructions and blocks to its copy. */
Map copy_trip(const LoopBody *body, ValueList *state, const ExitTestList *passed);

/* The value itself if it is from outside the loop. */
LLVMValueRef copy_of(const Map *trip, LLVMValueRef value);
LLVMBasicBlockRef copy_of_block(const Map *trip, LLVMBasicBlockRef block);

/* A new loop that carries a state, of any values. Both leave the builder in an open block. */
typedef struct {
  LLVMBasicBlockRef header;
  ValueList phis;
} Repeat;

/* Replaces the state by the new header's phis. */
Repeat begin_repeat(Context *context, ValueList *state);

/* Goes round with that state while `again` holds. Returns the latch's branch, for marking. */
LLVMValueRef end_repeat(Context *context, const Repeat *repeat, ValueList state,
                        LLVMValueRef again);

/* Takes one edge from `from` out of each phi of the block. */
void remove_incoming(LLVMBasicBlockRef block, LLVMBasicBlockRef from);

/* Makes a two-way branch go only to its successor `kept`, and updates the other's phis. */
void fold_branch(Context *context, LLVMValueRef branch, unsigned kept);

#endif
