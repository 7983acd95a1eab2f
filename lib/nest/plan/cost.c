/* The cycles that a plan takes. The figures are those of a recent out-of-order core, and only their
   ratios matter. */
#include "nest/plan/profile.h"

#include <math.h>
#include <stdlib.h>

enum { LINE_BYTES = 64, ADDRESS_REGISTERS = 11 };

/* Past these a tile is refused: its code would be large, and its speed hard to foresee. */
enum { MAX_TILE_OPERATIONS = 400, MAX_STREAMS = 26 };

#define LOADS_PER_CYCLE 2.0
#define OPERATIONS_PER_CYCLE 5.0
#define LOOP_OPERATIONS 6.0
#define SHUFFLE_CYCLES 0.5
#define BRANCH_CYCLES 1.5
#define STALL_CYCLES 15.0
#define FORWARDING_CYCLES 6.0
#define L2_BYTES_PER_CYCLE 48.0
#define FAR_BYTES_PER_CYCLE 20.0
#define COLUMN_BYTES_PER_CYCLE 12.0
#define LINE_CYCLES 1.5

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
  LoopSet needed = tally->inner | loop_set(profile, tally->plan->vector);
  return tally->plan->pack && !access->stores && !is_temporary(access->expr) &&
         access->expr->array->kind != ARRAY_OPAQUE &&
         (access->varies & (needed | loop_set(profile, tally->plan->jam))) == needed;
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
  if (access->is_read)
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
        !(access->varies & loop_set(tally->profile, tally->plan->jam)))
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
  /* Jammed rows mix their branches' histories, which are then harder to predict. */
  if (vector < 0 && conditional)
    tally->arithmetic += vectors * BRANCH_CYCLES / (access->stores || tally->plan->jam ? 1 : 4);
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
    if (!is_in_register(tally->profile, operation))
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
  LoopSet vector = loop_set(profile, tally->plan->vector);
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

double estimate_cycles(const Profile *profile, const Plan *plan, bool by_llvm) {
  Tally tally = {profile, plan, &profile->nest->target, .inner = loop_set(profile, plan->inner),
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
  return estimate_cycles(profile, plan, false);
}

unsigned depth_to_transpose(const Profile *profile, const Plan *plan) {
  unsigned inner = loop_index(profile, plan->inner), depth = 0;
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
