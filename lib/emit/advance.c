#include "emit/advance.h"

#include "emit/build.h"
#include "emit/integer.h"

LLVMValueRef expand_frozen(Context *context, LoopxLoopRef loop, LoopxScevRef expression) {
  LLVMValueRef value = expand_on_entry(context, loop, expression);
  build_before(context, loop_entry(loop));
  if (!LLVMIsAConstantInt(value))
    PRECAUTION(value = LLVMBuildFreeze(context->builder, value, ""));
  return value;
}

static Room build_room(Context *context, LoopxLoopRef loop, const Bound *bound) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef start = expand_frozen(context, loop, bound->start);
  LLVMValueRef step = expand_frozen(context, loop, bound->step);
  LLVMValueRef limit = expand_frozen(context, loop, bound->limit);
  LLVMTypeRef type = LLVMTypeOf(step);
  LLVMIntPredicate stays = bound->stays;
  LLVMValueRef descends =
      stays == LLVMIntNE
          ? LLVMBuildICmp(builder, LLVMIntSLT, step, LLVMConstNull(type), "")
          : constant_of(LLVMInt1TypeInContext(context->llvm), is_descending_predicate(stays));
  LLVMValueRef down = LLVMBuildSub(builder, start, limit, "");
  LLVMValueRef up = LLVMBuildSub(builder, limit, start, "");
  bool reaches_limit =
      stays == LLVMIntULE || stays == LLVMIntUGE || stays == LLVMIntSLE || stays == LLVMIntSGE;
  Room room = {.is_open = constant_of(LLVMTypeOf(descends), true)};
  PRECAUTION(room.is_open = LLVMBuildICmp(builder, stays, start, limit, ""));
  room.distance = LLVMBuildSub(builder, LLVMBuildSelect(builder, descends, down, up, ""),
                               constant_of(type, UNSAFE(!reaches_limit)), "distance");
  room.stride = LLVMBuildSelect(builder, descends, LLVMBuildNeg(builder, step, ""), step, "stride");
  return room;
}

RoomList build_rooms(Context *context, LoopxLoopRef loop, BoundList bounds) {
  RoomList rooms = {0};
  FOR_EACH (bound, bounds)
    LIST_PUSH(context->arena, rooms, build_room(context, loop, &bound));
  return rooms;
}

ValueList expand_steps(Context *context, LoopxLoopRef loop) {
  ValueList steps = {0};
  Induction induction;
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop))
    LIST_PUSH(context->arena, steps,
              find_induction(context, loop, phi, &induction)
                  ? expand_frozen(context, loop, induction.step)
                  : NULL);
  return steps;
}

void advance_inductions(Context *context, ValueList steps, ValueList from, LLVMValueRef trips,
                        ValueList *state) {
  LLVMBuilderRef builder = context->builder;
  *state = LIST_COPY(context->arena, *state);
  FOR_EACH (step, steps) {
    if (!step)
      continue;
    LLVMValueRef start = from.items[step_index];
    LLVMValueRef count = LLVMBuildIntCast2(builder, trips, LLVMTypeOf(step), false, "");
    state->items[step_index] =
        build_stepped(context, start, LLVMBuildMul(builder, count, step, ""));
  }
}
