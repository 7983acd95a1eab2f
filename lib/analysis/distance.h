/* How far apart two addresses are. */
#ifndef LOOPX_ANALYSIS_DISTANCE_H
#define LOOPX_ANALYSIS_DISTANCE_H

#include "analysis/counted.h"

/* Whether `to` is always that many bytes above `from`, within one iteration. */
static inline bool find_constant_distance(Context *context, LLVMValueRef from, LLVMValueRef to,
                                          int64_t *bytes) {
  LoopxFunctionRef function = context->function;
  LoopxScevRef distance =
      LoopxGetMinusScev(function, LoopxGetScev(function, to), LoopxGetScev(function, from));
  return distance && get_scev_constant(distance, bytes);
}

#endif
