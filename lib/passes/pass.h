/* What a pass is. Each file of a pass defines one of these, and table.c lists them. */
#ifndef LOOPX_PASSES_PASS_H
#define LOOPX_PASSES_PASS_H

#include "loopx/driver.h"
#include "support/context.h"

typedef struct {
  const char *name;
  long least, greatest, initial; /* A range of 0 to 1 is a flag: its name alone sets it. */
} Parameter;

typedef enum { INNER_FIRST, OUTER_FIRST } LoopOrder;

typedef struct Pass {
  const char *name;
  Parameter parameters[LOOPX_MAX_PARAMETERS];

  /* Offered each loop that the function had when the pass began, in loop-simplify and LCSSA form,
     reducible and safe to clone. Returns whether it changed the IR, which takes `decide`. The
     driver then deletes unreachable blocks and restores the analyses and both forms. */
  bool (*run_on_loop)(Context *context, LoopxLoopRef loop);
  LoopOrder order;
  bool works_in_loop_pipeline;

  /* For a pass that also has work in functions without loops. `wants_function` looks at the
     original, and must be cheap. */
  bool (*wants_function)(Context *context);
  bool (*run_on_function)(Context *context);

  /* LLVM passes to run once after the pass has changed something, or null. */
  const char *clean_up;
} Pass;

extern const Pass *const all_passes[], *const default_pipeline[];
extern const unsigned pass_count, default_pipeline_length;

/* Null if there is none. */
const Pass *find_pass(const char *name, size_t length);

#endif
