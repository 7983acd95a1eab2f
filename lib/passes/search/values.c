/* The values of steps that the loop has not reached yet. The program may never compute them, so
   they are built without poison flags, from frozen inputs. */
#include "emit/build.h"
#include "emit/widen.h"
#include "loopx/glue/facts.h"
#include "passes/search/search.h"

static LLVMValueRef build_defined(Context *context, LLVMValueRef value) {
  PRECAUTION(value = LLVMBuildFreeze(context->builder, value, ""));
  return value;
}

LLVMValueRef build_advance(Context *context, LLVMValueRef start, int64_t step, LLVMValueRef count) {
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(start);
  LLVMValueRef distance = LLVMBuildMul(builder, count, constant_i64(context, step), "");
  return integer_bits(type)
             ? LLVMBuildAdd(builder, start, LLVMBuildTrunc(builder, distance, type, ""), "")
             : build_offset(context, start, distance);
}

Scalars scalars_at(Search *search, ValueList state, LLVMValueRef distance) {
  Context *context = search->context;
  Scalars scalars = {.search = search};
  FOR_EACH (variable, search->variables) {
    if (variable.role != ROLE_INDUCTION && variable.role != ROLE_STATE)
      continue;
    LLVMValueRef value = build_defined(context, state.items[variable_index]);
    if (distance && variable.role == ROLE_INDUCTION)
      value = build_advance(context, value, variable.form.step, distance);
    map_put(context->arena, &scalars.values[-EARLIEST_TIME], variable.phi, value);
  }
  return scalars;
}

static LLVMValueRef build_new_scalar(Scalars *scalars, LLVMValueRef value, int time) {
  Search *search = scalars->search;
  Context *context = search->context;
  if (!is_inside(search, value))
    return LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) ||
                   LLVMIsAConstantPointerNull(value)
               ? value
               : build_defined(context, value);
  const Variable *variable = variable_of(search, value);
  if (variable && variable->role == ROLE_CARRIED)
    return build_scalar(scalars, variable->next, time - 1);
  if (variable && variable->role == ROLE_STATE)
    return build_scalar(scalars, value, 0);
  if (variable)
    return build_advance(context, build_scalar(scalars, value, 0), variable->form.step,
                         constant_i64(context, time));
  if (LLVMIsAPHINode(value))
    return build_scalar(scalars, on_quiet_paths(search, value), time);
  LLVMValueRef *inputs = NEW_ARRAY(context->arena, LLVMValueRef, count_inputs(value));
  for (unsigned i = 0; i < count_inputs(value); i++)
    inputs[i] = build_scalar(scalars, LLVMGetOperand(value, i), time);
  return build_defined(context, build_like(context, value, inputs, false));
}

LLVMValueRef build_scalar(Scalars *scalars, LLVMValueRef value, int time) {
  Map *values = &scalars->values[time - EARLIEST_TIME];
  LLVMValueRef result = map_get(values, value);
  if (!result) {
    result = build_new_scalar(scalars, value, time);
    map_put(scalars->search->context->arena, values, value, result);
  }
  return result;
}

typedef struct {
  Scalars *scalars;
  Search *search;
  LLVMValueRef first, *elements;
  Map values[TIME_COUNT]; /* And the masks of blocks. */
} Lanes;

/* A scalar if it is the same in all lanes. */
static LLVMValueRef lanes_of(Lanes *lanes, LLVMValueRef value, int time);

static LLVMValueRef vector_of(Lanes *lanes, LLVMValueRef value, int time) {
  return build_splat(lanes->search->context, lanes_of(lanes, value, time), lanes->search->lanes);
}

/* One poison lane would poison the answer for all. */
static LLVMValueRef defined_vector_of(Lanes *lanes, LLVMValueRef value, int time) {
  return build_defined(lanes->search->context, vector_of(lanes, value, time));
}

static LLVMValueRef mask_of_all(const Search *search, bool value) {
  return constant_of(LLVMVectorType(LLVMInt1TypeInContext(search->context->llvm), search->lanes),
                     value);
}

/* Where the block's branch goes to `to`; or, if that is null, where it is not quiet. */
static LLVMValueRef build_choice(Lanes *lanes, LLVMBasicBlockRef block, LLVMBasicBlockRef to,
                                 int time) {
  Search *search = lanes->search;
  LLVMBuilderRef builder = search->context->builder;
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  LLVMValueRef mask = mask_of_all(search, false);
  bool first_is_chosen = false;
  bool is_switch = LLVMIsASwitchInst(branch);
  LLVMValueRef condition = defined_vector_of(
      lanes, is_switch ? LLVMGetOperand(branch, 0) : LLVMGetCondition(branch), time);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
    LLVMBasicBlockRef successor = LLVMGetSuccessor(branch, i);
    bool is_chosen = to ? successor == to : !stays_quiet(search, block, successor);
    first_is_chosen = i ? first_is_chosen : is_chosen;
    if (is_chosen == first_is_chosen)
      continue;
    LLVMValueRef key =
        is_switch ? build_splat(search->context, LoopxGetCaseValue(branch, i), search->lanes)
                  : mask_of_all(search, false);
    mask = LLVMBuildOr(builder, LLVMBuildICmp(builder, LLVMIntEQ, condition, key, ""), mask, "");
  }
  return first_is_chosen ? LLVMBuildNot(builder, mask, "") : mask;
}

static LLVMValueRef build_block_mask(Lanes *lanes, LLVMBasicBlockRef block, int time);

/* Masks hold for the lanes that are quiet so far. Any other lane is an event already. */
static LLVMValueRef build_edge_mask(Lanes *lanes, LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                                    int time) {
  LLVMValueRef mask = build_block_mask(lanes, from, time);
  return is_fork(lanes->search, from) ? LLVMBuildAnd(lanes->search->context->builder,
                                                     build_choice(lanes, from, to, time), mask, "")
                                      : mask;
}

static LLVMValueRef build_block_mask(Lanes *lanes, LLVMBasicBlockRef block, int time) {
  Search *search = lanes->search;
  if (map_get(&search->on_spine, block))
    return mask_of_all(search, true);
  Map *masks = &lanes->values[time - EARLIEST_TIME];
  if (map_get(masks, block))
    return map_get(masks, block);
  LLVMValueRef mask = mask_of_all(search, false);
  BlockList predecessors = predecessors_of(search->context, block);
  FOR_EACH (from, predecessors)
    if (stays_quiet(search, from, block))
      mask = LLVMBuildOr(search->context->builder, build_edge_mask(lanes, from, block, time), mask,
                         "");
  map_put(search->context->arena, masks, block, mask);
  return mask;
}

static LLVMValueRef build_merge(Lanes *lanes, LLVMValueRef phi, int time) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(phi);
  LLVMValueRef result = NULL;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    if (!stays_quiet(lanes->search, from, block))
      continue;
    LLVMValueRef value = vector_of(lanes, LLVMGetIncomingValue(phi, i), time);
    result = result ? LLVMBuildSelect(lanes->search->context->builder,
                                      build_edge_mask(lanes, from, block, time), value, result, "")
                    : value;
  }
  return result;
}

static LLVMValueRef build_linear(Lanes *lanes, LLVMValueRef value, int64_t step, int time) {
  Context *context = lanes->search->context;
  unsigned count = lanes->search->lanes;
  LLVMValueRef first =
      build_advance(context, build_scalar(lanes->scalars, value, time), step, lanes->first);
  if (!integer_bits(LLVMTypeOf(value)))
    return build_offset(context, first,
                        build_lane_numbers(LLVMInt64TypeInContext(context->llvm), count, step));
  return LLVMBuildAdd(context->builder, build_splat(context, first, count),
                      build_lane_numbers(LLVMTypeOf(value), count, step), "");
}

static LLVMValueRef build_new_lanes(Lanes *lanes, LLVMValueRef value, int time) {
  Search *search = lanes->search;
  Form form = form_of(search, value);
  if (form.kind == FORM_UNIFORM)
    return build_scalar(lanes->scalars, value, time);
  if (form.kind == FORM_LINEAR)
    return build_linear(lanes, value, form.step, time);
  const Variable *variable = variable_of(search, value);
  if (variable)
    return lanes_of(lanes, variable->next, time - 1);
  if (LLVMIsAPHINode(value))
    return on_quiet_paths(search, value) == value
               ? build_merge(lanes, value, time)
               : lanes_of(lanes, on_quiet_paths(search, value), time);
  FOR_EACH (stream, search->streams)
    if (stream.load == map_get(&search->stream_loads, value) && stream.time == time)
      return lanes->elements[stream_index];
  LLVMValueRef *inputs = NEW_ARRAY(search->context->arena, LLVMValueRef, count_inputs(value));
  for (unsigned i = 0; i < count_inputs(value); i++)
    inputs[i] = lanes_of(lanes, LLVMGetOperand(value, i), time);
  return build_like(search->context, value, inputs, false);
}

static LLVMValueRef lanes_of(Lanes *lanes, LLVMValueRef value, int time) {
  Map *values = &lanes->values[time - EARLIEST_TIME];
  LLVMValueRef result = map_get(values, value);
  if (!result) {
    result = build_new_lanes(lanes, value, time);
    map_put(lanes->search->context->arena, values, value, result);
  }
  return result;
}

LLVMValueRef build_events(Scalars *scalars, LLVMValueRef first, LLVMValueRef *elements, int from,
                          int to) {
  Search *search = scalars->search;
  LLVMBuilderRef builder = search->context->builder;
  Lanes lanes = {scalars, search, first, .elements = elements};
  LLVMValueRef events = NULL;
  FOR_EACH (test, search->tests) {
    if (test.kind != TEST_LANES || test.order < from || test.order >= to)
      continue;
    LLVMValueRef mask;
    if (LLVMIsASwitchInst(test.condition)) {
      mask = build_choice(&lanes, test.block, NULL, test.time);
    } else {
      mask = defined_vector_of(&lanes, test.condition, test.time);
      mask = test.stays_if ? LLVMBuildNot(builder, mask, "") : mask;
    }
    if (!map_get(&search->on_spine, test.block))
      mask = LLVMBuildAnd(builder, mask, build_block_mask(&lanes, test.block, test.time), "");
    events = events ? LLVMBuildOr(builder, events, mask, "") : mask;
  }
  return events;
}
