#include "analysis/invariant.h"
#include "analysis/places.h"
#include "emit/body.h"
#include "emit/build.h"
#include "emit/widen.h"
#include "loopx/glue/calls.h"
#include "passes/enumerator/inline.h"

typedef struct {
  LLVMValueRef load, settled;
  bool is_stored; /* In every trip. Otherwise a place with no value may only seem settled. */
} Flag;

typedef LIST(Flag) FlagList;

/* The constant that the load gives for ever once it has given it, or null. */
static LLVMValueRef settled_value(Context *context, ValueList instructions, LLVMValueRef load) {
  LLVMValueRef settled = NULL;
  FOR_EACH (writer, instructions) {
    if (!is_writer(writer) || !may_overwrite(context, writer, load))
      continue;
    LLVMValueRef stored = relate_places(context, writer, load) == PLACES_SAME
                              ? LLVMIsAConstantInt(LLVMGetOperand(writer, 0))
                              : NULL;
    if (UNSAFE(!stored || (settled && stored != settled)))
      return NULL;
    settled = stored;
  }
  return settled;
}

static bool is_in_every_trip(Context *context, LoopxLoopRef loop, LLVMValueRef instruction) {
  return LoopxBlockDominates(context->function, LLVMGetInstructionParent(instruction),
                             LoopxGetLoopLatch(loop));
}

static bool stores_to(Context *context, LLVMValueRef store, LLVMValueRef load) {
  return LLVMIsAStoreInst(store) && relate_places(context, store, load) == PLACES_SAME;
}

static FlagList find_flags(Context *context, LoopxLoopRef loop, ValueList instructions) {
  FlagList flags = {0};
  FOR_EACH (load, instructions) {
    int64_t offset;
    if (!LLVMIsALoadInst(load) || !is_plain_access(load) ||
        UNSAFE(defined_in_loop(
            loop, LoopxStripOffsets(context->layout, access_pointer(load), &offset))) ||
        UNSAFE(!is_in_every_trip(context, loop, load)))
      continue;
    Flag flag = {load, settled_value(context, instructions, load), false};
    if (!flag.settled)
      continue;
    FOR_EACH (store, instructions)
      flag.is_stored |=
          stores_to(context, store, load) && SAFE(is_in_every_trip(context, loop, store));
    LIST_PUSH(context->arena, flags, flag);
  }
  return flags;
}

void peel_flags(Context *context, LoopxLoopRef loop) {
  LLVMBuilderRef builder = context->builder;
  ValueList instructions = loop_instructions(context, loop);
  FlagList flags = find_flags(context, loop, instructions);
  if (!flags.count)
    return;
  LoopBody body = read_body(context, loop);
  ValueList state = open_entry(&body);
  Repeat first_steps = begin_repeat(context, &state);
  Map trip = copy_trip(&body, &state, NULL);
  LLVMValueRef unsettled = LLVMConstNull(LLVMInt1TypeInContext(context->llvm));
  FOR_EACH (flag, flags) {
    LLVMValueRef now = build_like(
        context, flag.load, (LLVMValueRef[]){copy_of(&trip, access_pointer(flag.load))}, false);
    unsettled = LLVMBuildOr(builder, LLVMBuildICmp(builder, LLVMIntNE, now, flag.settled, ""),
                            unsettled, "");
  }
  PRECAUTION(unsettled = LLVMBuildFreeze(builder, unsettled, ""));
  mark_done(end_repeat(context, &first_steps, state, unsettled));
  enter_original(&body, state);
  FOR_EACH (flag, flags) {
    LLVMReplaceAllUsesWith(flag.load, flag.settled);
    FOR_EACH (store, instructions)
      if (flag.is_stored && store && stores_to(context, store, flag.load)) {
        LLVMInstructionEraseFromParent(store);
        instructions.items[store_index] = NULL;
      }
  }
}
