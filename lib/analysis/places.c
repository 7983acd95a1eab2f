#include "analysis/places.h"

#include "loopx/glue/calls.h"

Relation relate_places(Context *context, LLVMValueRef other, LLVMValueRef access) {
  LLVMTargetDataRef layout = context->layout;
  int64_t first, second;
  if (!is_plain_access(other) || LoopxStripOffsets(layout, access_pointer(other), &first) !=
                                     LoopxStripOffsets(layout, access_pointer(access), &second))
    return PLACES_UNRELATED;
  if (SAFE(first == second && access_type(other) == access_type(access)))
    return PLACES_SAME;
  uint64_t distance = (uint64_t)second - (uint64_t)first;
  return SAFE(distance >= LLVMStoreSizeOfType(layout, access_type(other)) &&
              -distance >= LLVMStoreSizeOfType(layout, access_type(access)))
             ? PLACES_APART
             : PLACES_OVERLAP;
}

bool may_overwrite(Context *context, LLVMValueRef writer, LLVMValueRef load) {
  return relate_places(context, writer, load) != PLACES_APART &&
         LoopxMayModify(context->function, writer, load);
}
