/* Makes equal expressions one, so that edits and the cost model can compare them by address. */
#ifndef LOOPX_NEST_SHARE_H
#define LOOPX_NEST_SHARE_H

#include "nest/tree.h"

void share_exprs(Nest *nest);

#endif
