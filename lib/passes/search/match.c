/* Collects the tests that a quiet iteration passes, and checks that what they read can be read
   ahead of the loop. */
#include "analysis/freeing.h"
#include "emit/block_load.h"
#include "emit/widen.h"
#include "loopx/glue/facts.h"
#include "loopx/glue/scev.h"
#include "passes/search/search.h"
#include "support/decision.h"

#include <stdlib.h>

enum { MAX_ATTEMPTS = 4, MAX_CASES = 8, MAX_OPERATIONS = 48, LEAST_OBJECT_BYTES = 64 };

static bool fail(Search *search, LLVMValueRef obstacle, const char *why) {
  search->obstacle = obstacle;
  search->why = why;
  return false;
}

static int order_of(const Search *search, LLVMValueRef instruction, int time) {
  return time * (int)search->instructions.count + position_of(search, instruction);
}

static unsigned size_of(const Search *search, LLVMValueRef access) {
  return (unsigned)LLVMStoreSizeOfType(search->context->layout, access_type(access));
}

/* An earlier load of the same element stands for this one. */
static LLVMValueRef first_load_like(Search *search, LLVMValueRef load) {
  LoopxFunctionRef function = search->context->function;
  FOR_EACH (other, search->instructions) {
    if (other == load)
      break;
    if (LLVMIsALoadInst(other) && LLVMTypeOf(other) == LLVMTypeOf(load) &&
        SAFE(LoopxBlockDominates(function, LLVMGetInstructionParent(other),
                                 LLVMGetInstructionParent(load))) &&
        LoopxGetScev(function, access_pointer(other)) ==
            LoopxGetScev(function, access_pointer(load)) &&
        SAFE(form_of(search, other).kind == FORM_LANES))
      return other;
  }
  return load;
}

static bool follows_lane_test(const Search *search, const Stream *stream) {
  FOR_EACH (test, search->tests)
    if (test.kind == TEST_LANES && test.order < stream->order)
      return true;
  return false;
}

/* An object that the first step is sure to read has not been freed. */
static bool is_alive(const Search *search, const Stream *stream, LLVMValueRef object) {
  FOR_EACH (other, search->streams)
    if (other.object == object)
      return true;
  return (SAFE(is_on_spine(search, stream->load)) && SAFE(!follows_lane_test(search, stream))) ||
         !may_be_freed(search->context, object);
}

static void find_object(Search *search, Stream *stream) {
  LLVMValueRef pointer = access_pointer(stream->load);
  while (is_inside(search, pointer) && LLVMIsAGetElementPtrInst(pointer))
    pointer = LLVMGetOperand(pointer, 0);
  const Variable *variable = variable_of(search, pointer);
  if (variable && variable->role == ROLE_INDUCTION && !variable->form.sources)
    pointer = incoming_from(pointer, search->preheader);
  if (is_inside(search, pointer) || UNSAFE(llabs(stream->step) != size_of(search, stream->load)))
    return;
  LLVMValueRef object =
      LoopxGetReadableObject(search->context->function, pointer, &stream->object_size);
  if (stream->object_size >= LEAST_OBJECT_BYTES && !is_inside(search, object) &&
      is_alive(search, stream, object))
    stream->object = object;
}

static bool is_element(LLVMValueRef load) {
  LLVMTypeRef type = LLVMTypeOf(load);
  unsigned bits = integer_bits(type);
  bool is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
  return is_floating(type) || (is_pointer && !LLVMGetPointerAddressSpace(type)) ||
         (bits >= 8 && bits <= 64 && (bits & (bits - 1)) == 0);
}

static bool need(Search *search, LLVMValueRef value, int time);

static bool need_stream(Search *search, LLVMValueRef given, int time) {
  LLVMValueRef load = first_load_like(search, given);
  map_put(search->context->arena, &search->stream_loads, given, load);
  unsigned at = 0;
  int order = order_of(search, load, time);
  while (at < search->streams.count && search->streams.items[at].order < order)
    at++;
  if (at < search->streams.count && search->streams.items[at].order == order) {
    Stream *stream = &search->streams.items[at];
    if (position_of(search, given) > position_of(search, stream->last_load))
      stream->last_load = given;
    return true;
  }
  Form address = form_of(search, access_pointer(load));
  if (UNSAFE(!is_element(load)))
    return fail(search, load, "the elements that it tests do not fit a vector");
  /* A step that begins in the past must find the past as it was. */
  bool is_past = search->looks_back && time <= 0;
  if (is_past && (UNSAFE(address.sources & (FROM_STATE | FROM_CARRIED)) ||
                  (search->has_events && !ends_every_iteration(search, load)) ||
                  UNSAFE(time < 0 && (search->has_events || search->has_work))))
    return fail(search, load, "an element that it carries may have changed since it was loaded");
  Stream stream = {load, time, order, address.step, .last_load = given};
  LIST_INSERT(search->context->arena, search->streams, at, stream);
  return need(search, access_pointer(load), time);
}

static bool need_branch(Search *search, LLVMValueRef branch, int time) {
  if (LLVMGetNumSuccessors(branch) > MAX_CASES + 1)
    return fail(search, branch, "a switch has too many cases");
  if (LLVMIsABranchInst(branch))
    return need(search, LLVMGetCondition(branch), time);
  for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++)
    LIST_PUSH(search->context->arena, search->operations, LLVMGetOperand(branch, 0));
  return need(search, LLVMGetOperand(branch, 0), time);
}

/* The forks between the spine and the block. */
static bool need_paths(Search *search, LLVMBasicBlockRef block, int time) {
  Map *needed = &search->needed[time - EARLIEST_TIME];
  if (map_get(needed, block))
    return true;
  map_put(search->context->arena, needed, block, block);
  BlockList predecessors = predecessors_of(search->context, block);
  FOR_EACH (from, predecessors) {
    if (!stays_quiet(search, from, block))
      continue;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    if ((is_fork(search, from) && !need_branch(search, branch, time)) ||
        (!is_on_spine(search, branch) && !need_paths(search, from, time)))
      return false;
  }
  return true;
}

static bool need_phi(Search *search, LLVMValueRef phi, int time) {
  const Variable *variable = variable_of(search, phi);
  if (variable)
    return variable->role != ROLE_CARRIED || need(search, variable->next, time - 1);
  if (on_quiet_paths(search, phi) != phi)
    return need(search, on_quiet_paths(search, phi), time);
  LLVMTypeRef type = LLVMTypeOf(phi);
  if (!is_floating(type) && (integer_bits(type) == 0 || integer_bits(type) > 64))
    return fail(search, phi, "a test depends on the path taken");
  LIST_PUSH(search->context->arena, search->operations, phi);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (stays_quiet(search, LLVMGetIncomingBlock(phi, i), LLVMGetInstructionParent(phi)) &&
        !need(search, LLVMGetIncomingValue(phi, i), time))
      return false;
  return need_paths(search, LLVMGetInstructionParent(phi), time);
}

/* Notes all that the value is computed from. */
static bool need(Search *search, LLVMValueRef value, int time) {
  Arena *arena = search->context->arena;
  Map *needed = &search->needed[time - EARLIEST_TIME];
  if (map_get(needed, value))
    return true;
  map_put(arena, needed, value, value);
  Form form = form_of(search, value);
  if (form.kind == FORM_UNKNOWN)
    return fail(search, value, "a test depends on more than consecutive elements");
  if (form.kind != FORM_LANES)
    LIST_PUSH(arena, search->scalars, (Timed){value, time});
  if (!is_inside(search, value))
    return true;
  LLVMOpcode opcode = opcode_of(value);
  if (opcode == LLVMPHI)
    return need_phi(search, value, time);
  if (opcode == LLVMLoad && form.kind == FORM_LANES)
    return need_stream(search, value, time);
  if (form.kind == FORM_LANES)
    LIST_PUSH(arena, search->operations, value);
  if (form.kind == FORM_LINEAR && (opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMAnd))
    LIST_PUSH(arena, search->extensions, (Timed){value, time});
  if (search->operations.count > MAX_OPERATIONS)
    return fail(search, value, "its tests are too long");
  for (unsigned i = 0; i < count_inputs(value); i++)
    if (!need(search, LLVMGetOperand(value, i), time))
      return false;
  return true;
}

/* Whether the condition has the value `stays_if` only where both parts do. */
static bool split_condition(LLVMValueRef condition, bool stays_if, LLVMValueRef parts[2]) {
  LLVMOpcode opcode = opcode_of(condition);
  int64_t other = 0;
  if (opcode == LLVMSelect && get_constant(LLVMGetOperand(condition, stays_if ? 2 : 1), &other) &&
      (other != 0) != stays_if)
    parts[1] = LLVMGetOperand(condition, stays_if ? 1 : 2);
  else if (opcode == (stays_if ? LLVMAnd : LLVMOr))
    parts[1] = LLVMGetOperand(condition, 1);
  else
    return false;
  parts[0] = LLVMGetOperand(condition, 0);
  return true;
}

static bool add_test(Search *search, Test test, LLVMValueRef condition) {
  test.condition = condition = on_quiet_paths(search, condition);
  LLVMValueRef parts[2];
  if (search->tests.count > MAX_OPERATIONS)
    return fail(search, NULL, "its tests are too long");
  if (is_inside(search, condition) && split_condition(condition, test.stays_if, parts))
    return add_test(search, test, parts[0]) && add_test(search, test, parts[1]);
  bool on_spine = map_get(&search->on_spine, test.block);
  CountTest count;
  test.kind = !on_spine                                                   ? TEST_LANES
              : form_of(search, condition).kind == FORM_UNIFORM           ? TEST_UNIFORM
              : read_count_test(search, condition, test.stays_if, &count) ? TEST_COUNT
                                                                          : TEST_LANES;
  LIST_PUSH(search->context->arena, search->tests, test);
  if (test.kind == TEST_COUNT)
    return need(search, count.counter, test.time) && need(search, count.bound, test.time);
  return need(search, condition, test.time);
}

static bool add_tests_of(Search *search, LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  bool may_leave = false;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    may_leave |= !stays_quiet(search, block, LLVMGetSuccessor(branch, i));
  if (!may_leave)
    return true;
  int time = search->looks_back && position_of(search, branch) < search->cut;
  Test test = {TEST_LANES, block,
               branch,     stays_quiet(search, block, LLVMGetSuccessor(branch, 0)),
               time,       order_of(search, branch, time)};
  if (!is_on_spine(search, branch) && !need_paths(search, block, time))
    return false;
  if (LLVMIsABranchInst(branch))
    return add_test(search, test, LLVMGetCondition(branch));
  LIST_PUSH(search->context->arena, search->tests, test);
  return need_branch(search, branch, time);
}

static bool find_tests(Search *search) {
  FOR_EACH (block, search->quiet_blocks) {
    if (add_tests_of(search, block))
      continue;
    if (!search->obstacle || !is_inside(search, search->obstacle) ||
        is_on_spine(search, search->obstacle))
      search->obstacle = LLVMGetBasicBlockTerminator(block);
    return false;
  }
  return search->streams.count || fail(search, NULL, NULL);
}

/* Past the exit, only blocks that hold an element which the loop does read may be loaded. */
static bool check_unproved_streams(Search *search) {
  const Stream *first = &search->streams.items[0];
  unsigned block_bytes = aligned_block_bytes(search->context, &search->target);
  if (!block_bytes)
    return fail(search, NULL, "this target has no safe way to read past the exit");
  FOR_EACH (stream, search->streams) {
    if (UNSAFE(!is_on_spine(search, stream.load)))
      return fail(search, stream.load, "it reads an array of unknown size only under a condition");
    if (UNSAFE(stream_index > 1) || UNSAFE(llabs(stream.step) != llabs(first->step)))
      return fail(search, stream.load, "it tests too many kinds of array of unknown size");
  }
  if (UNSAFE(follows_lane_test(search, first)))
    return fail(search, NULL, "it may leave before it reads an array of unknown size");
  search->lanes = block_bytes / (unsigned)llabs(first->step);
  return true;
}

static bool choose_loads(Search *search) {
  unsigned widest = 1;
  search->is_proved = true;
  reroll(search);
  FOR_EACH (stream, search->streams) {
    if (UNSAFE(stream.step < -8 || stream.step > 8) ||
        UNSAFE(llabs(stream.step) < size_of(search, stream.load)) ||
        UNSAFE(llabs(stream.step) & (llabs(stream.step) - 1)))
      return fail(search, stream.load, "the elements that it tests are not next to each other");
    find_object(search, &search->streams.items[stream_index]);
    search->is_proved &= search->streams.items[stream_index].object != NULL;
    widest = MAX(widest, size_of(search, stream.load));
  }
  search->lanes = MIN(search->target.vector_bytes, widest_mask_bytes(&search->target)) / widest;
  if (!search->is_proved && !check_unproved_streams(search))
    return false;
  return search->lanes > 1 || fail(search, NULL, "a vector holds only one of its elements");
}

/* The second loop is worth having only if LLVM will vectorise it. */
static bool is_reduction(const Search *search, const Variable *variable) {
  LLVMValueRef next = variable->next;
  LLVMOpcode opcode = opcode_of(next);
  bool reorders = opcode == LLVMAdd || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor ||
                  is_intrinsic(next, "llvm.smax") || is_intrinsic(next, "llvm.smin") ||
                  is_intrinsic(next, "llvm.umax") || is_intrinsic(next, "llvm.umin");
  if (!reorders ||
      (LLVMGetOperand(next, 0) != variable->phi && LLVMGetOperand(next, 1) != variable->phi))
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(variable->phi); use; use = LLVMGetNextUse(use))
    if (LLVMGetUser(use) != next && is_inside(search, LLVMGetUser(use)))
      return false;
  return true;
}

/* The loads that one stream stands for may differ in what their types can alias. */
static bool may_overwrite(const Search *search, LLVMValueRef store, const Stream *stream) {
  FOR_EACH (load, search->instructions)
    if (map_get(&search->stream_loads, load) == stream->load &&
        LoopxMayModify(search->context->function, store, load))
      return true;
  return false;
}

static bool check_work_access(Search *search, LLVMValueRef access) {
  LLVMValueRef pointer = access_pointer(access);
  Form address = form_of(search, pointer);
  if (LLVMIsALoadInst(access))
    return address.kind == FORM_UNIFORM || address.kind == FORM_LINEAR;
  FOR_EACH (stream, search->streams) {
    if (!may_overwrite(search, access, &stream))
      continue;
    if (UNSAFE(stream.step < 0))
      return false;
    LIST_PUSH(search->context->arena, search->hazards, (Hazard){access, stream_index});
  }
  return SAFE(address.step == size_of(search, access)) && !(address.sources & FROM_CARRIED) &&
         need(search, pointer, 0) && need(search, pointer, search->looks_back);
}

static bool check_work(Search *search) {
  const char *why = "the work beside its exit would not vectorise";
  FOR_EACH (variable, search->variables)
    if (variable.role == ROLE_WORK && !is_reduction(search, &variable))
      return fail(search, NULL, why);
  FOR_EACH (instruction, search->instructions)
    if (is_plain_access(instruction)
            ? !check_work_access(search, instruction)
            : !is_widenable(instruction) && !LLVMIsAPHINode(instruction) &&
                  !LLVMIsATerminatorInst(instruction) && !is_annotation(instruction))
      return fail(search, NULL, why);
  return true;
}

static bool has_work_variable(const Search *search) {
  FOR_EACH (variable, search->variables)
    if (variable.role == ROLE_WORK)
      return true;
  return false;
}

/* A block whose tests cannot be made ahead is left to the scalar loop, like one with a call. */
static bool match_quiet_iterations(Search *search) {
  Search fresh = *search;
  for (unsigned attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    *search = fresh;
    if (!find_quiet_blocks(search))
      return false;
    find_variables(search);
    if (!search->has_work && has_work_variable(search) && !search->avoids_assignments) {
      fresh.avoids_assignments = true;
      continue;
    }
    if (search->has_work ? UNSAFE(search->has_events) : UNSAFE(has_work_variable(search)))
      return false;
    if (find_tests(search) && (!search->has_work || check_work(search)) && choose_loads(search))
      return true;
    if (search->has_work || !search->obstacle || is_on_spine(search, search->obstacle))
      return false;
    LLVMBasicBlockRef block = LLVMGetInstructionParent(search->obstacle);
    map_put(search->context->arena, &fresh.refused, block, block);
  }
  return false;
}

bool match_search(Context *context, LoopxLoopRef loop, Search *search) {
  Search fresh = {.context = context,
                  .loop = loop,
                  .header = LoopxGetLoopHeader(loop),
                  .latch = LoopxGetLoopLatch(loop),
                  .preheader = LoopxGetLoopPreheader(loop),
                  .target = describe_target(context),
                  .copies = 1};
  if (!fresh.latch || !fresh.target.vector_bytes || UNSAFE(LLVMPointerSize(context->layout) != 8))
    return decline(context, loop, REASON_NO_MATCH, NULL, "searches need a 64-bit vector target");
  survey_loop(&fresh);
  *search = fresh;
  if (match_quiet_iterations(search))
    return true;
  if (!search->why && !fresh.has_writing_call && is_innermost(context, loop)) {
    *search = fresh;
    search->has_work = true;
    if (match_quiet_iterations(search))
      return true;
  }
  /* The reason would only confuse on a loop that has no early exit. */
  if (search->why && LoopxGetLoopExiting(loop) == NULL)
    return decline(context, loop, REASON_UNSUPPORTED, NULL, "%s", search->why);
  return decline(context, loop, REASON_NO_MATCH, NULL, "%s",
                 search->why ? search->why : "it is not a search");
}
