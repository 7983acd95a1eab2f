/* The values of a stretch at its start, and the number of trips for which its limits hold. */
#ifndef LOOPX_EMIT_LIMITS_H
#define LOOPX_EMIT_LIMITS_H

#include "analysis/stretch.h"

typedef struct {
  Context *context;
  const Stretch *stretch;
  const Map *is_inside; /* The loop's instructions. */
  const Map *in_tail;   /* Those whose limits need not hold in a stretch's last trip. */
  int64_t narrow_width; /* A divisor up to this makes stretches too short to pay. */
  Map state;            /* From each phi of the header to its value now. */
  Map starts;
} Outset;

/* Builds the start of a linear value, once. The limits that it relies on must have been tested. */
LLVMValueRef build_start(Outset *outset, LLVMValueRef value);

/* Its value in that trip, which is an i64. */
LLVMValueRef build_linear(Outset *outset, LLVMValueRef value, LLVMValueRef trip);

/* Goes to `miss` unless the stretch can run a trip, or to `never` if it will not be able to later
   either. Returns the number of its last trip, as an i64. */
LLVMValueRef build_last_trip(Outset *outset, LLVMBasicBlockRef miss, LLVMBasicBlockRef never);

#endif
