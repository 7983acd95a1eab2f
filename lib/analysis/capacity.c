#include "analysis/capacity.h"

#include "analysis/counted.h"
#include "loopx/glue/calls.h"

enum { MAX_DEPTH = 4 };

static LLVMValueRef find_load(LoopxScevRef expression, unsigned depth) {
  if (LoopxGetScevKind(expression) == LoopxScevUnknown)
    return LLVMIsALoadInst(LoopxGetScevValue(expression));
  LLVMValueRef load = NULL;
  for (unsigned i = 0; depth < MAX_DEPTH && !load && i < LoopxCountScevOperands(expression); i++)
    load = find_load(LoopxGetScevOperand(expression, i), depth + 1);
  return load;
}

uint64_t guess_capacity(Context *context, LoopxLoopRef loop) {
  TripCount trips;
  LLVMValueRef count =
      find_trip_count(context, loop, &trips) ? find_load(trips.backedges, 0) : NULL;
  if (!count)
    return UINT64_MAX;
  int64_t count_offset;
  LLVMValueRef structure = LoopxStripOffsets(context->layout, access_pointer(count), &count_offset);
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (access, instructions) {
    Induction address;
    int64_t start;
    if (!is_plain_access(access) ||
        !find_induction(context, loop, access_pointer(access), &address) ||
        address.constant_step <= 0)
      continue;
    LoopxScevRef offset = LoopxGetMinusScev(context->function, address.start,
                                            LoopxGetScev(context->function, structure));
    if (offset && get_scev_constant(offset, &start) && start >= 0 && start < count_offset)
      return (uint64_t)((count_offset - start) / address.constant_step);
  }
  return UINT64_MAX;
}
