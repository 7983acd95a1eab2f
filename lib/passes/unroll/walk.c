#include "passes/unroll/walk.h"

#include "analysis/cold.h"
#include "analysis/distance.h"
#include "analysis/pragma.h"
#include "analysis/target.h"
#include "analysis/traits.h"
#include "emit/build.h"
#include "emit/integer.h"
#include "emit/unroll.h"
#include "loopx/glue/edit.h"
#include "support/decision.h"

enum { MAX_NODE_BYTES = 1 << 20 };

typedef struct {
  LLVMValueRef node, link; /* The phi, and the load of its next value. */
  unsigned index;          /* Among the phis. */
  int64_t offset;
} Walk;

/* The offset of a load from the node. */
static bool find_field(Context *context, LLVMValueRef node, LLVMValueRef load, int64_t *offset) {
  if (!LLVMIsALoadInst(load) || !SAFE(is_plain_access(load)) ||
      LLVMGetTypeKind(LLVMTypeOf(load)) == LLVMScalableVectorTypeKind ||
      LLVMTypeOf(access_pointer(load)) != LLVMTypeOf(node))
    return false;
  return find_constant_distance(context, node, access_pointer(load), offset) &&
         SAFE(*offset >= 0) && *offset < MAX_NODE_BYTES;
}

static bool find_walk(Context *context, LoopxLoopRef loop, Walk *walk) {
  *walk = (Walk){0};
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop)) {
    walk->node = phi;
    walk->link = incoming_from(phi, LoopxGetLoopLatch(loop));
    if (LLVMTypeOf(phi) == LLVMPointerTypeInContext(context->llvm, 0) &&
        defined_in_loop(loop, walk->link) && find_field(context, phi, walk->link, &walk->offset))
      return true;
    walk->index++;
  }
  return false;
}

static LLVMValueRef find_sentinel(LoopxLoopRef loop, const Walk *walk, ExitTest *test) {
  LLVMBasicBlockRef exiting = LoopxGetLoopExiting(loop);
  if (!exiting || !read_exit_branch(loop, exiting, test) || !LLVMIsAICmpInst(test->condition) ||
      UNSAFE(LLVMGetICmpPredicate(test->condition) != (test->stays_if ? LLVMIntNE : LLVMIntEQ)))
    return NULL;
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef tested = LLVMGetOperand(test->condition, i);
    LLVMValueRef end = LLVMGetOperand(test->condition, !i);
    if (SAFE(tested == walk->node || tested == walk->link) && !UNSAFE(defined_in_loop(loop, end)))
      return end;
  }
  return NULL;
}

static bool may_run_on_sentinel(Context *context, LoopxLoopRef loop, const Walk *walk,
                                LLVMValueRef sentinel) {
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions) {
    int64_t offset;
    bool is_safe;
    if (find_field(context, walk->node, instruction, &offset))
      is_safe = SAFE(LoopxIsDereferenceable(
          context->function, sentinel,
          (uint64_t)offset + LLVMStoreSizeOfType(context->layout, LLVMTypeOf(instruction)),
          loop_entry(loop)));
    /* What makes an address from a node safe to read need not hold of the sentinel. */
    else if (LLVMIsALoadInst(instruction) &&
             UNSAFE(defined_in_loop(loop, access_pointer(instruction))))
      is_safe = false;
    else
      is_safe = LLVMIsAPHINode(instruction) || opcode_of(instruction) == LLVMBr ||
                SAFE(LoopxIsSafeToSpeculate(context->function, instruction, NULL));
    if (!is_safe)
      return false;
  }
  return true;
}

/* The sentinel's fields may be unset, or of another type, and what comes of them is thrown away. */
static void make_harmless(const LoopBody *body, const Map *trip) {
  Context *context = body->context;
  LLVMBasicBlockRef open = LLVMGetInsertBlock(context->builder);
  FOR_EACH (block, body->blocks)
    FOR_EACH_INSTRUCTION (instruction, copy_of_block(trip, block)) {
      PRECAUTION(LoopxDropUndefinedBehaviourAnnotations(instruction));
      if (LLVMIsALoadInst(instruction)) {
        PRECAUTION(LLVMSetAlignment(instruction, 1));
        PRECAUTION(LoopxDropPoisonFlags(instruction));
      } else if (opcode_of(instruction) == LLVMBr && LLVMIsConditional(instruction)) {
        build_before(context, instruction);
        PRECAUTION(LLVMSetCondition(
            instruction, LLVMBuildFreeze(context->builder, LLVMGetCondition(instruction), "")));
      }
    }
  build_at_end(context, open);
}

/* A group that ends on the sentinel is run again, by the original loop. */
bool unroll_sentinel_walk(Context *context, LoopxLoopRef loop, unsigned factor) {
  Walk walk;
  ExitTest test;
  LLVMValueRef sentinel =
      find_walk(context, loop, &walk) ? find_sentinel(loop, &walk, &test) : NULL;
  if (!sentinel || !SAFE(is_innermost(context, loop)) ||
      !may_run_on_sentinel(context, loop, &walk, sentinel) ||
      !decide(context, loop, factor * loop_size(context, loop),
              "unrolled a walk to a sentinel, testing once every %u steps", factor))
    return false;
  LLVMBuilderRef builder = context->builder;
  LoopBody body = read_body(context, loop);
  ValueList state = open_entry(&body);
  LLVMValueRef after = LLVMBuildLoad2(
      builder, LLVMTypeOf(sentinel),
      build_offset(context, sentinel, constant_i64(context, walk.offset)), "after_sentinel");
  PRECAUTION(LLVMSetAlignment(after, 1));
  PRECAUTION(after = LLVMBuildFreeze(builder, after, ""));
  PRECAUTION(
      enter_original_unless(&body, state, LLVMBuildICmp(builder, LLVMIntEQ, after, sentinel, "")));
  Repeat repeat = begin_repeat(context, &state);
  for (unsigned i = 0; i < factor; i++) {
    Map trip = copy_trip(&body, &state, &(ExitTestList){&test, 1, 1});
    make_harmless(&body, &trip);
  }
  LLVMValueRef again = LLVMBuildICmp(builder, LLVMIntNE, state.items[walk.index], sentinel, "");
  PRECAUTION(again = LLVMBuildFreeze(builder, again, ""));
  mark_unrolled(&body, end_repeat(context, &repeat, state, again));
  enter_original(&body, repeat.phis);
  return true;
}

/* The guess, as a pointer that may reach whatever the link may. The assembly is empty, so the
   processor does not wait for the link. */
static LLVMValueRef build_adopted(Context *context, LLVMValueRef guess, LLVMValueRef link) {
  static const char constraints[] = "=r,0,r";
  static const char *const attributes[] = {"memory", "nounwind", "willreturn"};
  LLVMTypeRef pointer = LLVMTypeOf(guess);
  LLVMTypeRef type = LLVMFunctionType(pointer, (LLVMTypeRef[]){pointer, pointer}, 2, false);
  LLVMValueRef nothing = LLVMGetInlineAsm(type, "", 0, constraints, strlen(constraints), false,
                                          false, LLVMInlineAsmDialectATT, false);
  LLVMValueRef call =
      LLVMBuildCall2(context->builder, type, nothing, (LLVMValueRef[]){guess, link}, 2, "node");
  for (unsigned i = 0; i < COUNT_OF(attributes); i++) {
    unsigned kind = attribute_kind(attributes[i]);
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(context->llvm, kind, 0));
  }
  return call;
}

/* Runs the first trips as they are, so that a short list meets no guess, and goes on only if they
   seem to have been of one stride, so that a scattered list meets none either. Returns it. The
   copies share one count, whose cost would show in a tiny loop. */
static LLVMValueRef measure_stride(const LoopBody *body, const Walk *walk, ValueList *state,
                                   unsigned copies) {
  enum { PLAIN_TRIPS = 32 };
  Context *context = body->context;
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef head = state->items[walk->index], previous = NULL;
  LIST_PUSH(context->arena, *state, constant_i64(context, PLAIN_TRIPS / copies));
  Repeat repeat = begin_repeat(context, state);
  LLVMValueRef left = state->items[--state->count];
  for (unsigned i = 0; i < copies; i++) {
    previous = state->items[walk->index];
    copy_trip(body, state, NULL);
  }
  left = build_with(context, left, LLVMSub, 1);
  ValueList counted = LIST_COPY(context->arena, *state);
  LIST_PUSH(context->arena, counted, left);
  mark_unrolled(body, end_repeat(context, &repeat, counted, LLVMBuildIsNotNull(builder, left, "")));
  LLVMTypeRef type = LLVMIntPtrTypeInContext(context->llvm, context->layout);
  LLVMValueRef to = LLVMBuildPtrToInt(builder, state->items[walk->index], type, "");
  LLVMValueRef from = LLVMBuildPtrToInt(builder, previous, type, "");
  LLVMValueRef stride = LLVMBuildSub(builder, to, from, "stride");
  LLVMValueRef covered = LLVMBuildSub(builder, to, LLVMBuildPtrToInt(builder, head, type, ""), "");
  LLVMValueRef is_even = LLVMBuildICmp(builder, LLVMIntEQ, covered,
                                       build_with(context, stride, LLVMMul, PLAIN_TRIPS), "");
  PRECAUTION(is_even = LLVMBuildFreeze(builder, is_even, ""));
  enter_original_unless(body, *state, is_even);
  return stride;
}

/* Hash chains and lists of neighbours are short, and there even counting the plain trips shows. */
static bool is_one_of_many(LoopxLoopRef loop, const Walk *walk) {
  LLVMValueRef head = incoming_from(walk->node, LoopxGetLoopPreheader(loop));
  if (!LLVMIsALoadInst(head))
    return false;
  LLVMValueRef slot = access_pointer(head);
  LoopxLoopRef parent = LoopxGetParentLoop(loop);
  if (parent && defined_in_loop(parent, slot))
    return true;
  for (; opcode_of(slot) == LLVMGetElementPtr; slot = LLVMGetOperand(slot, 0))
    for (int i = 1; i < LLVMGetNumOperands(slot); i++)
      if (!LLVMIsConstant(LLVMGetOperand(slot, i)))
        return true;
  return false;
}

/* Most lists are short. Without a profile, only a function that does nothing else is tried. */
static bool may_be_long(Context *context, LoopxLoopRef loop, unsigned least_trips) {
  int64_t trips = LoopxGetBlockCount(context->function, LoopxGetLoopHeader(loop));
  if (trips >= 0)
    return trips / least_trips >=
           LoopxGetBlockCount(context->function, LoopxGetLoopPreheader(loop));
  return !LoopxGetParentLoop(loop) && has_share(context, loop, 0.85);
}

static bool waits_for_links(Context *context, LoopxLoopRef loop) {
  enum { MAX_INSTRUCTIONS = 14, LEAST_TRIPS = 64 };
  return loop_size(context, loop) <= MAX_INSTRUCTIONS && !has_call(context, loop) &&
         LoopxGetMaxBackedgeCount(context->function, loop) >= LEAST_TRIPS &&
         !is_cold(context, loop) && may_be_long(context, loop, LEAST_TRIPS);
}

/* A walk takes a load's latency for each node. Nodes that were allocated in a row lie at equal
   distances, so the next is guessed, and the load only confirms it. The first wrong guess leaves
   the rest of the list to the original loop. */
bool predict_walk(Context *context, LoopxLoopRef loop) {
  enum { TINY_LOOP = 6 };
  Walk walk;
  if (!find_walk(context, loop, &walk) || !is_innermost(context, loop) ||
      describe_target(context).architecture == ARCHITECTURE_OTHER)
    return false;
  if (context->weigh_cost && (!waits_for_links(context, loop) || is_one_of_many(loop, &walk)))
    return decline(context, loop, REASON_NO_GAIN, NULL,
                   "little of its time is in following the links");
  unsigned size = loop_size(context, loop), copies = size <= TINY_LOOP ? 4 : 2;
  if (!pragmas_allow(context, loop, CHANGE_UNROLL) ||
      !decide(context, loop, 2 * copies * size,
              "sped up a list walk, guessing each node from the distance between the last two"))
    return false;
  LLVMBuilderRef builder = context->builder;
  LoopBody body = read_body(context, loop);
  ValueList state = open_entry(&body);
  LLVMValueRef stride = measure_stride(&body, &walk, &state, copies);
  Repeat repeat = begin_repeat(context, &state);
  for (unsigned i = 0; i < copies; i++) {
    LLVMValueRef node = state.items[walk.index];
    copy_trip(&body, &state, NULL);
    LLVMValueRef guess = build_offset(context, node, stride), link = state.items[walk.index];
    LLVMValueRef is_right = LLVMBuildICmp(builder, LLVMIntEQ, link, guess, "");
    PRECAUTION(is_right = LLVMBuildFreeze(builder, is_right, ""));
    PRECAUTION(enter_original_unless(&body, state, is_right));
    PRECAUTION(guess = build_adopted(context, guess, link));
    state.items[walk.index] = guess;
  }
  mark_unrolled(&body, end_repeat(context, &repeat, state, NULL));
  return true;
}
