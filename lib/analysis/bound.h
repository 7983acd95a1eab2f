/* Exit tests that step a value towards a limit. Unlike a trip count, a bound needs no proof that
   the value never wraps: it speaks only of the trips before the limit is first reached. */
#ifndef LOOPX_ANALYSIS_BOUND_H
#define LOOPX_ANALYSIS_BOUND_H

#include "analysis/counted.h"

typedef struct {
  LLVMValueRef value;
  bool wanted;
} Clause;

typedef LIST(Clause) ClauseList;

/* The parts of `a && b`: the test stays if each has its wanted value. */
ClauseList split_test(Context *context, LoopxLoopRef loop, const ExitTest *test);

/* Trip k stays if `start + k * step` compares with the limit so. All are integers of one type. */
typedef struct {
  LoopxScevRef start, step, limit;
  LLVMIntPredicate stays;
} Bound;

typedef LIST(Bound) BoundList;

/* If the clause is a bound, appends it. */
bool add_bound(Context *context, LoopxLoopRef loop, Clause clause, BoundList *bounds);

/* If the test stays whenever some bounds all hold, appends them. */
bool find_bounds(Context *context, LoopxLoopRef loop, const ExitTest *test, BoundList *bounds);

bool is_descending_predicate(LLVMIntPredicate predicate);

#endif
