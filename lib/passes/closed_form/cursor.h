/* Loops that read one bit of a word in each trip, from a place or for a length that may be known
   only at run time. */
#ifndef LOOPX_PASSES_CLOSED_FORM_CURSOR_H
#define LOOPX_PASSES_CLOSED_FORM_CURSOR_H

#include "analysis/bound.h"

/* Trip k reads bit `position + k` of the word, or `position - k` if the shift is to the left. */
typedef struct {
  LLVMValueRef word;
  LoopxScevRef position;
  LLVMOpcode shift;
  bool is_inverted;
} Cursor;

typedef enum { CARRY_SHIFT, CARRY_COUNT, CARRY_COLLECT } CarryKind;

typedef struct {
  CarryKind kind;
  unsigned index; /* Among the phis. */
  LLVMOpcode shift;
  Cursor cursor;
} Carry;

typedef struct {
  Context *context;
  LoopxLoopRef loop;
  BoundList bounds;
  LIST(Cursor) stops; /* The loop stays while each reads 0. */
  LIST(Cursor) ends;  /* The loop stays while each has a set bit still to come. */
  LIST(Carry) carries;
  ExitTestList tests;

  /* For a loop that has work only at some bits: the branch to it, taken where `visited` reads 1. */
  LLVMValueRef branch;
  unsigned working_successor;
  Cursor visited;

  unsigned bits; /* Of the narrowest word. Fewer trips are skipped, so no shift is too long. */
} Reader;

/* A loop without side effects that stops at a bit, counts the bits, or collects them. */
bool match_bit_reader(Context *context, LoopxLoopRef loop, Reader *reader);

/* A loop that does no more than that in a trip whose bit is clear, and anything in the others. */
bool match_bit_visitor(Context *context, LoopxLoopRef loop, Reader *reader);

#endif
