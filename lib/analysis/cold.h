/* Loops that are not worth more code. */
#ifndef LOOPX_ANALYSIS_COLD_H
#define LOOPX_ANALYSIS_COLD_H

#include "support/context.h"

/* Whether the loop is rarely entered: by the profile, or because its path is marked unlikely or
   ends in an error. */
bool is_cold(Context *context, LoopxLoopRef loop);

/* The instructions that one call of the function runs, by the profile or by LLVM's estimate.
   The count stops once it is past `enough`. */
double function_work(Context *context, double enough);

/* The part of that which is in the loop. */
double loop_work(Context *context, LoopxLoopRef loop);
bool has_share(Context *context, LoopxLoopRef loop, double share);

/* Whether the loop is cold or, without a profile, a small part of its function's work. Searches and
   copies are everywhere, and those beside other work seldom repay their code. */
bool is_minor(Context *context, LoopxLoopRef loop);

#endif
