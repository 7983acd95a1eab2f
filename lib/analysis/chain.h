/* Accumulators: a phi of an innermost loop that each trip combines with terms, by one associative
   operation, perhaps under conditions. */
#ifndef LOOPX_ANALYSIS_CHAIN_H
#define LOOPX_ANALYSIS_CHAIN_H

#include "analysis/ir.h"

typedef struct {
  LLVMValueRef phi;
  LLVMOpcode opcode;  /* A subtraction counts as an addition. LLVMCall for a minimum or maximum. */
  unsigned intrinsic; /* Which minimum or maximum. */
  ValueList links;    /* The instructions that hold the running value, without the phi. */
  ValueList terms;    /* Their other operands, the conditions of selects included. */
  Map holds;          /* The links and the phi. */
} Chain;

/* Looks at the operations only: not at fast-math flags, nor at who else reads the links. */
bool find_chain(Context *context, LoopxLoopRef loop, LLVMValueRef phi, Chain *chain);

#endif
