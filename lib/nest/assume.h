/* Builds the guard's conditions from what a nest assumes. */
#ifndef LOOPX_NEST_ASSUME_H
#define LOOPX_NEST_ASSUME_H

#include "nest/tree.h"
#include "version/guard.h"

/* What the guard has computed, for the fast path to use. */
typedef struct {
  Map hoisted; /* By expression. */
  LLVMValueRef symbols[MAX_SYMBOLS + 1];
} GuardValues;

/* Adds every check to an open guard, cheapest first. */
GuardValues *require_assumptions(Nest *nest, Guard *guard);

/* Roughly the cycles that the checks take. */
double guard_cycles(const Nest *nest);

#endif
