#include "version/copies.h"

LoopxValueMapRef enter_copy(const Guard *guard) {
  Guard unmarked = *guard; /* A mark on the original would pass to the next copy. */
  unmarked.latch_branches.count = 0;
  LoopxValueMapRef map = LoopxCreateValueMap();
  guard_copy_loop(&unmarked, map);
  return map;
}

void enter_fallback(Guard *guard) {
  guard_enter(guard);
  LLVMBuildBr(guard->context->builder, guard->fallback);
}

void refresh_function(Context *context, const char *passes) {
  LLVMClearInsertionPosition(context->builder);
  LoopxDeleteUnreachableBlocks(context->function);
  LoopxInvalidateAnalyses(context->function);
  if (passes)
    LoopxRunPasses(context->function, passes);
  LoopxRunPasses(context->function, "loop-simplify,lcssa");
}
