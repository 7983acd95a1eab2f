/* Moves a large fast path to a function of its own. Its buffers and saved registers then cost the
   short runs nothing, and the original loops keep their registers. */
#include "loopx/glue/outline.h"
#include "emit/region.h"
#include "loopx/glue/edit.h"
#include "loopx/glue/extract.h"
#include "nest/lower.h"

static bool is_used_only_in(const Map *blocks, LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
    if (!map_get(blocks, LLVMGetInstructionParent(LLVMGetUser(use))))
      return false;
  return LLVMGetFirstUse(value) != NULL;
}

/* They are back in an entry block once the new function's first blocks have been merged. */
static void take_slots_along(Context *context, BlockList blocks) {
  Map inside = {0};
  FOR_EACH (block, blocks)
    map_put(context->arena, &inside, block, block);
  ValueList slots = {0};
  FOR_EACH_INSTRUCTION (slot, LLVMGetEntryBasicBlock(LoopxGetFunctionValue(context->function)))
    if (LLVMIsAAllocaInst(slot) && is_used_only_in(&inside, slot))
      LIST_PUSH(context->arena, slots, slot);
  FOR_EACH (slot, slots)
    LoopxMoveBefore(slot, LLVMGetFirstInstruction(blocks.items[0]));
}

void outline_fast_path(Context *context, FastPath path) {
  if (!LoopxMayAddFunctions(context->original))
    return;
  BlockList blocks = blocks_between(context, path.entry, path.exit);
  recompute_global_addresses(context, blocks);
  take_slots_along(context, blocks);
  LoopxExtractBlocks(context->original, blocks.items, blocks.count, false, "fast",
                     "simplifycfg," NEST_CLEAN_UP);
}
