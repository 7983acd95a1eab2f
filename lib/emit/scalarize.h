/* Clang passes a pair of floats as a vector, and a loop that updates one field at a time then
   carries the whole vector. This gives each field a scalar of its own again. */
#ifndef LOOPX_EMIT_SCALARIZE_H
#define LOOPX_EMIT_SCALARIZE_H

#include "support/context.h"

/* Whether the loop carries a vector, and does nothing with vectors but insert, extract and choose.
 */
bool carries_fields_in_vector(Context *context, LoopxLoopRef loop);

/* The control flow stays as it is. */
void scalarize_fields(Context *context, LoopxLoopRef loop);

#endif
