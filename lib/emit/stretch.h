/* Runs a loop as steady stretches, each a plain counted loop:

     again:  n = the trips for which the limits of some stretch hold
             if (n > 0) that stretch's loop, n times;  else the body, once
             the tail of the last trip: the wrap, the exit test;  goto again

   The original loop takes over, from any state, where stretches turn out not to pay. */
#ifndef LOOPX_EMIT_STRETCH_H
#define LOOPX_EMIT_STRETCH_H

#include "analysis/stretch.h"

typedef struct {
  Stretches found;
  unsigned least_trips; /* A loop known on entry to be shorter stays in the original. */
  bool keeps_score;     /* Whether short stretches and single trips lead back to the original. */
  bool runs_once;       /* After one stretch, the original does whatever is left. */
  bool has_short_edges; /* All stretches but the first are likely to be short. */
  bool leaves_original_open; /* To other passes; it gets STRETCHED_MARK alone. */
} StretchPlan;

/* On each stretch, which has nothing left to split. */
#define STRETCHED_MARK "loopx.split"

/* Returns the header of the first stretch's loop. */
LLVMBasicBlockRef emit_stretches(Context *context, LoopxLoopRef loop, const StretchPlan *plan);

/* The stretch once, for as long as its limits allow, and then the original. */
LLVMBasicBlockRef emit_whole_stretch(Context *context, LoopxLoopRef loop, Stretch *stretch,
                                     unsigned least_trips);

/* What the new code needs before a vectoriser sees it. */
#define STRETCH_CLEAN_UP                                                                           \
  "mem2reg,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg,loop-mssa(licm)" \
  ",loop(loop-idiom,loop-deletion)"

#endif
