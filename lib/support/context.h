/* What every pass and engine is handed: the function, the options, scratch memory, and the way to
   report a decision. */
#ifndef LOOPX_SUPPORT_CONTEXT_H
#define LOOPX_SUPPORT_CONTEXT_H

#include "loopx/glue/types.h"
#include "support/arena.h"
#include "support/legality.h"
#include "support/map.h"

typedef struct {
  const char *disabled_passes, *included_functions, *excluded_functions; /* Lists with commas. */
  long vector_bits;                                                      /* 0: the target's. */
  long stop_after;                                                       /* Negative: never. */
  long growth;             /* Instructions that one function may gain. */
  long l1_cache, l2_cache; /* In KiB. 0: from the table of CPUs. */
  long ignore_cost, parallel, verify;
} Options;

typedef struct Context {
  LoopxFunctionRef function; /* A working copy, except inside `loop(...)`. */
  LoopxFunctionRef original; /* What the copy's recursive calls refer to. Read only. */
  LLVMContextRef llvm;
  LLVMModuleRef module;
  LLVMTargetDataRef layout;
  LLVMBuilderRef builder;
  Arena *arena; /* Released after each loop that a pass is offered. */
  const Options *options;

  const char *pass;
  const long *parameters; /* In the order of the pass's table entry. */
  bool automatic;         /* In the default pipeline, rather than asked for by name. */
  bool weigh_cost;        /* Act only where it pays. Otherwise act wherever it is legal. */
  bool in_loop_pipeline;  /* No guards, no new loops, and no LoopxRunPasses. */

  /* Kept by decision.c. */
  struct Decisions *decisions;
} Context;

#endif
