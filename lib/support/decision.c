#include "support/decision.h"

#include "loopx/glue/function.h"
#include "loopx/glue/loops.h"

#include <llvm-c/DebugInfo.h>

/* Analyses of the whole function are recomputed after each, so this bounds the time. */
enum { MAX_TRANSFORMATIONS_PER_FUNCTION = 64 };

typedef struct Verdict {
  LLVMMetadataRef location;
  int64_t hotness;
  bool transformed;
  Reason reason;
  const char *pass, *text, *advice;
} Verdict;

/* Copies of a loop share its source location, and so its verdict. */
static Verdict *verdict_for(Context *context, LoopxLoopRef loop) {
  Decisions *decisions = context->decisions;
  LLVMValueRef function = LoopxGetFunctionValue(context->function);
  LLVMBasicBlockRef block = loop ? LoopxGetLoopHeader(loop) : LLVMGetEntryBasicBlock(function);
  LLVMMetadataRef location = loop ? LoopxGetLoopLocation(loop) : NULL;
  for (LLVMValueRef first = LLVMGetFirstInstruction(block); !loop && !location && first;
       first = LLVMGetNextInstruction(first))
    location = LLVMInstructionGetDebugLoc(first);
  const void *key = location ? (void *)location : (void *)block;
  Verdict *verdict = map_get(&decisions->verdict_at, key);
  if (!verdict) {
    verdict = NEW(&decisions->arena, Verdict);
    verdict->location = location;
    verdict->hotness = LoopxGetBlockCount(context->function, block);
    map_put(&decisions->arena, &decisions->verdict_at, key, verdict);
    LIST_PUSH(&decisions->arena, decisions->verdicts, verdict);
  }
  return verdict;
}

bool decline(Context *context, LoopxLoopRef loop, Reason reason, const char *advice,
             const char *format, ...) {
  if (!LoopxRemarksWanted(context->original))
    return false;
  Verdict *verdict = verdict_for(context, loop);
  if (verdict->text && verdict->reason >= reason)
    return false;
  Arena *arena = &context->decisions->arena;
  va_list arguments;
  va_start(arguments, format);
  verdict->text =
      arena_format(arena, "not optimised: %s", arena_format_list(arena, format, arguments));
  va_end(arguments);
  verdict->reason = reason;
  verdict->pass = context->pass;
  verdict->advice = advice ? arena_format(arena, "%s", advice) : NULL;
  return false;
}

bool decide(Context *context, LoopxLoopRef loop, unsigned growth, const char *format, ...) {
  Decisions *decisions = context->decisions;
  const Options *options = context->options;
  if (options->stop_after >= 0 && *decisions->pipeline_count >= options->stop_after)
    return decline(context, loop, REASON_LIMIT, NULL, "-loopx-stop-after=%ld was reached",
                   options->stop_after);
  if (decisions->count >= MAX_TRANSFORMATIONS_PER_FUNCTION)
    return decline(context, loop, REASON_LIMIT, "split the function",
                   "the function has had its limit of %d transformations",
                   MAX_TRANSFORMATIONS_PER_FUNCTION);
  if (decisions->growth + (long)growth > options->growth)
    return decline(context, loop, REASON_LIMIT, "raise -loopx-growth",
                   "the function would grow by more than %ld instructions", options->growth);
  ++*decisions->pipeline_count;
  decisions->count++;
  decisions->growth += growth;
  if (LoopxRemarksWanted(context->original)) {
    Verdict *verdict = verdict_for(context, loop);
    verdict->transformed = true;
    va_list arguments;
    va_start(arguments, format);
    LoopxEmitRemark(context->original, LoopxRemarkPassed, context->pass, verdict->location,
                    verdict->hotness, arena_format_list(context->arena, format, arguments), NULL);
    va_end(arguments);
  }
  return true;
}

void decision_covers(Context *context, LoopxLoopRef loop) {
  if (LoopxRemarksWanted(context->original))
    verdict_for(context, loop)->transformed = true;
}

void finish_decisions(Context *context) {
  FOR_EACH (verdict, context->decisions->verdicts)
    if (!verdict->transformed && verdict->text)
      LoopxEmitRemark(context->original, LoopxRemarkMissed, verdict->pass, verdict->location,
                      verdict->hotness, verdict->text, verdict->advice);
  arena_release(&context->decisions->arena);
}
