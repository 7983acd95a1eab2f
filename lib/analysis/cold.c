#include "analysis/cold.h"

#include "analysis/ir.h"
#include "loopx/glue/facts.h"

/* `__builtin_expect` leaves a path one run in 2,001, and ordinary branches far more. */
static const double COLD_SHARE = 0.001;
enum { COLD_ITERATIONS = 100 };

bool is_cold(Context *context, LoopxLoopRef loop) {
  int64_t iterations = LoopxGetBlockCount(context->function, LoopxGetLoopHeader(loop));
  return iterations >= 0
             ? iterations < COLD_ITERATIONS
             : LoopxGetBlockFrequency(context->function, LoopxGetLoopPreheader(loop)) < COLD_SHARE;
}
