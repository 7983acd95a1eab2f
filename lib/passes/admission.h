/* The functions and loops that no pass is offered. Each refusal leaves a remark. */
#ifndef LOOPX_PASSES_ADMISSION_H
#define LOOPX_PASSES_ADMISSION_H

#include "support/context.h"

bool may_change_function(Context *context);
bool may_change_loop(Context *context, LoopxLoopRef loop);

#endif
