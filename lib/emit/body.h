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

/* Goes round with that state while `again` holds; if that is null, for ever, and then no block is
   left open. Returns the latch's branch, for marking. */
LLVMValueRef end_repeat(Context *context, const Repeat *repeat, ValueList state,
                        LLVMValueRef again);

/* Takes one edge from `from` out of each phi of the block. */
void remove_incoming(LLVMBasicBlockRef block, LLVMBasicBlockRef from);

/* Makes a two-way branch go only to its successor `kept`, and updates the other's phis. */
void fold_branch(Context *context, LLVMValueRef branch, unsigned kept);

/* Goes on in a new open block if the condition holds, and else to the original loop. */
void enter_original_unless(const LoopBody *body, ValueList state, LLVMValueRef condition);

/* Copies `body->blocks`, which may be cut down to a leading part of the loop, and tells the exits'
   phis. Nothing leads to the copy yet. */
Map copy_blocks(const LoopBody *body, ValueList state);

/* The branch of the original's latch, for marking. */
LLVMValueRef latch_branch(const LoopBody *body);

/* Null unless the branch is a latch's, and its loop has options. */
LLVMValueRef loop_metadata(LLVMValueRef branch);

/* Takes the loop's metadata from the branch, and returns it, or null. */
LLVMValueRef take_loop_metadata(Context *context, LLVMValueRef branch);
void set_loop_metadata(Context *context, LLVMValueRef branch, LLVMValueRef metadata);

void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);

/* A phi with no edges yet, first in the block. The builder is left there. */
LLVMValueRef insert_phi(Context *context, LLVMBasicBlockRef block, LLVMTypeRef type);

/* Erases the terminator, and leaves the builder at the block's open end, with its location. */
void open_block(Context *context, LLVMBasicBlockRef block);

/* Replaces every use, and erases the instruction. */
void replace_instruction(LLVMValueRef instruction, LLVMValueRef value);

/* As copy_trip, in a new loop that runs `count` times, at least once. `branch` is its latch's. */
Map copy_trips(const LoopBody *body, ValueList *state, const ExitTestList *passed,
               LLVMValueRef count, LLVMValueRef *branch);

#endif
