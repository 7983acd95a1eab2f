/* Which exit tests of the next few trips can be joined into one, before any of those trips runs. */
#ifndef LOOPX_ANALYSIS_LOOKAHEAD_H
#define LOOPX_ANALYSIS_LOOKAHEAD_H

#include "analysis/bound.h"

typedef struct {
  ExitTestList joined; /* The other tests stay between the copies. */

  /* Either the one joined test has a count, */
  bool is_counted;
  TripCount count;

  /* or each has bounds, or is previewed: its weakest precondition is the `slice`, run early. */
  BoundList bounds;
  ExitTestList previewed;
  ValueList slice; /* In program order, with the header's phis. It cannot trap. */
} Lookahead;

Lookahead find_lookahead(Context *context, LoopxLoopRef loop);

#endif
