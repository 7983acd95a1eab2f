/* Edits that come before the plans, and make more of them possible. */
#ifndef LOOPX_NEST_PLAN_PREPARE_H
#define LOOPX_NEST_PLAN_PREPARE_H

#include "nest/tree.h"

/* Returns a description of what it did that is a gain in itself, or null. */
const char *prepare_nest(Nest *nest);

#endif
