/* The channels of one pixel, written out one after another, would be one vector operation if each
   store could not change what the next channel loads. That hangs on a distance between two
   addresses, which is tested where the stores are, since the loop round them is too irregular for
   one test ahead of it:

     if (the loads are clear of the stores) the vector form; else the original statements */
#include "analysis/distance.h"
#include "analysis/target.h"
#include "emit/build.h"
#include "emit/widen.h"
#include "passes/specialize/specialize.h"
#include "support/decision.h"

enum { LEAST_LANES = 3, MAX_LANES = 8, MAX_BUNDLES = 32, MAX_DEPTH = 8, CHECK_COST = 3 };

typedef enum {
  BUNDLE_SAME,      /* One value. */
  BUNDLE_SEPARATE,  /* Unrelated values, inserted one by one. */
  BUNDLE_LOADS,     /* Of consecutive elements. */
  BUNDLE_RELOADS,   /* Of one element. */
  BUNDLE_CARRIED,   /* Phis that hold what the stores wrote in the iteration before. */
  BUNDLE_OPERATION, /* One operation on other bundles. */
} BundleKind;

/* A value for each lane. */
typedef struct Bundle {
  BundleKind kind;
  LLVMValueRef values[MAX_LANES], built;
  struct Bundle **inputs;
  bool needs_check;
} Bundle;

typedef struct {
  Context *context;
  LoopxLoopRef loop;
  LLVMBasicBlockRef header, latch, preheader;
  unsigned lanes, vector_bytes;
  LLVMValueRef stores[MAX_LANES]; /* By address. */
  bool is_ascending;              /* That is their order in the block too. */
  LLVMValueRef first, last;       /* In the block. */
  Map is_late;  /* The stores, the loads between them, and what is computed from those there. */
  Map is_fresh; /* The loads with no other write between them and the stores. */
  LIST(Bundle *) bundles;
  Bundle *stored, *carried;
} Group;

static int64_t size_of(const Group *group, LLVMValueRef access) {
  return (int64_t)LLVMStoreSizeOfType(group->context->layout, access_type(access));
}

static bool find_distance(const Group *group, LLVMValueRef from, LLVMValueRef to, int64_t *bytes) {
  return find_constant_distance(group->context, access_pointer(from), access_pointer(to), bytes);
}

static bool has_effects(LLVMValueRef instruction) {
  return LoopxMayWriteMemory(instruction) || UNSAFE(!LoopxAlwaysContinues(instruction));
}

static bool is_packable_type(LLVMTypeRef type) {
  unsigned bits = integer_bits(type);
  return is_floating(type) || bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

/* The longest run of stores from `first` that fills consecutive elements, with no effect between.
 */
static void find_stores(Group *group) {
  LLVMValueRef found[MAX_LANES];
  int64_t places[MAX_LANES], least = 0, greatest = 0, size = size_of(group, group->first);
  unsigned count = 0;
  for (LLVMValueRef at = group->first; at && count < MAX_LANES; at = LLVMGetNextInstruction(at)) {
    if (!has_effects(at))
      continue;
    int64_t bytes = 0;
    if (!is_plain_access(at) || access_type(at) != access_type(group->first) ||
        !find_distance(group, group->first, at, &bytes) || bytes % size ||
        bytes < -MAX_LANES * size || bytes > MAX_LANES * size)
      return;
    for (unsigned i = 0; i < count; i++)
      if (UNSAFE(places[i] == bytes / size))
        return;
    least = MIN(least, bytes / size);
    greatest = MAX(greatest, bytes / size);
    places[count] = bytes / size;
    found[count++] = at;
    if (greatest - least + 1 != count || count * size > group->vector_bytes ||
        (count > 4 && count < MAX_LANES))
      continue;
    group->lanes = count;
    group->last = at;
    group->is_ascending = true;
    for (unsigned i = 0; i < count; i++) {
      group->stores[places[i] - least] = found[i];
      group->is_ascending &= places[i] == i;
    }
  }
}

static void mark_region(Group *group) {
  Arena *arena = group->context->arena;
  for (LLVMValueRef at = LLVMGetPreviousInstruction(group->first); at && !has_effects(at);
       at = LLVMGetPreviousInstruction(at))
    map_put(arena, &group->is_fresh, at, at);
  for (LLVMValueRef at = group->first; at != LLVMGetNextInstruction(group->last);
       at = LLVMGetNextInstruction(at)) {
    bool is_late = has_effects(at) || LoopxMayReadMemory(at);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++)
      is_late |= map_get(&group->is_late, LLVMGetOperand(at, i)) != NULL;
    map_put(arena, &group->is_fresh, at, at);
    if (is_late)
      map_put(arena, &group->is_late, at, at);
  }
}

static bool is_stored(const Group *group, LLVMValueRef value) {
  for (unsigned i = 0; i < group->lanes; i++)
    if (LLVMGetOperand(group->stores[i], 0) == value)
      return true;
  return false;
}

/* The vector form computes nothing but what is stored. */
static bool is_self_contained(const Group *group) {
  FOR_EACH_INSTRUCTION (instruction, LLVMGetInstructionParent(group->first)) {
    if (!map_get(&group->is_late, instruction))
      continue;
    if (is_plain_access(instruction)
            ? UNSAFE(map_get(&group->is_late, access_pointer(instruction)) != NULL)
            : !is_widenable(instruction))
      return false;
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use))
      if (UNSAFE(!map_get(&group->is_late, LLVMGetUser(use)) && !is_stored(group, instruction)))
        return false;
  }
  return true;
}

static bool has_late_value(const Group *group, const Bundle *bundle) {
  for (unsigned i = 0; i < group->lanes; i++)
    if (map_get(&group->is_late, bundle->values[i]))
      return true;
  return false;
}

static bool are_loads(const Group *group, const Bundle *bundle, int64_t step) {
  for (unsigned i = 0; i < group->lanes; i++) {
    LLVMValueRef load = bundle->values[i];
    int64_t bytes = 0;
    if (!is_plain_access(load) || UNSAFE(!map_get(&group->is_fresh, load)) ||
        !is_packable_type(LLVMTypeOf(load)) ||
        !find_distance(group, bundle->values[0], load, &bytes) ||
        bytes != step * i * size_of(group, load))
      return false;
  }
  return true;
}

static bool are_carried(const Group *group, const Bundle *bundle) {
  for (unsigned i = 0; i < group->lanes; i++) {
    LLVMValueRef phi = bundle->values[i];
    if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != group->header ||
        UNSAFE(incoming_from(phi, group->latch) != LLVMGetOperand(group->stores[i], 0)) ||
        UNSAFE(LLVMGetInstructionParent(group->first) != group->latch) || is_stored(group, phi))
      return false;
    for (unsigned j = 0; j < i; j++)
      if (bundle->values[j] == phi)
        return false;
  }
  return !group->carried;
}

static bool are_one_operation(const Group *group, const Bundle *bundle) {
  LLVMValueRef first = bundle->values[0];
  LLVMOpcode opcode = opcode_of(first);
  /* A second freeze might choose another value than the first one's other users see. */
  if (!is_widenable(first) || opcode == LLVMGetElementPtr || UNSAFE(opcode == LLVMFreeze) ||
      !LoopxIsSafeToSpeculate(group->context->function, first, NULL) ||
      LLVMSizeOfTypeInBits(group->context->layout, LLVMTypeOf(first)) * group->lanes >
          UINT64_C(8) * group->vector_bytes)
    return false;
  for (unsigned i = 0; i < group->lanes; i++)
    if (!is_same_operation(first, bundle->values[i]) ||
        !defined_in_loop(group->loop, bundle->values[i]))
      return false;
  return true;
}

static bool are_same(const Group *group, const Bundle *bundle) {
  for (unsigned i = 1; i < group->lanes; i++)
    if (bundle->values[i] != bundle->values[0])
      return false;
  return true;
}

/* Loads that run lane for lane with ascending stores are harmed only by stores ahead of them. */
static bool keeps_pace(const Group *group, const Bundle *loads) {
  return loads->kind == BUNDLE_LOADS && SAFE(group->is_ascending) &&
         SAFE(size_of(group, loads->values[0]) == size_of(group, group->first));
}

/* The stores harm the loads if they begin more than `after` and less than `before` bytes on. */
static void find_harm(const Group *group, const Bundle *loads, int64_t *after, int64_t *before) {
  *after = keeps_pace(group, loads) ? 0 : -size_of(group, group->first) * group->lanes;
  *before = size_of(group, loads->values[0]) * (loads->kind == BUNDLE_LOADS ? group->lanes : 1);
}

static bool check_loads(const Group *group, Bundle *loads) {
  int64_t after = 0, before = 0, bytes = 0;
  find_harm(group, loads, &after, &before);
  if (!has_late_value(group, loads))
    return true;
  if (find_distance(group, loads->values[0], group->stores[0], &bytes))
    return SAFE(bytes <= after || bytes >= before);
  for (unsigned i = 0; i < group->lanes; i++)
    for (unsigned j = 0; j < group->lanes; j++)
      loads->needs_check |=
          LoopxMayModify(group->context->function, group->stores[i], loads->values[j]);
  return true;
}

/* Operand `index` of each of the instructions. Null if that cannot be had ahead of the stores. */
static Bundle *bundle_operands(Group *group, const LLVMValueRef *users, unsigned index,
                               unsigned depth) {
  Arena *arena = group->context->arena;
  Bundle *bundle = NEW(arena, Bundle);
  for (unsigned i = 0; i < group->lanes; i++)
    bundle->values[i] = LLVMGetOperand(users[i], index);
  FOR_EACH (other, group->bundles)
    if (memcmp(other->values, bundle->values, sizeof bundle->values) == 0)
      return other;
  if (group->bundles.count == MAX_BUNDLES)
    return NULL;
  LIST_PUSH(arena, group->bundles, bundle);
  /* Such a value feeds the first store too, so it is not late. */
  if (are_same(group, bundle))
    return bundle;
  if (are_loads(group, bundle, 1) || are_loads(group, bundle, 0)) {
    bundle->kind = are_loads(group, bundle, 1) ? BUNDLE_LOADS : BUNDLE_RELOADS;
    return check_loads(group, bundle) ? bundle : NULL;
  }
  if (are_carried(group, bundle)) {
    bundle->kind = BUNDLE_CARRIED;
    return group->carried = bundle;
  }
  if (depth == MAX_DEPTH || !are_one_operation(group, bundle)) {
    bundle->kind = BUNDLE_SEPARATE;
    return UNSAFE(has_late_value(group, bundle)) ? NULL : bundle;
  }
  bundle->kind = BUNDLE_OPERATION;
  bundle->inputs = NEW_ARRAY(arena, Bundle *, count_inputs(bundle->values[0]));
  for (unsigned i = 0; i < count_inputs(bundle->values[0]); i++) {
    bundle->inputs[i] = bundle_operands(group, bundle->values, i, depth + 1);
    if (!bundle->inputs[i] || (input_stays_scalar(bundle->values[0], i) &&
                               UNSAFE(bundle->inputs[i]->kind != BUNDLE_SAME)))
      return NULL;
  }
  return bundle;
}

/* Without a test to make, LLVM packs the statements itself. Three lanes load and store in two
   pieces. */
static bool pays(const Group *group) {
  int lanes = (int)group->lanes, access_saving = lanes - (lanes == 3 ? 2 : 1);
  int saving = access_saving;
  bool has_check = false;
  FOR_EACH (bundle, group->bundles) {
    has_check |= bundle->needs_check;
    saving -= bundle->needs_check ? CHECK_COST : 0;
    if (bundle->kind == BUNDLE_LOADS)
      saving += access_saving;
    if (bundle->kind == BUNDLE_OPERATION || bundle->kind == BUNDLE_RELOADS)
      saving += lanes - 1;
    for (int i = 0; bundle->kind == BUNDLE_SEPARATE && i < lanes; i++)
      saving -= defined_in_loop(group->loop, bundle->values[i]);
  }
  return has_check && (saving > 0 || !group->context->weigh_cost);
}

static LLVMValueRef build_from_lanes(const Group *group, const LLVMValueRef *values) {
  Context *context = group->context;
  LLVMValueRef vector = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(values[0]), group->lanes));
  for (unsigned i = 0; i < group->lanes; i++)
    vector =
        LLVMBuildInsertElement(context->builder, vector, values[i], constant_i64(context, i), "");
  return vector;
}

static LLVMValueRef build_bundle(const Group *group, Bundle *bundle) {
  Context *context = group->context;
  LLVMValueRef first = bundle->values[0];
  if (bundle->built)
    return bundle->built;
  if (bundle->kind == BUNDLE_SAME)
    return first;
  if (bundle->kind == BUNDLE_SEPARATE)
    return bundle->built = build_from_lanes(group, bundle->values);
  if (bundle->kind == BUNDLE_OPERATION) {
    LLVMValueRef *inputs = NEW_ARRAY(context->arena, LLVMValueRef, count_inputs(first));
    for (unsigned i = 0; i < count_inputs(first); i++)
      inputs[i] = build_bundle(group, bundle->inputs[i]);
    return bundle->built = build_like(context, first, inputs, false);
  }
  LLVMTypeRef type = LLVMTypeOf(first);
  type = bundle->kind == BUNDLE_LOADS ? LLVMVectorType(type, group->lanes) : type;
  bundle->built = LLVMBuildLoad2(context->builder, type, access_pointer(first), "");
  LLVMSetAlignment(bundle->built, LLVMGetAlignment(first));
  return bundle->built;
}

static LLVMValueRef build_harm(const Group *group) {
  Context *context = group->context;
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMIntPtrTypeInContext(context->llvm, context->layout);
  LLVMValueRef harm = constant_of(LLVMInt1TypeInContext(context->llvm), false);
  LLVMValueRef to = LLVMBuildPtrToInt(builder, access_pointer(group->stores[0]), type, "");
  FOR_EACH (bundle, group->bundles) {
    if (!bundle->needs_check)
      continue;
    int64_t after = 0, before = 0;
    find_harm(group, bundle, &after, &before);
    LLVMValueRef from = LLVMBuildPtrToInt(builder, access_pointer(bundle->values[0]), type, "");
    LLVMValueRef excess = LLVMBuildSub(builder, LLVMBuildSub(builder, to, from, ""),
                                       constant_of(type, after + 1), "");
    PRECAUTION(harm = LLVMBuildOr(builder,
                                  LLVMBuildICmp(builder, LLVMIntULT, excess,
                                                constant_of(type, before - after - 1), ""),
                                  harm, ""));
  }
  return harm;
}

/* Uses of a lane's value outside `kept`, which may be null, take it from the vector instead. */
static void use_lanes(const Group *group, const LLVMValueRef *values, LLVMValueRef vector,
                      LLVMBasicBlockRef kept) {
  Context *context = group->context;
  for (unsigned i = 0; i < group->lanes; i++) {
    if (kept && !map_get(&group->is_late, values[i]))
      continue;
    LLVMValueRef lane =
        LLVMBuildExtractElement(context->builder, vector, constant_i64(context, i), "");
    ValueList users = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(values[i]); use; use = LLVMGetNextUse(use))
      if (LLVMGetInstructionParent(LLVMGetUser(use)) != kept)
        LIST_PUSH(context->arena, users, LLVMGetUser(use));
    FOR_EACH (user, users)
      for (unsigned j = 0; j < (unsigned)LLVMGetNumOperands(user); j++)
        if (LLVMGetOperand(user, j) == values[i])
          LLVMSetOperand(user, j, lane);
  }
}

static LLVMValueRef build_carried_phi(const Group *group) {
  Context *context = group->context;
  LLVMValueRef initial[MAX_LANES] = {0};
  for (unsigned i = 0; i < group->lanes; i++)
    initial[i] = incoming_from(group->carried->values[i], group->preheader);
  build_before(context, LLVMGetBasicBlockTerminator(group->preheader));
  LLVMValueRef vector = build_from_lanes(group, initial);
  build_before(context, LLVMGetFirstInstruction(group->header));
  LLVMValueRef phi = LLVMBuildPhi(context->builder, LLVMTypeOf(vector), "");
  LLVMBasicBlockRef preheader = group->preheader;
  LLVMAddIncoming(phi, &vector, &preheader, 1);
  return phi;
}

static void rewrite(Group *group) {
  Context *context = group->context;
  LLVMBuilderRef builder = context->builder;
  for (LLVMValueRef at = group->first, next; at != group->last; at = next) {
    next = LLVMGetNextInstruction(at);
    if (!map_get(&group->is_late, at))
      LoopxMoveBefore(at, group->first);
  }
  if (group->carried)
    group->carried->built = build_carried_phi(group);
  LLVMBasicBlockRef before = LLVMGetInstructionParent(group->first);
  LLVMBasicBlockRef scalar = LoopxSplitBlockBefore(group->first);
  LLVMBasicBlockRef after = LoopxSplitBlockBefore(LLVMGetNextInstruction(group->last));
  LLVMBasicBlockRef packed = new_block(context, "packed");
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
  build_before(context, group->first);
  build_at_end(context, before);
  build_branch(context, build_harm(group), ODDS_UNLIKELY, scalar, packed);

  build_at_end(context, packed);
  LLVMValueRef results[2] = {
      build_splat(context, build_bundle(group, group->stored), group->lanes)};
  LLVMSetAlignment(LLVMBuildStore(builder, results[0], access_pointer(group->stores[0])),
                   LLVMGetAlignment(group->stores[0]));
  LLVMBuildBr(builder, after);
  build_before(context, LLVMGetBasicBlockTerminator(scalar));
  results[1] = build_from_lanes(group, group->stored->values);
  build_before(context, LLVMGetFirstInstruction(after));
  LLVMValueRef result = LLVMBuildPhi(builder, LLVMTypeOf(results[0]), "");
  LLVMAddIncoming(result, results, (LLVMBasicBlockRef[]){packed, scalar}, 2);
  use_lanes(group, group->stored->values, result, scalar);
  if (!group->carried)
    return;
  LLVMAddIncoming(group->carried->built, &result, &after, 1);
  LLVMValueRef body = LLVMGetFirstInstruction(group->header);
  while (LLVMIsAPHINode(body))
    body = LLVMGetNextInstruction(body);
  build_before(context, body);
  use_lanes(group, group->carried->values, group->carried->built, NULL);
}

/* A loop vectoriser does better on a regular loop, unless each run has its own, so short, count. */
static bool is_for_a_vectoriser(Context *context, LoopxLoopRef loop) {
  TripCount count;
  LoopxLoopRef parent = LoopxGetParentLoop(loop);
  if (!find_trip_count(context, loop, &count) || !count.is_only_exit ||
      (parent && !LoopxIsScevInvariant(context->function, count.backedges, parent) &&
       !is_triangular(context, loop)))
    return false;
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions) {
    Induction address;
    if (LLVMIsACallInst(instruction) && !is_widenable(instruction) && !is_annotation(instruction))
      return false;
    if (is_plain_access(instruction) && defined_in_loop(loop, access_pointer(instruction)) &&
        !find_induction(context, loop, access_pointer(instruction), &address))
      return false;
  }
  return true;
}

static bool match(Group *group) {
  if (!is_packable_type(access_type(group->first)))
    return false;
  find_stores(group);
  if (group->lanes < LEAST_LANES)
    return false;
  mark_region(group);
  group->stored = is_self_contained(group) ? bundle_operands(group, group->stores, 0, 0) : NULL;
  return group->stored && pays(group);
}

static bool find_group(Context *context, LoopxLoopRef loop, Group *group) {
  ValueList stores = {0}, accesses = loop_accesses(context, loop);
  FOR_EACH (access, accesses)
    if (LLVMIsAStoreInst(access))
      LIST_PUSH(context->arena, stores, access);
  if (stores.count < LEAST_LANES || !LoopxGetLoopLatch(loop))
    return false;
  unsigned vector_bytes = describe_target(context).vector_bytes;
  FOR_EACH (store, stores) {
    *group = (Group){context,
                     loop,
                     LoopxGetLoopHeader(loop),
                     LoopxGetLoopLatch(loop),
                     LoopxGetLoopPreheader(loop),
                     .vector_bytes = vector_bytes,
                     .first = store};
    if (match(group))
      return true;
  }
  return false;
}

bool pack_stores(Context *context, LoopxLoopRef loop) {
  Group group;
  if (!is_innermost(context, loop) || !find_group(context, loop, &group) ||
      (context->weigh_cost && is_for_a_vectoriser(context, loop)) ||
      !is_worth_code(context, loop) ||
      !decide(context, loop, 4 * group.bundles.count,
              "packed %u neighbouring stores into one, where their loads are clear of them",
              group.lanes))
    return false;
  LoopxAddLoopOption(LLVMGetBasicBlockTerminator(group.latch), SPECIALIZED_MARK, MARK_SEEN);
  rewrite(&group);
  return true;
}
