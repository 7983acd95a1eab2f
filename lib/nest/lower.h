/* Turns a tree back into IR, behind the guard for all that was assumed. */
#ifndef LOOPX_NEST_LOWER_H
#define LOOPX_NEST_LOWER_H

#include "nest/tree.h"

/* The passes that tidy what lowering leaves. */
#define NEST_CLEAN_UP                                                                              \
  "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),early-cse"

/* Roughly the instructions that lowering would add. */
unsigned lowered_size(Nest *nest);

/* The same, if no vector that is not contiguous can be shuffled into place. */
unsigned size_lane_by_lane(Nest *nest);

typedef struct {
  LLVMBasicBlockRef entry, exit; /* The exit is not part of it. */
} FastPath;

/* The original loops stay, as the fallback. */
FastPath lower_nest(Nest *nest);

void outline_fast_path(Context *context, FastPath path);

#endif
