/* Joins a short inner loop to the loop round it, where each row of every array begins at the end of
   the row before. The iterations keep their order, so only the addresses need checking. */

#include "emit/body.h"
#include "emit/build.h"
#include "emit/hoist.h"
#include "emit/widen.h"
#include "passes/specialize/specialize.h"
#include "support/decision.h"

/* Longer rows vectorise as they are. */
enum { LONGEST_ROW = 64 };

typedef struct {
  LLVMValueRef access;
  LoopxScevRef start, row_step;
  int64_t step;
  LLVMValueRef built_start, built_row_step;
} Walk;

typedef struct {
  Context *context;
  LoopxLoopRef outer, inner;
  TripCount rows, columns;
  LIST(Walk) walks;
  ExitTestList entry_tests; /* Invariant branches on the way to the inner loop. */
  Map kept;                 /* The inner loop's instructions that its stores need. */
} Flattening;

static bool ends_at_latch(Context *context, LoopxLoopRef loop, TripCount *count) {
  return find_trip_count(context, loop, count) &&
         SAFE(count->is_only_exit && count->test.block == LoopxGetLoopLatch(loop));
}

/* Follows the one path from a block to another, noting the invariant tests that choose it. */
static bool follow_path(Flattening *flattening, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  Context *context = flattening->context;
  while (from != to) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
    if (!LLVMIsABranchInst(branch) || from == flattening->rows.test.block)
      return false;
    bool first = true;
    if (LLVMIsConditional(branch)) {
      first = LoopxBlockDominates(context->function, LLVMGetSuccessor(branch, 0), to);
      ExitTest test = {.condition = LLVMGetCondition(branch), .stays_if = first};
      if (UNSAFE(defined_in_loop(flattening->outer, test.condition)))
        return false;
      LIST_PUSH(context->arena, flattening->entry_tests, test);
    }
    from = LLVMGetSuccessor(branch, !first);
    if (LoopxGetLoopFor(context->function, from) != flattening->outer)
      return false;
  }
  return true;
}

static bool is_perfect(Flattening *flattening) {
  Context *context = flattening->context;
  LoopxLoopRef outer = flattening->outer, inner = flattening->inner;
  if (!ends_at_latch(context, outer, &flattening->rows) ||
      !ends_at_latch(context, inner, &flattening->columns) ||
      UNSAFE(!is_known_on_entry(context, outer, flattening->columns.backedges)) ||
      UNSAFE(LLVMIsAPHINode(LLVMGetFirstInstruction(flattening->rows.test.leave))))
    return false;
  ValueList instructions = loop_instructions(context, outer);
  FOR_EACH (instruction, instructions) {
    /* The flat loop drops annotations, and would use the variable while it is dead. */
    if (UNSAFE(is_lifetime_marker(instruction)))
      return false;
    if (!is_widenable(instruction) && !LLVMIsAPHINode(instruction) &&
        !LLVMIsABranchInst(instruction) && !is_annotation(instruction) &&
        !(SAFE(is_plain_access(instruction)) && SAFE(defined_in_loop(inner, instruction))))
      return false;
  }
  return follow_path(flattening, LoopxGetLoopHeader(outer), LoopxGetLoopPreheader(inner)) &&
         follow_path(flattening, flattening->columns.test.leave, flattening->rows.test.block);
}

/* A row's step must hang on the same integer as its length, or they would hardly ever agree. */
static bool add_walk(Flattening *flattening, LLVMValueRef access) {
  Context *context = flattening->context;
  Induction address;
  if (!find_induction(context, flattening->inner, access_pointer(access), &address) ||
      !address.constant_step || LoopxGetScevLoop(address.start) != flattening->outer ||
      LoopxCountScevOperands(address.start) != 2)
    return false;
  Walk walk = {access, LoopxGetScevOperand(address.start, 0), LoopxGetScevOperand(address.start, 1),
               .step = address.constant_step};
  if (!is_known_on_entry(context, flattening->outer, walk.start) ||
      !is_known_on_entry(context, flattening->outer, walk.row_step) || !root_of(walk.row_step) ||
      integer_bits(LoopxGetScevType(walk.row_step)) != 64 ||
      !is_counted_by(context, flattening->inner, root_of(walk.row_step)))
    return false;
  LIST_PUSH(context->arena, flattening->walks, walk);
  return true;
}

/* False if the value depends on a counter other than through an address. */
static bool keep(Flattening *flattening, LLVMValueRef value) {
  if (!defined_in_loop(flattening->outer, value) || map_get(&flattening->kept, value))
    return true;
  if (UNSAFE(!defined_in_loop(flattening->inner, value)) ||
      (LLVMIsAPHINode(value) &&
       UNSAFE(LLVMGetInstructionParent(value) == LoopxGetLoopHeader(flattening->inner))))
    return false;
  map_put(flattening->context->arena, &flattening->kept, value, value);
  /* The address is the last operand. */
  bool walks = is_plain_access(value) && add_walk(flattening, value);
  for (unsigned i = 0; i + walks < count_inputs(value); i++)
    if (!keep(flattening, LLVMGetOperand(value, i)))
      return false;
  return true;
}

static bool keep_body(Flattening *flattening) {
  ValueList instructions = loop_instructions(flattening->context, flattening->inner);
  FOR_EACH (instruction, instructions)
    if ((LLVMIsAStoreInst(instruction) || LLVMIsABranchInst(instruction)) &&
        instruction != flattening->columns.test.branch && !keep(flattening, instruction))
      return false;
  return flattening->walks.count;
}

static LLVMValueRef expand_frozen(const Flattening *flattening, LoopxScevRef expression) {
  Context *context = flattening->context;
  LLVMValueRef value = expand_on_entry(context, flattening->outer, expression);
  build_before(context, loop_entry(flattening->outer));
  return LLVMBuildFreeze(context->builder, value, "");
}

static LLVMValueRef expand_trips(const Flattening *flattening, const TripCount *count) {
  Context *context = flattening->context;
  LLVMValueRef backedges = expand_frozen(flattening, count->backedges);
  backedges = LLVMBuildZExt(context->builder, backedges, LLVMInt64TypeInContext(context->llvm), "");
  return LLVMBuildAdd(context->builder, backedges, constant_i64(context, 1), "");
}

static LLVMValueRef build_within(Context *context, LLVMValueRef trips, int64_t greatest) {
  LLVMValueRef backedges = LLVMBuildSub(context->builder, trips, constant_i64(context, 1), "");
  return LLVMBuildICmp(context->builder, LLVMIntULT, backedges, constant_i64(context, greatest),
                       "");
}

static void build_flat_loop(const Flattening *flattening, LoopBody body, ValueList instructions,
                            LLVMValueRef trips) {
  Context *context = flattening->context;
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef first = constant_i64(context, 0);
  ValueList counter = {&first, 1, 1}, unused = {0};
  Repeat repeat = begin_repeat(context, &counter);
  ValueList addresses = {0};
  FOR_EACH (walk, flattening->walks) {
    LLVMValueRef offset =
        LLVMBuildNSWMul(builder, counter.items[0], constant_i64(context, walk.step), "");
    LIST_PUSH(context->arena, addresses, build_offset(context, walk.built_start, offset));
  }
  FOR_EACH (phi, body.phis)
    LIST_PUSH(context->arena, unused, LLVMGetPoison(LLVMTypeOf(phi)));
  ExitTest test = flattening->columns.test;
  Map trip = copy_trip(&body, &unused, &(ExitTestList){&test, 1, 1});
  FOR_EACH (walk, flattening->walks)
    LLVMSetOperand(copy_of(&trip, walk.access), count_inputs(walk.access) - 1,
                   addresses.items[walk_index]);
  FOR_EACH (instruction, instructions) {
    if (map_get(&flattening->kept, instruction) || LLVMIsABranchInst(instruction) ||
        (LLVMIsAPHINode(instruction) && LLVMGetInstructionParent(instruction) == body.header))
      continue;
    LLVMValueRef copy = copy_of(&trip, instruction);
    if (LLVMGetTypeKind(LLVMTypeOf(copy)) != LLVMVoidTypeKind)
      LLVMReplaceAllUsesWith(copy, LLVMGetPoison(LLVMTypeOf(copy)));
    LLVMInstructionEraseFromParent(copy);
  }
  counter.items[0] = LLVMBuildNSWAdd(builder, counter.items[0], constant_i64(context, 1), "");
  end_repeat(context, &repeat, counter,
             LLVMBuildICmp(builder, LLVMIntNE, counter.items[0], trips, ""));
  LLVMBuildBr(builder, flattening->rows.test.leave);
}

static void rewrite(Flattening *flattening) {
  Context *context = flattening->context;
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef rows = expand_trips(flattening, &flattening->rows);
  LLVMValueRef columns = expand_trips(flattening, &flattening->columns);
  for (unsigned i = 0; i < flattening->walks.count; i++) {
    Walk *walk = &flattening->walks.items[i];
    walk->built_start = expand_on_entry(context, flattening->outer, walk->start);
    walk->built_row_step = expand_frozen(flattening, walk->row_step);
  }
  LoopBody body = read_body(context, flattening->inner);
  ValueList instructions = loop_instructions(context, flattening->inner);
  PRECAUTION(drop_declared_scopes(context, loop_instructions(context, flattening->outer)));
  Guard guard = begin_specializing(context, flattening->outer);
  guard_require(&guard, build_within(context, columns, LONGEST_ROW));
  guard_require(&guard, build_within(context, rows, INT32_MAX));
  FOR_EACH (test, flattening->entry_tests) {
    /* It may be poison where an earlier test fails. */
    PRECAUTION(test.condition = LLVMBuildFreeze(builder, test.condition, ""));
    guard_require(&guard,
                  test.stays_if ? test.condition : LLVMBuildNot(builder, test.condition, ""));
  }
  FOR_EACH (walk, flattening->walks) {
    LLVMValueRef row = LLVMBuildMul(builder, columns, constant_i64(context, walk.step), "");
    guard_require(&guard, LLVMBuildICmp(builder, LLVMIntEQ, walk.built_row_step, row, ""));
  }
  guard_enter(&guard);
  build_flat_loop(flattening, body, instructions, LLVMBuildMul(builder, rows, columns, ""));
}

static bool match(Context *context, LoopxLoopRef outer, Flattening *flattening) {
  /* One of several sweeps in a loop over time steps is left whole, for loopx-nest to tile. */
  LoopxLoopRef parent = LoopxGetParentLoop(outer);
  if (LoopxCountSubLoops(context->function, outer) != 1 ||
      (context->automatic && parent && LoopxCountSubLoops(context->function, parent) > 1))
    return false;
  *flattening = (Flattening){context, outer, .inner = LoopxGetSubLoop(context->function, outer, 0)};
  return is_innermost(context, flattening->inner) && is_perfect(flattening) &&
         !skips_border(context, flattening->inner) && keep_body(flattening);
}

bool can_flatten(Context *context, LoopxLoopRef outer) {
  Flattening flattening;
  return match(context, outer, &flattening);
}

bool flatten_nest(Context *context, LoopxLoopRef outer) {
  Flattening flattening;
  if (!match(context, outer, &flattening) ||
      !decide(context, outer, loop_size(context, outer),
              "flattened with its inner loop, for rows of at most %d elements", LONGEST_ROW))
    return false;
  rewrite(&flattening);
  return true;
}
