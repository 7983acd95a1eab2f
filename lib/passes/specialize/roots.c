/* The run-time integers that a nest's inner counts, strides and distances hang on. */
#include "analysis/traits.h"
#include "passes/specialize/specialize.h"

enum { MAX_EXPRESSION_NODES = 40, MAX_ROOTS = 4, MAX_DISTANCE_ACCESSES = 12 };

static void add_loops(Context *context, LoopxLoopRef loop, LoopList *loops) {
  if (loop)
    LIST_PUSH(context->arena, *loops, loop);
  for (unsigned i = 0; i < LoopxCountSubLoops(context->function, loop); i++)
    add_loops(context, LoopxGetSubLoop(context->function, loop, i), loops);
}

LoopList loops_of_nest(Context *context, LoopxLoopRef nest) {
  LoopList loops = {0};
  add_loops(context, nest, &loops);
  return loops;
}

ValueList loop_accesses(Context *context, LoopxLoopRef loop) {
  ValueList accesses = {0}, instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions)
    if (is_plain_access(instruction))
      LIST_PUSH(context->arena, accesses, instruction);
  return accesses;
}

typedef struct {
  LLVMValueRef root;
  unsigned nodes;
  bool is_mixed;  /* It has other unknowns, or is too large to read. */
  bool is_scaled; /* It is not within a few of the root. */
  bool has_recurrence;
} Reading;

static void read_expression(LoopxScevRef expression, Reading *reading) {
  LoopxScevKind kind = LoopxGetScevKind(expression);
  int64_t constant = 0;
  if (++reading->nodes > MAX_EXPRESSION_NODES || kind == LoopxScevOther) {
    reading->is_mixed = true;
  } else if (kind == LoopxScevUnknown) {
    LLVMValueRef value = LoopxGetScevValue(expression);
    unsigned bits = integer_bits(LLVMTypeOf(value));
    reading->is_mixed |= (reading->root && reading->root != value) || bits < 8 || bits > 64 ||
                         LLVMIsAConstant(value);
    reading->root = value;
  } else if (kind == LoopxScevConstant) {
    reading->is_scaled |=
        !get_scev_constant(expression, &constant) || constant < -3 || constant > 3;
  } else {
    reading->has_recurrence |= kind == LoopxScevAddRec;
    reading->is_scaled |=
        kind == LoopxScevUDiv ||
        (kind == LoopxScevMul &&
         (LoopxCountScevOperands(expression) > 2 ||
          !get_scev_constant(LoopxGetScevOperand(expression, 0), &constant) || constant != -1));
    for (unsigned i = 0; i < LoopxCountScevOperands(expression) && !reading->is_mixed; i++)
      read_expression(LoopxGetScevOperand(expression, i), reading);
  }
}

LLVMValueRef root_of(LoopxScevRef expression) {
  Reading reading = {0};
  if (expression)
    read_expression(expression, &reading);
  return reading.is_mixed ? NULL : reading.root;
}

static Reading read_count(Context *context, LoopxLoopRef loop) {
  Reading reading = {0};
  TripCount count;
  if (find_trip_count(context, loop, &count))
    read_expression(count.backedges, &reading);
  else
    reading.is_mixed = true;
  return reading;
}

/* The count of `for (k = 0; k < i; k++)` is bounded by that of the loop over i. */
static LLVMValueRef count_root(Context *context, LoopxLoopRef loop) {
  Reading reading = read_count(context, loop);
  if (reading.is_mixed || reading.is_scaled)
    return NULL;
  if (!reading.root && reading.has_recurrence && LoopxGetParentLoop(loop))
    return count_root(context, LoopxGetParentLoop(loop));
  return reading.root;
}

bool is_counted_by(Context *context, LoopxLoopRef loop, LLVMValueRef root) {
  return count_root(context, loop) == root;
}

bool is_triangular(Context *context, LoopxLoopRef loop) {
  return read_count(context, loop).has_recurrence;
}

bool skips_border(Context *context, LoopxLoopRef loop) {
  TripCount trips;
  if (!find_trip_count(context, loop, &trips))
    return false;
  LoopxScevRef count = trips.backedges;
  while (LoopxCountScevOperands(count) == 1)
    count = LoopxGetScevOperand(count, 0);
  if (LoopxGetScevKind(count) != LoopxScevAdd)
    return false;
  int64_t constant, inner = 0;
  LoopxScevRef first = LoopxGetScevOperand(count, 0), rest = LoopxGetScevOperand(count, 1);
  while (LoopxCountScevOperands(rest) == 1)
    rest = LoopxGetScevOperand(rest, 0);
  if (LoopxGetScevKind(rest) == LoopxScevAdd &&
      LoopxGetScevKind(LoopxGetScevOperand(rest, 0)) == LoopxScevConstant)
    get_constant(LoopxGetScevValue(LoopxGetScevOperand(rest, 0)), &inner);
  return LoopxGetScevKind(first) == LoopxScevConstant &&
         get_constant(LoopxGetScevValue(first), &constant) && (double)constant + (double)inner < -1;
}

static void add_root(Context *context, LoopxLoopRef nest, RootList *roots, Root root) {
  if (!root.value || defined_in_loop(nest, root.value) || roots->count == MAX_ROOTS)
    return;
  FOR_EACH (other, *roots)
    if (other.value == root.value)
      return;
  LIST_PUSH(context->arena, *roots, root);
}

static void add_access_roots(Context *context, LoopxLoopRef nest, LoopxLoopRef loop,
                             RootList *roots) {
  LoopxFunctionRef function = context->function;
  ValueList accesses = loop_accesses(context, loop);
  FOR_EACH (access, accesses) {
    Induction address;
    if (!find_induction(context, loop, access_pointer(access), &address))
      continue;
    add_root(context, nest, roots, (Root){root_of(address.step), USE_STRIDE, loop});
    if (!LLVMIsAStoreInst(access) || accesses.count > MAX_DISTANCE_ACCESSES)
      continue;
    FOR_EACH (load, accesses) {
      LoopxScevRef distance = LoopxGetMinusScev(function, address.evolution,
                                                LoopxGetScev(function, access_pointer(load)));
      if (distance && LoopxIsScevInvariant(function, distance, loop))
        add_root(context, nest, roots, (Root){root_of(distance), USE_DISTANCE, loop});
    }
  }
}

RootList find_roots(Context *context, LoopxLoopRef nest) {
  RootList roots = {0};
  LoopList all = loops_of_nest(context, nest), loops = {0};
  /* A call costs more than a known count or stride saves. */
  FOR_EACH (loop, all)
    if (is_innermost(context, loop) && !(context->weigh_cost && has_call(context, loop)))
      LIST_PUSH(context->arena, loops, loop);
  FOR_EACH (loop, loops)
    if (loop != nest)
      add_root(context, nest, &roots, (Root){count_root(context, loop), USE_COUNT, loop});
  FOR_EACH (loop, loops)
    add_access_roots(context, nest, loop, &roots);
  return roots;
}
