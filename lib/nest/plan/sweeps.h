/* Tiling across time steps. Where a loop repeats sweeps over a grid, several steps follow each
   other down the rows, so that a row is still in the cache when the next step needs it. */
#ifndef LOOPX_NEST_PLAN_SWEEPS_H
#define LOOPX_NEST_PLAN_SWEEPS_H

#include "nest/tree.h"

/* Returns whether it did. The cost model's estimates do not see the gain. */
bool tile_time_steps(Nest *nest);

#endif
