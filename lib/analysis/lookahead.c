#include "analysis/lookahead.h"
#include "analysis/traits.h"

enum { MAX_SLICE = 16 };

static bool extend_slice(Context *context, LoopxLoopRef loop, LLVMValueRef value,
                         ValueList *slice) {
  if (!defined_in_loop(loop, value) || has_value(*slice, value))
    return true;
  if (slice->count == MAX_SLICE)
    return false;
  LIST_PUSH(context->arena, *slice, value);
  if (is_header_phi(loop, value))
    return extend_slice(context, loop, incoming_from(value, LoopxGetLoopLatch(loop)), slice);
  /* A store may come between, and two copies of a freeze need not agree. */
  if (UNSAFE(LoopxMayReadMemory(value)) || UNSAFE(opcode_of(value) == LLVMFreeze) ||
      !SAFE(LoopxIsSafeToSpeculate(context->function, value, NULL)))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!extend_slice(context, loop, LLVMGetOperand(value, i), slice))
      return false;
  return true;
}

Lookahead find_lookahead(Context *context, LoopxLoopRef loop) {
  Lookahead ahead = {0};
  ahead.is_counted = find_trip_count(context, loop, &ahead.count);
  if (ahead.is_counted) {
    LIST_PUSH(context->arena, ahead.joined, ahead.count.test);
    return ahead;
  }
  ExitTestList tests = exit_tests(context, loop);
  ValueList slice = {0};
  FOR_EACH (test, tests) {
    unsigned before = slice.count;
    if (!find_bounds(context, loop, &test, &ahead.bounds)) {
      if (!extend_slice(context, loop, test.condition, &slice)) {
        slice.count = before;
        continue;
      }
      LIST_PUSH(context->arena, ahead.previewed, test);
    }
    LIST_PUSH(context->arena, ahead.joined, test);
  }
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions)
    if (has_value(slice, instruction))
      LIST_PUSH(context->arena, ahead.slice, instruction);
  return ahead;
}
