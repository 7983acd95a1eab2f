/* Copies a nest for each value of its root, and unrolls the loops that then have a small count. */
#include "analysis/pragma.h"
#include "emit/body.h"
#include "emit/build.h"
#include "emit/widen.h"
#include "passes/specialize/specialize.h"
#include "version/copies.h"

enum { MAX_DERIVATION_DEPTH = 4 };

/* Maps what was computed from the root ahead of the nest to the same computed from its value. */
static LLVMValueRef derive(Context *context, LoopxValueMapRef map, LLVMValueRef value,
                           unsigned depth) {
  LLVMValueRef mapped = LoopxGetMappedValue(map, value);
  if (mapped != value || depth == MAX_DERIVATION_DEPTH || !is_widenable(value) ||
      opcode_of(value) == LLVMFreeze)
    return mapped;
  LLVMValueRef *inputs = NEW_ARRAY(context->arena, LLVMValueRef, count_inputs(value));
  bool differs = false;
  for (unsigned i = 0; i < count_inputs(value); i++) {
    inputs[i] = derive(context, map, LLVMGetOperand(value, i), depth + 1);
    differs |= inputs[i] != LLVMGetOperand(value, i);
  }
  if (differs)
    LoopxMapValue(map, value, build_like(context, value, inputs, true));
  return LoopxGetMappedValue(map, value);
}

static ValueList inputs_of(Context *context, LoopxLoopRef nest) {
  ValueList inputs = {0}, instructions = loop_instructions(context, nest);
  FOR_EACH (instruction, instructions)
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
      LLVMValueRef operand = LLVMGetOperand(instruction, i);
      if (LLVMIsAInstruction(operand) && !defined_in_loop(nest, operand))
        LIST_PUSH(context->arena, inputs, operand);
    }
  return inputs;
}

unsigned specialized_kind(Context *context) {
  return LLVMGetMDKindIDInContext(context->llvm, SPECIALIZED_MARK, strlen(SPECIALIZED_MARK));
}

int64_t mark_of(LoopxLoopRef loop) {
  int64_t mark = 0;
  return LoopxGetLoopOption(loop, SPECIALIZED_MARK, &mark) ? mark : 0;
}

/* Takes the outermost marked loops whose counts are known by now. None lies inside another. */
static void find_unrollable(Context *context, LoopxLoopRef parent, LoopList *loops) {
  for (unsigned i = 0; i < LoopxCountSubLoops(context->function, parent); i++) {
    LoopxLoopRef loop = LoopxGetSubLoop(context->function, parent, i);
    if (mark_of(loop) == MARK_TO_UNROLL && LoopxIsLoopSimplified(loop) &&
        LoopxGetMaxBackedgeCount(context->function, loop) <= GREATEST_VALUE)
      LIST_PUSH(context->arena, *loops, loop);
    else
      find_unrollable(context, loop, loops);
  }
}

/* Returns whether it unrolled anything. */
static bool unroll_one_level(Context *context, unsigned *budget) {
  typedef struct {
    LoopBody body;
    unsigned trips;
  } Unrolling;
  LIST(Unrolling) unrollings = {0};
  LoopList loops = {0};
  find_unrollable(context, NULL, &loops);
  FOR_EACH (loop, loops) {
    unsigned trips = (unsigned)LoopxGetMaxBackedgeCount(context->function, loop) + 1;
    unsigned growth = (trips - 1) * loop_size(context, loop);
    if (growth > *budget)
      continue;
    *budget -= growth;
    LIST_PUSH(context->arena, unrollings, (Unrolling){read_body(context, loop), trips});
  }
  FOR_EACH (unrolling, unrollings) {
    ValueList state = open_entry(&unrolling.body);
    for (unsigned i = 0; i < unrolling.trips; i++)
      copy_trip(&unrolling.body, &state, NULL);
    LLVMBuildUnreachable(context->builder);
  }
  return unrollings.count;
}

/* Unrolling has made some loops innermost. Each change leaves the loop info stale. */
static bool pack_one_loop(Context *context) {
  LoopList loops = loops_of_nest(context, NULL);
  FOR_EACH (loop, loops) {
    if (mark_of(loop) != MARK_TO_PACK || !LoopxIsLoopSimplified(loop))
      continue;
    LoopxAddLoopOption(LLVMGetBasicBlockTerminator(LoopxGetLoopLatch(loop)), SPECIALIZED_MARK,
                       MARK_SEEN);
    if (pack_stores(context, loop))
      return true;
  }
  return false;
}

/* LLVM does better with a longer loop whose count it knows. */
bool unrolls(const Version *version, LoopxLoopRef loop) {
  enum { SHORT = 4 };
  return (version->unroll_all ||
          (is_innermost(version->context, loop) && version->value <= SHORT)) &&
         is_counted_by(version->context, loop, version->root);
}

typedef struct {
  LLVMValueRef branch;
  int marks[MAX_VALUES];
} Latch;

void version_nest(Version version, LoopxLoopRef nest, const Evidence *evidence, unsigned budget) {
  Context *context = version.context;
  ValueList inputs = inputs_of(context, nest);
  LIST(Latch) latches = {0};
  LoopList loops = loops_of_nest(context, nest);
  FOR_EACH (loop, loops) {
    if (!LoopxGetLoopLatch(loop))
      continue;
    Latch latch = {.branch = LLVMGetBasicBlockTerminator(LoopxGetLoopLatch(loop))};
    for (unsigned i = 0; i < evidence->count; i++) {
      version.value = evidence->values[i];
      latch.marks[i] = unrolls(&version, loop) ? MARK_TO_UNROLL : MARK_TO_PACK;
    }
    LIST_PUSH(context->arena, latches, latch);
  }
  Guard guard = begin_specializing(context, nest);
  LLVMValueRef root = version.root;
  PRECAUTION(root = LLVMBuildFreeze(context->builder, root, ""));
  LLVMValueRef choice = LLVMBuildSwitch(context->builder, root, guard.fallback, 0);
  LLVMSetMetadata(choice, specialized_kind(context),
                  LLVMMetadataAsValue(context->llvm, LLVMMDNodeInContext2(context->llvm, NULL, 0)));
  for (unsigned i = 0; i < evidence->count; i++) {
    LLVMValueRef value = constant_of(LLVMTypeOf(version.root), evidence->values[i]);
    LLVMBasicBlockRef block = new_block(context, "specialized");
    LLVMAddCase(choice, value, block);
    build_at_end(context, block);
    LoopxValueMapRef map = LoopxCreateValueMap();
    LoopxMapValue(map, version.root, value);
    FOR_EACH (input, inputs)
      derive(context, map, input, 0);
    guard_copy_loop(&guard, map);
    FOR_EACH (latch, latches) {
      LoopxAddLoopOption(LoopxGetMappedValue(map, latch.branch), SPECIALIZED_MARK, latch.marks[i]);
      /* Most guessed copies never run, so they are not worth copying again. */
      if (evidence->is_guess && context->weigh_cost)
        mark_done(LoopxGetMappedValue(map, latch.branch));
    }
    LoopxDisposeValueMap(map);
  }
  FOR_EACH (latch, latches)
    if (evidence->rules_out_large)
      mark_done(latch.branch);
  do
    refresh_function(context, "instsimplify,simplifycfg,instsimplify");
  while (unroll_one_level(context, &budget) || pack_one_loop(context));
}

Guard begin_specializing(Context *context, LoopxLoopRef nest) {
  Guard guard = guard_begin(context, nest);
  FOR_EACH (branch, guard.latch_branches)
    LoopxAddLoopOption(branch, SPECIALIZED_MARK, MARK_SEEN);
  guard.latch_branches.count = 0;
  return guard;
}
