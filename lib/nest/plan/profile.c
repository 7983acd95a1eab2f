#include "nest/plan/profile.h"

#include <stdlib.h>

#define CALL_CYCLES 24.0

typedef LIST(unsigned) IndexList;

unsigned loop_index(const Profile *profile, const Node *loop) {
  unsigned i = 0;
  while (i < profile->count &&
         (profile->loops[i]->iterator != loop->iterator || profile->loops[i]->mode != loop->mode))
    i++;
  return i;
}

LoopSet loop_set(const Profile *profile, const Node *loop) {
  return loop && loop_index(profile, loop) < profile->count ? 1U << loop_index(profile, loop) : 0;
}

static LoopSet loops_above(const Profile *profile, const Node *node, const Node *end) {
  LoopSet set = 0;
  for (; node != end && is_loop(node); node = node->parent)
    set |= loop_set(profile, node);
  return set;
}

Timing timing_of(const Nest *nest, const Expr *expr) {
  bool is_float = is_floating(expr->type), is_double = size_of(nest, expr->type) == 8;
  switch (expr->opcode) {
  case LLVMFAdd:
  case LLVMFSub:
    return (Timing){0.4, 3};
  case LLVMFMul:
  case LLVMMul:
    return (Timing){0.5, 3};
  case LLVMFDiv:
    return (Timing){is_double ? 4.5 : 3, is_double ? 13 : 10};
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMSRem:
  case LLVMURem:
    return division_may_trap(expr) ? (Timing){6, 12} : (Timing){2, 8};
  case LLVMFNeg:
  case LLVMFreeze:
  case LLVMBitCast:
  case LLVMGetElementPtr:
    return (Timing){0.05, 0};
  case LLVMSIToFP:
  case LLVMUIToFP:
  case LLVMFPToSI:
  case LLVMFPToUI:
  case LLVMFPExt:
  case LLVMFPTrunc:
    return (Timing){0.7, 4};
  case LLVMCall:
    if (expr->is_square_root || expr->detail == intrinsic_named("llvm.sqrt"))
      return (Timing){is_double ? 8 : 5, is_double ? 20 : 14};
    if (expr->detail == intrinsic_named("llvm.fmuladd") ||
        expr->detail == intrinsic_named("llvm.fma"))
      return (Timing){nest->target.fused_multiply_add ? 0.5 : 0.8, 4};
    return expr->detail ? (Timing){0.5, is_float ? 3 : 1.5}
                        : (Timing){CALL_CYCLES, 2 * CALL_CYCLES};
  case LLVMFRem:
    return (Timing){CALL_CYCLES, 2 * CALL_CYCLES};
  case LLVMFCmp:
    return (Timing){0.5, 2};
  default:
    return (Timing){0.3, is_float ? 2 : 1};
  }
}

bool stays_scalar(const Expr *expr) {
  return division_may_trap(expr) || expr->opcode == LLVMFRem ||
         (expr->opcode == LLVMCall && !expr->detail && !expr->is_square_root);
}

bool is_in_register(const Profile *profile, const Operation *operation) {
  return is_temporary(operation->expr) && operation->expr->array->rank == 0 &&
         is_under(scope_of(operation->statement, operation->expr->array), profile->loop);
}

static const void *key_of(const Expr *expr) {
  return expr->array ? (const void *)expr->array : expr;
}

static IndexList operations_like(const Profile *profile, const Expr *expr) {
  const IndexList *alike = map_get(&profile->alike, key_of(expr));
  return alike ? *alike : (IndexList){0};
}

static void push_operation(Profile *profile, Operation operation) {
  Arena *arena = profile->nest->arena;
  IndexList *alike = map_get(&profile->alike, key_of(operation.expr));
  if (!alike) {
    alike = NEW(arena, IndexList);
    map_put(arena, &profile->alike, key_of(operation.expr), alike);
  }
  LIST_PUSH(arena, *alike, profile->operations.count);
  LIST_PUSH(arena, profile->operations, operation);
}

static Operation *find_operation(const Profile *profile, const Expr *expr, bool stores,
                                 LoopSet around) {
  IndexList alike = operations_like(profile, expr);
  for (unsigned i = alike.count; i-- > 0;) {
    Operation *operation = &profile->operations.items[alike.items[i]];
    if (operation->stores == stores && (around == ~0U || operation->around == around) &&
        same_access(operation->expr, expr))
      return operation;
  }
  return NULL;
}

static void describe_access(Profile *profile, Operation *operation) {
  Nest *nest = profile->nest;
  const Expr *access = operation->expr;
  for (unsigned i = 0; i < profile->count; i++) {
    Iterator iterator = profile->loops[i]->iterator;
    if (access->array->kind != ARRAY_OPAQUE && access_uses(access, iterator))
      operation->varies |= 1U << i;
    if (!access_stride(nest, access, iterator, &operation->strides[i]))
      operation->strides[i] = UNKNOWN_STRIDE;
  }
  if (is_temporary(access))
    operation->varies |= loops_above(profile, scope_of(operation->statement, access->array), NULL);
  IndexList alike = operations_like(profile, access);
  FOR_EACH (index, alike) {
    const Operation *earlier = &profile->operations.items[index];
    operation->repeats_array |= earlier->varies == operation->varies &&
                                earlier->expr->kind == EXPR_ACCESS &&
                                !(operation->stores && !earlier->stores);
  }
}

static void add_operation(Profile *profile, const Node *statement, Expr *expr, bool stores,
                          ReferenceList references) {
  Nest *nest = profile->nest;
  Operation operation = {
      .expr = expr, .statement = statement, .stores = stores, .bytes = size_of(nest, expr->type)};
  operation.around = loops_above(profile, statement->parent, profile->loop);
  if (find_operation(profile, expr, stores, operation.around))
    return;
  FOR_EACH (operand, expr->operands) {
    const Operation *source = find_operation(profile, operand, false, ~0U);
    operation.varies |= source ? source->varies : 0;
    if (expr->kind != EXPR_ACCESS && LLVMGetTypeKind(operand->type) != LLVMPointerTypeKind &&
        expr->opcode != LLVMTrunc)
      operation.bytes = MAX(operation.bytes, size_of(nest, operand->type));
    /* Arithmetic on what the loop writes is different each time. */
    if (operand->array && expr->kind != EXPR_ACCESS && source && !is_in_register(profile, source))
      FOR_EACH (reference, references)
        if (reference.writes && same_access(reference.access, operand))
          operation.varies = ~0U;
  }
  for (unsigned i = 0; i < profile->count; i++)
    operation.varies |= (LoopSet)poly_uses(expr->poly, profile->loops[i]->iterator) << i;
  if (expr->kind == EXPR_ACCESS)
    describe_access(profile, &operation);
  const Operation *definition = stores ? find_operation(profile, statement->value, false, ~0U)
                                       : find_operation(profile, expr, true, ~0U);
  if (is_in_register(profile, &operation) && definition && !statement->predicate)
    operation.varies = definition->varies;
  push_operation(profile, operation);
}

static bool is_reorderable(const Expr *link) {
  if (is_floating(link->type) && link->kind == EXPR_INSTRUCTION)
    return LLVMCanValueUseFastMathFlags(link->value) &&
           LLVMGetFastMathFlags(link->value) & LLVMFastMathAllowReassoc;
  return link->opcode == LLVMAdd || link->opcode == LLVMSub || link->opcode == LLVMAnd ||
         link->opcode == LLVMOr || link->opcode == LLVMXor || link->opcode == LLVMSelect ||
         link->opcode == LLVMCall;
}

/* Follows a loaded value through the statements to a store, and marks the links on the way. */
static bool follow_chain(Profile *profile, unsigned load, unsigned store, Chain *chain) {
  Operation *operations = profile->operations.items;
  double *ready = NEW_ARRAY(profile->nest->arena, double, profile->operations.count);
  unsigned *source = NEW_ARRAY(profile->nest->arena, unsigned, profile->operations.count);
  ready[load] = 1;
  for (unsigned i = load + 1; i <= store; i++) {
    const Expr *expr = operations[i].expr;
    const Operation *inputs[4] = {NULL};
    if (operations[i].stores)
      inputs[0] =
          find_operation(profile, operations[i].statement->value, false, operations[i].around);
    else if (expr->kind == EXPR_ACCESS && !expr->operands.count)
      inputs[0] = find_operation(profile, expr, true, ~0U);
    for (unsigned j = 0; j < MIN(expr->operands.count, 3); j++)
      inputs[j + 1] = find_operation(profile, expr->operands.items[j], false, operations[i].around);
    double latency = expr->kind != EXPR_ACCESS ? timing_of(profile->nest, expr).latency
                                               : 5.0 * expr->operands.count;
    for (unsigned j = 0; j < COUNT_OF(inputs); j++) {
      unsigned at = inputs[j] ? (unsigned)(inputs[j] - operations) : i;
      if (at < i && ready[at] && ready[at] + latency > ready[i]) {
        ready[i] = ready[at] + latency;
        source[i] = at;
      }
    }
  }
  chain->latency = ready[store] - 1;
  chain->reorderable = chain->distance == 0;
  for (unsigned i = store; ready[store] && i != load; i = source[i]) {
    operations[i].chains |= 1U << profile->chains.count;
    chain->reorderable &=
        operations[i].expr->kind == EXPR_ACCESS || is_reorderable(operations[i].expr);
  }
  operations[load].chains |= (uint32_t)(ready[store] > 0) << profile->chains.count;
  return ready[store] > 0;
}

static void add_chain(Profile *profile, unsigned load_index, unsigned store_index) {
  Nest *nest = profile->nest;
  const Operation *load = &profile->operations.items[load_index],
                  *store = &profile->operations.items[store_index];
  Chain chain = {.indexed_by = store->varies, .around = store->around};
  int64_t bytes;
  if (same_access(load->expr, store->expr)) {
    chain.carried_by = ~store->varies;
  } else if (store->expr->array->kind != ARRAY_OPAQUE &&
             (store->expr->array->kind != ARRAY_ROWS ||
              poly_equal(load->expr->subscripts[0], store->expr->subscripts[0]))) {
    Poly gap =
        POLY(subtract, nest, access_offset(nest, store->expr), access_offset(nest, load->expr));
    for (unsigned i = 0; i < profile->count; i++) {
      Poly stride =
          POLY(coefficient, nest, access_offset(nest, store->expr), profile->loops[i]->iterator);
      Poly rest, steps = stride.count ? POLY(divide, nest, gap, stride, &rest) : gap;
      bytes = poly_factor(steps, 0);
      if (stride.count && !rest.count && poly_is_constant(steps) && bytes > 0 &&
          (!chain.distance || bytes <= chain.distance)) {
        chain.carried_by = (bytes == chain.distance ? chain.carried_by : 0) | 1U << i;
        chain.distance = bytes;
      }
    }
  }
  if (chain.carried_by && profile->chains.count < MAX_CHAINS &&
      follow_chain(profile, load_index, store_index, &chain))
    LIST_PUSH(nest->arena, profile->chains, chain);
}

static void add_trail(Profile *profile, const Expr *load, const Expr *store, bool is_conditional) {
  Trail trail = {.is_conditional = is_conditional};
  for (unsigned dimension = 0; dimension < store->array->rank; dimension++) {
    int64_t distance;
    if (!poly_distance(store->subscripts[dimension], load->subscripts[dimension], &distance))
      return;
    for (unsigned i = 0; i < profile->count; i++)
      if (llabs(poly_factor(store->subscripts[dimension], profile->loops[i]->iterator)) == 1)
        trail.behind[i] =
            distance * poly_factor(store->subscripts[dimension], profile->loops[i]->iterator);
  }
  if (!is_temporary(store) && !store->array->by_bytes && !same_access(load, store))
    LIST_PUSH(profile->nest->arena, profile->trails, trail);
}

static void relate_to_loads(Profile *profile, unsigned store_index) {
  const Operation *store = &profile->operations.items[store_index];
  IndexList alike = operations_like(profile, store->expr);
  FOR_EACH (index, alike) {
    const Operation *load = &profile->operations.items[index];
    if (index >= store_index || load->stores)
      continue;
    add_chain(profile, index, store_index);
    add_trail(profile, load->expr, store->expr,
              store->statement->predicate || load->statement->predicate);
  }
}

static bool is_read_outside_chains(const Profile *profile, const Expr *access) {
  IndexList alike = operations_like(profile, access);
  FOR_EACH (index, alike)
    if (!profile->operations.items[index].stores && !profile->operations.items[index].chains)
      return true;
  return false;
}

static void add_loops_above(Profile *profile, Node *loop) {
  if (!is_loop(loop))
    return;
  add_loops_above(profile, loop->parent);
  if (profile->count < MAX_LOOPS && loop_index(profile, loop) == profile->count) {
    profile->trips[profile->count] =
        loop->mode == LOOP_SEQUENTIAL ? expected_trips(profile->nest, loop) : loop->extent;
    profile->loops[profile->count++] = loop;
  }
}

Profile *profile_loop(Nest *nest, Node *loop) {
  Profile *profile = NEW(nest->arena, Profile);
  *profile = (Profile){
      .nest = nest, .loop = loop, .runs = expected_runs(nest, loop) * expected_trips(nest, loop)};
  add_loops_above(profile, loop);
  profile->depth = profile->count;
  NodeList nodes = nodes_under(nest, loop);
  FOR_EACH (node, nodes)
    add_loops_above(profile, node);
  ReferenceList references = references_under(nest, loop);
  FOR_EACH (node, nodes) {
    ExprSet set = {0};
    if (!node->target)
      continue;
    collect_node_exprs(nest, node, &set);
    FOR_EACH (expr, set.exprs)
      add_operation(profile, node, expr, false, references);
    add_operation(profile, node, node->target, true, references);
  }
  FOR_EACH (store, profile->operations)
    if (store.stores && !is_in_register(profile, &store))
      relate_to_loads(profile, store_index);
  FOR_EACH (store, profile->operations)
    profile->operations.items[store_index].is_read =
        store.stores && is_read_outside_chains(profile, store.expr);
  return profile;
}

bool has_recurrence(const Profile *profile) {
  FOR_EACH (chain, profile->chains)
    if (chain.carried_by & loop_set(profile, profile->loop))
      return true;
  return false;
}
