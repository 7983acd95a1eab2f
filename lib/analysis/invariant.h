/* The instructions of a loop that could run once, in its preheader, with no guard. */
#ifndef LOOPX_ANALYSIS_INVARIANT_H
#define LOOPX_ANALYSIS_INVARIANT_H

#include "analysis/ir.h"

typedef struct {
  ValueList instructions; /* Operands first. */
  Map is_hoistable;
  Map is_speculated; /* Those that the first trip might not have reached. */
  ValueList writers;
} Invariants;

/* With `divisions`, also those that could run given a divisor that is made safe. */
Invariants find_invariants(Context *context, LoopxLoopRef loop, bool divisions);

bool is_invariant(const Invariants *invariants, LoopxLoopRef loop, LLVMValueRef value);
bool has_invariant_operands(const Invariants *invariants, LoopxLoopRef loop,
                            LLVMValueRef instruction);

/* Whether it may change what memory holds, as the start or end of a lifetime does. */
bool is_writer(LLVMValueRef instruction);

/* Whether the writer may change what the reader, a load or a call, gives. */
bool may_disturb(Context *context, LLVMValueRef writer, LLVMValueRef reader);

/* The size of a character, if the call is `strlen` or `wcslen`; or 0. */
unsigned measured_character(Context *context, LLVMValueRef call);

bool is_integer_division(LLVMValueRef instruction);

#endif
