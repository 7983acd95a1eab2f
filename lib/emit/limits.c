#include "emit/limits.h"

#include "analysis/invariant.h"
#include "emit/build.h"
#include "loopx/glue/edit.h"

static LLVMValueRef build_again(Outset *outset, LLVMValueRef instruction) {
  Context *context = outset->context;
  LLVMValueRef given = map_get(&outset->state, instruction);
  if (given)
    return given;
  if (opcode_of(instruction) == LLVMOr && LLVMGetIsDisjoint(instruction)) {
    LLVMValueRef left = build_start(outset, LLVMGetOperand(instruction, 0));
    return LLVMBuildAdd(context->builder, left, build_start(outset, LLVMGetOperand(instruction, 1)),
                        "");
  }
  LLVMValueRef copy = LLVMInstructionClone(instruction);
  for (int i = 0; i < LLVMGetNumOperands(copy); i++)
    LLVMSetOperand(copy, i, build_start(outset, LLVMGetOperand(instruction, i)));
  LLVMInsertIntoBuilder(context->builder, copy);
  PRECAUTION(LoopxDropPoisonFlags(copy));
  PRECAUTION(LoopxDropUndefinedBehaviourAnnotations(copy)); /* Alias scopes go with them. */
  if (is_intrinsic(copy, "llvm.abs"))
    PRECAUTION(LLVMSetOperand(copy, 1, LLVMConstNull(LLVMInt1TypeInContext(context->llvm))));
  return copy;
}

LLVMValueRef build_start(Outset *outset, LLVMValueRef value) {
  LLVMValueRef start = map_get(&outset->starts, value);
  if (start || !map_get(outset->is_inside, value))
    return start ? start : value;
  const Form *form = form_in(outset->stretch, value);
  if (!form) /* A phi that was added to lead a value into the tail. */
    return build_start(outset, LLVMGetIncomingValue(value, 0));
  if (form->constant || form->same_as)
    start = form->constant ? form->constant : build_start(outset, form->same_as);
  else
    start = build_again(outset, value);
  map_put(outset->context->arena, &outset->starts, value, start);
  return start;
}

static bool is_pointer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

LLVMValueRef build_linear(Outset *outset, LLVMValueRef value, LLVMValueRef trip) {
  Context *context = outset->context;
  LLVMBuilderRef builder = context->builder;
  const Form *form = form_in(outset->stretch, value);
  LLVMValueRef start = build_start(outset, value);
  if (!form->step)
    return start;
  LLVMTypeRef type = is_pointer(value) ? LLVMIntPtrTypeInContext(context->llvm, context->layout)
                                       : LLVMTypeOf(value);
  LLVMValueRef distance = LLVMBuildMul(builder, LLVMBuildIntCast2(builder, trip, type, false, ""),
                                       constant_of(type, form->step), "");
  if (!is_pointer(value))
    return LLVMBuildAdd(builder, start, distance, "");
  LLVMValueRef address = build_offset(context, start, distance);
  if (SAFE(form->accessed) && LLVMIsAGetElementPtrInst(address))
    LLVMSetIsInBounds(address, true);
  return address;
}

/* A condition `left predicate right` in which only the left side moves. */
typedef struct {
  LLVMIntPredicate predicate;
  LLVMValueRef left, right;
  int64_t step;
} Race;

static LLVMValueRef build_number(Outset *outset, LLVMValueRef value) {
  Context *context = outset->context;
  LLVMValueRef start = build_start(outset, value);
  return is_pointer(start)
             ? LLVMBuildPtrToInt(context->builder, start,
                                 LLVMIntPtrTypeInContext(context->llvm, context->layout), "")
             : start;
}

static int64_t step_of(const Outset *outset, LLVMValueRef value) {
  const Form *form = form_in(outset->stretch, value);
  return form ? form->step : 0;
}

/* The store misses the load as long as the distance from its address to the load's last byte,
   unsigned, is at least their joint size less one. */
static Race overlap_race(Outset *outset, const Limit *limit) {
  Context *context = outset->context;
  int64_t stored = (int64_t)LLVMStoreSizeOfType(context->layout, access_type(limit->left));
  unsigned character = measured_character(context, limit->right);
  LLVMValueRef store = build_number(outset, access_pointer(limit->left));
  LLVMValueRef load = build_number(outset, character ? LLVMGetOperand(limit->right, 0)
                                                     : access_pointer(limit->right));
  LLVMTypeRef type = LLVMTypeOf(load);
  LLVMValueRef last = constant_of(
      type, (int64_t)(character ? character
                                : LLVMStoreSizeOfType(context->layout, access_type(limit->right))) -
                1);
  if (character)
    PRECAUTION(last = LLVMBuildAdd(context->builder,
                                   LLVMBuildMul(context->builder, build_start(outset, limit->right),
                                                constant_of(type, character), ""),
                                   last, ""));
  LLVMValueRef end = LLVMBuildAdd(context->builder, load, last, "");
  LLVMValueRef least = LLVMBuildAdd(context->builder, last, constant_of(type, stored), "");
  return (Race){LLVMIntUGE, LLVMBuildSub(context->builder, end, store, ""), least,
                -step_of(outset, access_pointer(limit->left))};
}

/* Later uses see the frozen value, so what is tested of it holds for them. */
static LLVMValueRef freeze_start(Outset *outset, LLVMValueRef value) {
  LLVMValueRef frozen = build_start(outset, value);
  PRECAUTION(frozen = LLVMBuildFreeze(outset->context->builder, frozen, ""));
  map_put(outset->context->arena, &outset->starts, value, frozen);
  return frozen;
}

static Race row_race(Outset *outset, const Limit *limit) {
  LLVMBuilderRef builder = outset->context->builder;
  LLVMValueRef value = build_start(outset, limit->left), width = build_start(outset, limit->right);
  int64_t step = step_of(outset, limit->left);
  if (limit->kind == LIMIT_MASKED_ROW)
    return (Race){LLVMIntULE, LLVMBuildAnd(builder, value, width, ""), width, step};
  bool is_signed = opcode_of(limit->at) == LLVMSDiv || opcode_of(limit->at) == LLVMSRem;
  LLVMValueRef column = LLVMBuildBinOp(builder, is_signed ? LLVMSRem : LLVMURem, value, width, "");
  return (Race){LLVMIntULT, column, width, step};
}

static Race race_of(Outset *outset, const Limit *limit) {
  LLVMBuilderRef builder = outset->context->builder;
  LLVMTypeRef type = LLVMTypeOf(limit->left);
  LLVMValueRef value;
  switch (limit->kind) {
  case LIMIT_STATE:
    return (Race){LLVMIntEQ, build_again(outset, limit->left), limit->right, 0};
  case LIMIT_FOLLOWS:
    value = build_linear(outset, limit->left, constant_i64(outset->context, 1));
    return (Race){LLVMIntEQ, value, build_start(outset, limit->right), 0};
  case LIMIT_DIVISOR:
    return (Race){LLVMIntSGT, freeze_start(outset, limit->left),
                  constant_of(type, integer_bits(type) < 8 ? 0 : outset->narrow_width), 0};
  case LIMIT_MASK:
    value = freeze_start(outset, limit->left);
    value =
        LLVMBuildAnd(builder, value, LLVMBuildAdd(builder, value, constant_of(type, 1), ""), "");
    return (Race){LLVMIntEQ, value, LLVMConstNull(type), 0};
  case LIMIT_PHASE:
    value = LLVMBuildURem(builder, build_start(outset, limit->left), limit->right, "");
    return (Race){LLVMIntEQ, value, constant_of(type, limit->phase), 0};
  case LIMIT_ROW:
  case LIMIT_MASKED_ROW:
    return row_race(outset, limit);
  case LIMIT_APART:
    return overlap_race(outset, limit);
  default:
    break;
  }
  LLVMValueRef left = build_number(outset, limit->left), right = build_number(outset, limit->right);
  int64_t left_step = step_of(outset, limit->left), right_step = step_of(outset, limit->right);
  return left_step ? (Race){limit->predicate, left, right, left_step - right_step}
                   : (Race){swapped_predicate(limit->predicate), right, left, right_step};
}

/* How many more steps the condition survives, if it holds now. It also ends where `left` wraps. */
static LLVMValueRef build_room(Context *context, const Race *race) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(race->left), i64 = LLVMInt64TypeInContext(context->llvm);
  bool rises = race->step > 0, is_signed = is_signed_predicate(race->predicate);
  LLVMIntPredicate ahead = rises ? race->predicate : swapped_predicate(race->predicate);
  bool is_strict = ahead == LLVMIntNE || ahead == LLVMIntULT || ahead == LLVMIntSLT;
  LLVMValueRef end = race->right;
  if (!is_strict && ahead != LLVMIntULE && ahead != LLVMIntSLE) {
    int64_t least = is_signed ? INT64_MIN >> (64 - integer_bits(type)) : 0;
    end = constant_of(type, rises ? ~least : least);
  }
  LLVMValueRef room = LLVMBuildSub(builder, rises ? end : race->left, rises ? race->left : end, "");
  room = LLVMBuildSub(builder, room, constant_of(type, is_strict), "");
  return LLVMBuildUDiv(builder, LLVMBuildIntCast2(builder, room, i64, false, ""),
                       constant_i64(context, rises ? race->step : -race->step), "");
}

/* The address just past an access is never null. */
static bool stays_non_null(const Outset *outset, const Limit *limit) {
  const Form *pointer = form_in(outset->stretch, limit->left);
  return limit->predicate == LLVMIntNE && LLVMIsAConstantPointerNull(limit->right) &&
         pointer->step > 0 && SAFE(pointer->step <= pointer->accessed);
}

/* A condition is poison only where the loop's own is, and there any outcome will do. */
LLVMValueRef build_last_trip(Outset *outset, LLVMBasicBlockRef miss, LLVMBasicBlockRef never) {
  Context *context = outset->context;
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef last = NULL;
  /* Such a phi may have no value in the first trip, yet its start stands for it in all. */
  FOR_EACH (limit, outset->stretch->limits)
    if (limit.kind == LIMIT_FOLLOWS)
      freeze_start(outset, limit.left);
  FOR_EACH (limit, outset->stretch->limits) {
    Race race = race_of(outset, &limit);
    LLVMValueRef holds = LLVMBuildICmp(builder, race.predicate, race.left, race.right, "");
    LLVMValueRef room =
        race.step && !(last && stays_non_null(outset, &limit)) ? build_room(context, &race) : NULL;
    bool is_lasting = limit.kind == LIMIT_DIVISOR || limit.kind == LIMIT_MASK;
    if (SAFE(!is_lasting) && SAFE(map_get(outset->in_tail, limit.at))) {
      room = room ? LLVMBuildAdd(builder, room, constant_i64(context, 1), "")
                  : constant_i64(context, -1);
      room = LLVMBuildSelect(builder, holds, room, constant_i64(context, 0), "");
    } else {
      LLVMBasicBlockRef next = new_block(context, "holds");
      PRECAUTION(holds = LLVMBuildFreeze(builder, holds, ""));
      LLVMBuildCondBr(builder, holds, next, is_lasting ? never : miss);
      build_at_end(context, next);
    }
    if (room) {
      PRECAUTION(room = LLVMBuildFreeze(builder, room, ""));
      last = last ? build_binary_intrinsic(context, "llvm.umin", last, room) : room;
    }
  }
  return last;
}
