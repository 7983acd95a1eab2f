/* Inductions and trip counts. Everything here is valid until the loop's edges change. */
#ifndef LOOPX_ANALYSIS_COUNTED_H
#define LOOPX_ANALYSIS_COUNTED_H

#include "analysis/ir.h"
#include "loopx/glue/scev.h"

/* In trip k, counted from 0, the value is start + k * step, wrapping. A pointer steps in bytes. */
typedef struct {
  LLVMValueRef value;
  LoopxScevRef evolution, start, step;
  int64_t constant_step; /* 0 if the step is known only at run time. */
} Induction;

typedef LIST(Induction) InductionList;

/* For any value, not only a phi. The start and the step can be expanded in the preheader. */
bool find_induction(Context *context, LoopxLoopRef loop, LLVMValueRef value, Induction *induction);

/* Those of the header's phis that are inductions. */
InductionList loop_inductions(Context *context, LoopxLoopRef loop);

/* A two-way branch out of the loop that every completed trip passes. */
typedef struct {
  LLVMBasicBlockRef block, stay, leave;
  LLVMValueRef branch, condition;
  bool stays_if; /* The value of the condition that stays in the loop. */
} ExitTest;

typedef LIST(ExitTest) ExitTestList;

/* In the order in which a trip passes them. The loop may have other exits too. */
ExitTestList exit_tests(Context *context, LoopxLoopRef loop);

/* The blocks that have an edge out of the loop, in reverse post-order. */
BlockList exiting_blocks(Context *context, LoopxLoopRef loop);

/* The test stays `backedges` times and then leaves, unless something else ends the loop first.
   The header thus runs once more than that, a sum that can wrap. */
typedef struct {
  ExitTest test;
  LoopxScevRef backedges; /* Unsigned, of at most 64 bits; can be expanded in the preheader. */
  bool is_only_exit;
} TripCount;

/* Takes the last exit test that has a count. */
bool find_trip_count(Context *context, LoopxLoopRef loop, TripCount *count);

/* A constant of at most 64 bits, read as signed. */
bool get_scev_constant(LoopxScevRef expression, int64_t *constant);

/* The preheader's branch: what is inserted before it runs once, on entry. */
LLVMValueRef loop_entry(LoopxLoopRef loop);

/* Whether the expression, which may be null, is invariant and can be expanded there. */
bool is_known_on_entry(Context *context, LoopxLoopRef loop, LoopxScevRef expression);

/* Changes the IR, so it comes after `decide`, and before any edge is changed. */
LLVMValueRef expand_on_entry(Context *context, LoopxLoopRef loop, LoopxScevRef expression);

/* Reads the block's way out of the loop, whether or not every trip passes it. */
bool read_exit_branch(LoopxLoopRef loop, LLVMBasicBlockRef block, ExitTest *test);

#endif
