/* The figures are those of a recent out-of-order core. Only their ratios matter. */
#include "nest/plan/cost.h"

#include "nest/dependence.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_LOOPS = 32, LINE_BYTES = 64, ADDRESS_REGISTERS = 11, MAX_CHAINS = 12 };

/* Past these a tile is refused: its code would be large, and its speed hard to foresee. */
enum { MAX_TILE_OPERATIONS = 400, MAX_STREAMS = 26 };

#define LOADS_PER_CYCLE 2.0
#define OPERATIONS_PER_CYCLE 5.0
#define LOOP_OPERATIONS 6.0
#define SHUFFLE_CYCLES 0.5
#define BRANCH_CYCLES 1.5
#define CALL_CYCLES 24.0
#define STALL_CYCLES 15.0
#define FORWARDING_CYCLES 6.0
#define L2_BYTES_PER_CYCLE 48.0
#define FAR_BYTES_PER_CYCLE 20.0
#define COLUMN_BYTES_PER_CYCLE 12.0
#define LINE_CYCLES 1.5
#define UNKNOWN_STRIDE INT64_MAX

typedef uint32_t LoopSet;

typedef struct {
  Expr *expr;
  const Node *statement;
  bool stores;
  bool repeats_array; /* An earlier access brings in the same lines. */
  LoopSet around;     /* The unrolled and vector loops that it is in. */
  LoopSet varies;     /* The loops along which its value or address changes. */
  int64_t strides[MAX_LOOPS];
  unsigned bytes;
  uint32_t chains; /* Those that it is a link of. */
} Operation;

/* A value that an iteration of some loop computes from the one before. */
typedef struct {
  LoopSet carried_by, indexed_by, around;
  double latency;
  int64_t distance;
  bool reorderable;
} Chain;

/* A load that follows a store through one array, this many iterations behind it along each loop. */
typedef struct {
  int64_t behind[MAX_LOOPS];
  bool is_conditional;
} Trail;

struct Profile {
  Nest *nest;
  Node *loop;
  Node *loops[MAX_LOOPS]; /* Outermost first, and then the unrolled and vector ones. */
  double trips[MAX_LOOPS];
  unsigned count, depth;
  double runs;
  LIST(Operation) operations;
  LIST(Chain) chains;
  LIST(Trail) trails;
};

static unsigned index_of(const Profile *profile, const Node *loop) {
  unsigned i = 0;
  while (i < profile->count &&
         (profile->loops[i]->iterator != loop->iterator || profile->loops[i]->mode != loop->mode))
    i++;
  return i;
}

static LoopSet set_of(const Profile *profile, const Node *loop) {
  return loop && index_of(profile, loop) < profile->count ? 1U << index_of(profile, loop) : 0;
}

static LoopSet loops_above(const Profile *profile, const Node *node, const Node *end) {
  LoopSet set = 0;
  for (; node != end && is_loop(node); node = node->parent)
    set |= set_of(profile, node);
  return set;
}

typedef struct {
  double throughput, latency;
} Timing;

static Timing timing_of(const Nest *nest, const Expr *expr) {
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

/* Calls and integer divisions are made lane by lane. */
static bool stays_scalar(const Expr *expr) {
  return division_may_trap(expr) || expr->opcode == LLVMFRem ||
         (expr->opcode == LLVMCall && !expr->detail && !expr->is_square_root);
}

static bool is_register(const Profile *profile, const Operation *operation) {
  return is_temporary(operation->expr) && operation->expr->array->rank == 0 &&
         is_under(scope_of(operation->statement, operation->expr->array), profile->loop);
}

static Operation *find_operation(const Profile *profile, const Expr *expr, bool stores,
                                 LoopSet around) {
  for (unsigned i = profile->operations.count; i-- > 0;) {
    Operation *operation = &profile->operations.items[i];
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
  FOR_EACH (earlier, profile->operations)
    operation->repeats_array |=
        earlier.expr->array == access->array && earlier.varies == operation->varies &&
        earlier.expr->kind == EXPR_ACCESS && !(operation->stores && !earlier.stores);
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
    FOR_EACH (reference, references)
      if (reference.writes && expr->kind != EXPR_ACCESS && same_access(reference.access, operand) &&
          source && !is_register(profile, source))
        operation.varies = ~0U;
  }
  for (unsigned i = 0; i < profile->count; i++)
    operation.varies |= (LoopSet)poly_uses(expr->poly, profile->loops[i]->iterator) << i;
  if (expr->kind == EXPR_ACCESS)
    describe_access(profile, &operation);
  const Operation *definition = stores ? find_operation(profile, statement->value, false, ~0U)
                                       : find_operation(profile, expr, true, ~0U);
  if (is_register(profile, &operation) && definition && !statement->predicate)
    operation.varies = definition->varies;
  LIST_PUSH(nest->arena, profile->operations, operation);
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

static void add_loops_above(Profile *profile, Node *loop) {
  if (!is_loop(loop))
    return;
  add_loops_above(profile, loop->parent);
  if (profile->count < MAX_LOOPS && index_of(profile, loop) == profile->count) {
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
    for (unsigned i = 0; store.stores && !is_register(profile, &store) && i < store_index; i++)
      if (!profile->operations.items[i].stores &&
          profile->operations.items[i].expr->array == store.expr->array) {
        add_chain(profile, i, store_index);
        add_trail(profile, profile->operations.items[i].expr, store.expr,
                  store.statement->predicate || profile->operations.items[i].statement->predicate);
      }
  return profile;
}

bool has_recurrence(const Profile *profile) {
  FOR_EACH (chain, profile->chains)
    if (chain.carried_by & set_of(profile, profile->loop))
      return true;
  return false;
}

/* One iteration of the inner loop, under a plan. */
typedef struct {
  const Profile *profile;
  const Plan *plan;
  const Target *target;
  double copies[MAX_LOOPS];
  LoopSet added, inner;
  uint32_t serial_chains;
  bool by_llvm; /* It reorders what may be reordered. */
  double loads, stores, arithmetic, operations, traffic, registers, streams;
  double shared; /* Vectors that stay in registers while the jammed rows use them. */
} Tally;

static double copies_in(const Tally *tally, LoopSet set) {
  double copies = 1;
  for (; set; set &= set - 1)
    copies *= tally->copies[__builtin_ctz(set)];
  return copies;
}

/* The index of the loop that the operation is vectorised along, or -1. */
static int vector_of(const Tally *tally, const Operation *operation, double *lanes) {
  const Profile *profile = tally->profile;
  *lanes = 1;
  for (unsigned i = 0; i < profile->count; i++) {
    bool planned =
        profile->loops[i] == tally->plan->vector && !(operation->chains & tally->serial_chains);
    if (operation->varies >> i & 1 &&
        (planned || (operation->around >> i & 1 && profile->loops[i]->mode == LOOP_VECTOR))) {
      *lanes = planned ? tally->plan->lanes : profile->loops[i]->lanes;
      return (int)i;
    }
  }
  return -1;
}

static bool is_dense(const Operation *access, unsigned loop) {
  return llabs(access->strides[loop]) <= LINE_BYTES / 2;
}

static bool is_packed(const Tally *tally, const Operation *access) {
  const Profile *profile = tally->profile;
  LoopSet needed = tally->inner | set_of(profile, tally->plan->vector);
  return tally->plan->pack && !access->stores && !is_temporary(access->expr) &&
         access->expr->array->kind != ARRAY_OPAQUE &&
         (access->varies & (needed | set_of(profile, tally->plan->jam))) == needed;
}

/* The bytes that the access touches before it comes back to the same ones. */
static double reuse_distance(const Tally *tally, const Operation *access) {
  const Profile *profile = tally->profile;
  unsigned inner = (unsigned)__builtin_ctz(tally->inner);
  double bytes =
      access->bytes * copies_in(tally, access->varies & access->around) * profile->trips[inner];
  bool returned = false;
  for (unsigned i = profile->depth; i-- > 0;) {
    if (i == inner)
      continue;
    returned |= !(access->varies >> i & 1) && profile->trips[i] > tally->copies[i];
    if (access->varies >> i & 1)
      bytes *= returned ? tally->copies[i] : profile->trips[i];
  }
  /* What the nest touches only once is unlikely to be in the level 1 cache already. */
  return returned || profile->loops[inner]->extent ? bytes
                                                   : MAX(bytes, tally->target->l1_bytes + 1.0);
}

static void tally_traffic(Tally *tally, const Operation *access, double elements) {
  if (access->repeats_array || is_temporary(access->expr) ||
      access->expr->array->kind == ARRAY_OPAQUE)
    return;
  LoopSet points = access->varies & (access->around | tally->added), dense = 0;
  for (unsigned i = 0; i < tally->profile->count; i++)
    dense |= (LoopSet)is_dense(access, i) << i;
  double distance = reuse_distance(tally, access), bytes = elements * access->bytes;
  double rows = copies_in(tally, points & ~dense),
         share = is_packed(tally, access) ? tally->plan->rows / 96.0 : 1;
  if (dense & tally->inner) {
    tally->streams += rows;
    if (distance > tally->target->l1_bytes)
      tally->traffic +=
          share * bytes /
          (distance > tally->target->l2_bytes ? FAR_BYTES_PER_CYCLE : L2_BYTES_PER_CYCLE);
    return;
  }
  double lines =
      rows * ceil(bytes / rows / LINE_BYTES) + (bytes > rows * access->bytes ? rows / 2 : 0);
  if (distance * lines * LINE_BYTES / bytes > tally->target->l1_bytes / 2.0)
    tally->traffic += share * lines * LINE_CYCLES;
  if (distance > tally->target->l2_bytes)
    tally->traffic += share * bytes / COLUMN_BYTES_PER_CYCLE;
}

static unsigned transposed_depth(const Tally *tally, const Operation *access, double lanes) {
  const Profile *profile = tally->profile;
  unsigned depth = transpose_depth(profile->nest, access->expr->type, (unsigned)lanes);
  /* Stores cannot wait to be transposed while the array is being read. */
  FOR_EACH (other, profile->operations)
    if (access->stores && !other.stores && other.expr->array == access->expr->array &&
        !other.chains)
      return 0;
  for (unsigned i = 0; depth && !access->statement->predicate && i < profile->count; i++)
    if (llabs(access->strides[i]) == access->bytes &&
        (access->around >> i & 1 || (tally->plan->depth && tally->inner >> i & 1)) &&
        (unsigned)tally->copies[i] % depth == 0)
      return depth;
  return 0;
}

static void tally_access(Tally *tally, const Operation *access, double elements) {
  double lanes, shuffles = 0;
  int vector = vector_of(tally, access, &lanes);
  double vectors = elements / lanes,
         parts = vector < 0 ? 1 : MAX(1, lanes * access->bytes / tally->target->vector_bytes);
  const Node *statement = access->statement;
  bool conditional =
      (statement->predicate || statement->constraints.count) && !is_temporary(access->expr);
  bool masked = vector >= 0 && !is_temporary(access->expr) && !is_packed(tally, access) &&
                (conditional || tally->plan->masked ||
                 (access->around >> vector & 1 && !is_whole(tally->profile->loops[vector])));
  double share = 1;
  if (!(access->varies & tally->inner)) {
    tally->registers += access->stores ? vectors * parts : 0;
    share = 1 / MAX(tally->profile->trips[__builtin_ctz(tally->inner)], 1);
  } else {
    tally_traffic(tally, access, elements);
    if (tally->plan->jam && vector >= 0 && !access->stores &&
        !(access->varies & set_of(tally->profile, tally->plan->jam)))
      tally->shared += vectors * parts;
  }
  int64_t stride =
      vector < 0 || is_temporary(access->expr) ? access->bytes : access->strides[vector];
  unsigned depth = masked ? 0 : transposed_depth(tally, access, lanes);
  if (is_packed(tally, access)) {
    shuffles = lanes * tally->plan->rows / 96;
  } else if (masked && (llabs(stride) != access->bytes || !tally->target->masked_bytes ||
                        access->bytes < tally->target->masked_bytes)) {
    parts = lanes;
    shuffles = lanes * (1 + BRANCH_CYCLES / SHUFFLE_CYCLES);
  } else if (llabs(stride) == access->bytes) {
    shuffles = parts * ((stride < 0) + (masked ? access->stores ? 6 : 1 : 0));
  } else if (depth) {
    shuffles = parts * log2(depth) + lanes / depth / 2;
    parts = lanes / depth;
  } else if (stride > 0 && stride <= 4 * (int64_t)access->bytes && !access->stores) {
    parts *= (double)stride / access->bytes;
    shuffles = 1.5 * parts;
  } else {
    parts = lanes * (access->expr->array->kind == ARRAY_FLAT ? 1 : 1.5);
    shuffles = lanes * (access->expr->array->kind == ARRAY_OPAQUE ? 2.5 : 1.2);
  }
  if (vector < 0 && conditional)
    tally->arithmetic += vectors * BRANCH_CYCLES / (access->stores ? 1 : 4);
  *(access->stores ? &tally->stores : &tally->loads) += share * vectors * parts;
  tally->arithmetic += share * vectors * shuffles * SHUFFLE_CYCLES;
  tally->operations += share * vectors * (parts + shuffles);
}

static void tally_operation(Tally *tally, const Operation *operation) {
  /* Skewed rows are at different places in the inner loop, so they share nothing that moves. */
  Operation skewed;
  if (tally->plan->lag && operation->varies & tally->inner) {
    skewed = *operation;
    skewed.varies |= tally->added;
    operation = &skewed;
  }
  double elements = copies_in(tally, operation->varies & (operation->around | tally->added)), lanes;
  if (operation->expr->kind == EXPR_ACCESS) {
    if (!is_register(tally->profile, operation))
      tally_access(tally, operation, elements);
    return;
  }
  if (!(operation->varies & tally->inner))
    return;
  double count = elements, cycles = timing_of(tally->profile->nest, operation->expr).throughput;
  if (vector_of(tally, operation, &lanes) >= 0 && !stays_scalar(operation->expr)) {
    count *= MAX(1 / lanes, (double)operation->bytes / tally->target->vector_bytes);
    cycles *= operation->expr->opcode == LLVMMul && operation->bytes == 8 ? 4 : 1;
  } else if (lanes > 1 || operation->chains & tally->serial_chains) {
    cycles += 2 * SHUFFLE_CYCLES;
  } else {
    cycles *= (operation->statement->predicate ? 0.5 : 1) *
              (integer_bits(operation->expr->type) && cycles < 1 ? 0.7 : 1);
  }
  tally->arithmetic += count * cycles;
  tally->operations += count;
}

static double longest_chain(Tally *tally) {
  const Profile *profile = tally->profile;
  LoopSet vector = set_of(profile, tally->plan->vector);
  double longest = 0;
  FOR_EACH (chain, profile->chains) {
    if (chain.reorderable && tally->by_llvm && vector)
      continue;
    if (chain.carried_by & vector && !tally->plan->lag && chain.distance < tally->plan->lanes)
      tally->serial_chains |= 1U << chain_index;
    LoopSet links = chain.carried_by & (chain.around | tally->added);
    if (tally->plan->lag)
      links &= ~tally->added;
    double latency = chain.distance > 1
                         ? (chain.latency + FORWARDING_CYCLES) / (double)chain.distance
                         : chain.latency;
    /* The core overlaps the runs of a short loop by itself. */
    double trips = profile->trips[__builtin_ctz(tally->inner)];
    if (chain.carried_by & tally->inner)
      longest = MAX(longest, latency * copies_in(tally, links) *
                                 (profile->depth > 1 ? trips / (trips + 16) : 1));
  }
  return longest;
}

/* A vector load that takes part of what has only just been stored waits for the cache, unless it
   is so little out of step that lowering builds it from registers. */
static double stalled_cycles(const Tally *tally) {
  const Profile *profile = tally->profile;
  const Plan *plan = tally->plan;
  double cycles = 0;
  FOR_EACH (trail, profile->trails) {
    bool straddles = false, is_recent = !plan->lag, is_behind = false;
    for (unsigned i = 0; i < profile->count; i++) {
      const Node *loop = profile->loops[i];
      int64_t behind = trail.behind[i], lanes = loop == plan->vector        ? plan->lanes
                                                : loop->mode == LOOP_VECTOR ? loop->lanes
                                                                            : 0;
      straddles |= lanes && behind % lanes && (llabs(behind) > 2 || trail.is_conditional);
      if (loop == plan->inner || loop == plan->jam || loop->mode == LOOP_UNROLLED)
        is_behind |= behind > 0 && behind >= lanes && behind < 4 * MAX(lanes, 1);
      else if (!lanes && behind && (loop->step == 1 || loop->mode != LOOP_SEQUENTIAL))
        is_recent = false;
    }
    cycles += straddles && is_recent && is_behind ? STALL_CYCLES * MAX(plan->rows, 1) : 0;
  }
  return cycles;
}

static double estimate(const Profile *profile, const Plan *plan, bool by_llvm) {
  Tally tally = {profile, plan, &profile->nest->target, .inner = set_of(profile, plan->inner),
                 .by_llvm = by_llvm};
  if (!tally.inner)
    return INFINITY;
  double waste = 1;
  for (unsigned i = 0; i < profile->count; i++) {
    const Node *loop = profile->loops[i];
    double copies = loop == plan->vector                 ? plan->lanes * plan->vectors
                    : loop == plan->jam                  ? plan->rows
                    : loop == plan->inner && plan->depth ? plan->depth
                                                         : 1;
    tally.copies[i] = i < profile->depth ? copies : loop->extent;
    tally.added |= (LoopSet)(copies > 1) << i;
    /* Left-over iterations run in smaller tiles, at perhaps half the speed. */
    double left_over =
        loop->extent && is_whole(loop) ? loop->extent % (unsigned)copies : (copies - 1) / 2;
    double trips = profile->trips[i];
    if ((plan->masked || plan->overlaps) && loop == plan->vector)
      waste *= (trips + left_over) / MAX(trips, 0.5);
    else
      waste *= (1 + left_over / MAX(trips, copies) * (loop == plan->inner ? 0.4 : 1)) *
               (loop->most_trips && copies > 1 ? 1.3 : 1);
  }
  double latency = longest_chain(&tally);
  for (unsigned i = 0; i < profile->operations.count; i++)
    tally_operation(&tally, &profile->operations.items[i]);
  double operands = MAX(tally.shared, 1) + 1;
  double spilled = MAX(0, tally.registers + operands + !tally.target->fused_multiply_add -
                              tally.target->vector_registers);
  if (tally.added && !by_llvm &&
      (spilled > 1.5 * tally.target->vector_registers ||
       (plan->vector && spilled > 4 && plan->vectors * MAX(plan->rows, 1) > 1) ||
       (tally.operations > MAX_TILE_OPERATIONS && (plan->jam || plan->vectors > 1)) ||
       (tally.streams > MAX_STREAMS && (plan->jam || plan->vectors > 1))))
    return INFINITY;
  double addresses =
      MAX(0, tally.streams - ADDRESS_REGISTERS * tally.target->vector_registers / 16.0);
  latency += spilled > 0 && tally.registers > 0 ? FORWARDING_CYCLES : 0;
  double limits[] = {latency, (tally.loads + spilled + addresses / 2) / LOADS_PER_CYCLE,
                     tally.stores + spilled, tally.arithmetic,
                     (tally.operations + addresses + 2 * spilled + LOOP_OPERATIONS) /
                         OPERATIONS_PER_CYCLE};
  /* A soft maximum: two limits that are both near get in each other's way. */
  double sum = 0;
  for (unsigned i = 0; i < COUNT_OF(limits); i++)
    sum += limits[i] * limits[i] * limits[i] * limits[i];
  double cycles = sqrt(sqrt(sum)) + stalled_cycles(&tally) + tally.traffic;
  /* The ends of a skewed loop run one row at a time. A longer lag leaves more slack. */
  double rows = copies_in(&tally, tally.added),
         trips = MAX(profile->trips[__builtin_ctz(tally.inner)], 1);
  if (plan->lag)
    cycles = cycles * (1 - 0.08 * (double)MIN(plan->lag, 2)) +
             latency * rows * (double)plan->lag * (rows - 1) / trips / 2;
  /* Of plans that are otherwise alike, the one with less code, and with sizes that divide well. */
  return profile->runs * cycles / rows * waste * (1 + tally.operations / 2000) *
         (plan->vector == plan->inner && plan->vectors & (plan->vectors - 1) ? 1.05 : 1) *
         (plan->jam ? 1.05 : 1) * (plan->inner != profile->loop ? 1.03 : 1);
}

double plan_cycles(const Profile *profile, const Plan *plan) {
  return estimate(profile, plan, false);
}

unsigned depth_to_transpose(const Profile *profile, const Plan *plan) {
  unsigned inner = index_of(profile, plan->inner), depth = 0;
  FOR_EACH (operation, profile->operations) {
    if (operation.expr->kind != EXPR_ACCESS || is_temporary(operation.expr) ||
        llabs(operation.strides[inner]) != operation.bytes)
      continue;
    for (unsigned i = 0; i < profile->count; i++) {
      const Node *loop = profile->loops[i];
      if ((loop == plan->vector || loop->mode == LOOP_VECTOR) &&
          llabs(operation.strides[i]) > 4 * (int64_t)operation.bytes)
        depth = MAX(depth, transpose_depth(profile->nest, operation.expr->type,
                                           loop == plan->vector ? plan->lanes : loop->lanes));
    }
  }
  return depth;
}

static bool is_in_source_loop(const Node *loop, Reference reference) {
  return !loop->source || !reference.access->value ||
         defined_in_loop(loop->source, reference.access->value);
}

/* It tells two places in one array apart only if they move together. */
static bool hinders_llvm(Nest *nest, const Node *loop, Reference late, Reference early,
                         const Pairs *near) {
  if (late.access->array == early.access->array && (late.writes || early.writes) &&
      late.access->array->kind == ARRAY_FLAT && is_in_source_loop(loop, late) &&
      is_in_source_loop(loop, early) &&
      poly_uses(
          POLY(subtract, nest, access_offset(nest, late.access), access_offset(nest, early.access)),
          loop->iterator))
    return true;
  return references_conflict(nest, late, early, near);
}

/* LLVM vectorises an innermost loop whose only recurrences may be reordered. */
static bool llvm_vectorizes(Nest *nest, const Profile *profile) {
  Node *loop = profile->loop;
  FOR_EACH (chain, profile->chains)
    if (chain.carried_by & set_of(profile, loop) && !chain.reorderable && chain.distance < 4)
      return false;
  FOR_EACH (operation, profile->operations)
    if (operation.expr->array && operation.expr->kind != EXPR_ACCESS)
      return false;
  ReferenceList references = references_under(nest, loop);
  Pairs later = pairs_apart(nest, loop, 1);
  later.relations[1] =
      POLY(complement, nest, iterator_gap(nest, loop->iterator, loop->iterator, -4));
  FOR_EACH (late, references)
    for (unsigned i = 0; i < late_index && !is_temporary(late.access); i++)
      if (hinders_llvm(nest, loop, late, references.items[i], &later))
        return false;
  return true;
}

static double innermost_cycles(Nest *nest, Node *loop, bool may_vectorize) {
  Profile *profile = profile_loop(nest, loop);
  Plan plan = {.inner = loop};
  double cycles = estimate(profile, &plan, true);
  plan = (Plan){.inner = loop,
                .vector = loop,
                .lanes = natural_lanes(nest, loop),
                .vectors = profile->operations.count < 16 ? 4 : 2};
  if (!may_vectorize || has_loop(loop) || loop->finished || loop->most_trips || !plan.lanes)
    return cycles;
  double vectorized = estimate(profile, &plan, true);
  /* Each run also has its checks, a last few scalar iterations, and any sum across the lanes. */
  double trips = MAX(profile->trips[profile->depth - 1], 1),
         scalar = loop->extent ? loop->extent % plan.lanes : plan.lanes / 2.0;
  vectorized +=
      profile->runs / trips * (profile->chains.count ? 16 : 4) + cycles * MIN(scalar / trips, 1);
  return vectorized < cycles && llvm_vectorizes(nest, profile) ? vectorized : cycles;
}

static double cycles_under(Nest *nest, Node *node, bool may_vectorize) {
  if (is_loop(node) && node->mode == LOOP_SEQUENTIAL && !has_sequential_loop(node))
    return innermost_cycles(nest, node, may_vectorize);
  ExprSet set = {0};
  collect_node_exprs(nest, node, &set);
  double cycles = 0;
  FOR_EACH (expr, set.exprs)
    cycles += timing_of(nest, expr).throughput /
              (node->parent->mode == LOOP_VECTOR && !stays_scalar(expr) ? node->parent->lanes : 1);
  cycles *= cycles ? expected_runs(nest, node) : 0;
  FOR_EACH (child, node->body)
    cycles += cycles_under(nest, child, may_vectorize);
  return cycles;
}

double tree_cycles(Nest *nest, Node *node) { return cycles_under(nest, node, true); }

double original_cycles(Nest *nest) { return cycles_under(nest, nest->root, !nest->reloads); }
