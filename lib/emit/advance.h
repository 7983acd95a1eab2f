/* Code for going many trips at once: how far a bound is, and where the inductions then stand. */
#ifndef LOOPX_EMIT_ADVANCE_H
#define LOOPX_EMIT_ADVANCE_H

#include "analysis/bound.h"
#include "emit/body.h"

/* If `is_open`, trip k stays for every k with k * stride <= distance, in unsigned numbers. */
typedef struct {
  LLVMValueRef is_open, distance, stride;
} Room;

typedef LIST(Room) RoomList;

/* These three insert code on entry, so they come after `decide` and before any edge changes. */
LLVMValueRef expand_frozen(Context *context, LoopxLoopRef loop, LoopxScevRef expression);
RoomList build_rooms(Context *context, LoopxLoopRef loop, BoundList bounds);

/* For each phi of the header its step, or null if it is no induction. The steps are frozen, since
   a poison one must leave no mark on a value that goes no trips. */
ValueList expand_steps(Context *context, LoopxLoopRef loop);

/* Sets each induction in `state` to its value in `from`, that many trips later. */
void advance_inductions(Context *context, ValueList steps, ValueList from, LLVMValueRef trips,
                        ValueList *state);

#endif
