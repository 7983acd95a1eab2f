#include "analysis/cold.h"

#include "analysis/function.h"
#include "analysis/ir.h"
#include "loopx/glue/facts.h"
#include "loopx/glue/scev.h"
#include "support/decision.h"

/* `__builtin_expect` leaves a path one run in 2,001, and ordinary branches far more. */
static const double COLD_SHARE = 0.001;

/* A loop that runs once in a call needs a larger share than one that is part of a nest. */
static const double MINOR_SHARE = 0.08, MINOR_SHARE_ALONE = 0.2;

enum { COLD_ITERATIONS = 100, CALL_WORK = 20, LONG_ITERATIONS = 1000 };

bool is_cold(Context *context, LoopxLoopRef loop) {
  int64_t iterations = LoopxGetBlockCount(context->function, LoopxGetLoopHeader(loop));
  return iterations >= 0
             ? iterations < COLD_ITERATIONS
             : LoopxGetBlockFrequency(context->function, LoopxGetLoopPreheader(loop)) < COLD_SHARE;
}

static double block_work(LoopxFunctionRef function, LLVMBasicBlockRef block) {
  unsigned work = 0;
  FOR_EACH_INSTRUCTION (instruction, block) {
    bool calls = is_call_site(instruction);
    if (!LLVMIsAPHINode(instruction) && !(calls && is_annotation(instruction)))
      work += calls && !intrinsic_of(instruction) ? CALL_WORK : 1;
  }
  return work * LoopxGetBlockFrequency(function, block);
}

double function_work(Context *context, double enough) {
  /* Until it changes, the copy will do, and its frequencies are at hand. */
  LoopxFunctionRef function = context->decisions->count ? context->original : context->function;
  double work = 0;
  FOR_EACH_BLOCK (block, LoopxGetFunctionValue(function)) {
    work += block_work(function, block);
    if (work > enough)
      break;
  }
  return work;
}

/* 1 if the count is no constant. */
static double constant_trips(Context *context, LoopxLoopRef loop) {
  LLVMBasicBlockRef latch = LoopxGetLoopLatch(loop);
  LoopxScevRef count = latch ? LoopxGetExitCount(context->function, loop, latch) : NULL;
  int64_t backedges;
  return count && LoopxGetScevKind(count) == LoopxScevConstant &&
                 get_constant(LoopxGetScevValue(count), &backedges) && backedges > 0
             ? (double)backedges + 1
             : 1;
}

static double known_iterations(Context *context, LoopxLoopRef loop) {
  double most = 1;
  for (unsigned i = 0; i < LoopxCountSubLoops(context->function, loop); i++) {
    double inner = known_iterations(context, LoopxGetSubLoop(context->function, loop, i));
    most = MAX(most, inner);
  }
  return most * constant_trips(context, loop);
}

/* Block frequencies take every loop for a short one, even where its count is known. */
static bool is_known_to_be_long(Context *context, LoopxLoopRef loop) {
  double iterations = known_iterations(context, loop);
  for (LoopxLoopRef outer = LoopxGetParentLoop(loop); outer; outer = LoopxGetParentLoop(outer))
    iterations *= constant_trips(context, outer);
  return iterations >= LONG_ITERATIONS;
}

bool has_share(Context *context, LoopxLoopRef loop, double share) {
  double most = loop_work(context, loop) / share;
  return function_work(context, most) <= most || is_known_to_be_long(context, loop);
}

double loop_work(Context *context, LoopxLoopRef loop) {
  double work = 0;
  BlockList blocks = loop_blocks(context, loop);
  FOR_EACH (block, blocks)
    work += block_work(context->function, block);
  return work;
}

bool is_minor(Context *context, LoopxLoopRef loop) {
  double least =
      LoopxGetParentLoop(loop) || !is_innermost(context, loop) ? MINOR_SHARE : MINOR_SHARE_ALONE;
  return is_cold(context, loop) ||
         (LoopxGetBlockCount(context->function, LoopxGetLoopHeader(loop)) < 0 &&
          !has_share(context, loop, least));
}
