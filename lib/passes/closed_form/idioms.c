/* Two loops whose state has a known end: clearing the lowest set bit, and Euclid's algorithm. */
#include "analysis/distance.h"
#include "analysis/target.h"
#include "analysis/traits.h"
#include "emit/advance.h"
#include "emit/build.h"
#include "emit/integer.h"
#include "loopx/glue/target.h"
#include "passes/closed_form/forms.h"
#include "support/decision.h"

/* The value that the loop's only test compares with zero, if it stays while that is positive. */
static LLVMValueRef find_tested(LoopxLoopRef loop, ExitTest *test) {
  LLVMBasicBlockRef exiting = LoopxGetLoopExiting(loop);
  if (!exiting || !read_exit_branch(loop, exiting, test) || !LLVMIsAICmpInst(test->condition) ||
      !SAFE(LLVMIsNull(LLVMGetOperand(test->condition, 1))))
    return NULL;
  LLVMIntPredicate stays = LLVMGetICmpPredicate(test->condition);
  stays = test->stays_if ? stays : inverse_predicate(stays);
  LLVMValueRef tested = LLVMGetOperand(test->condition, 0);
  return SAFE(stays == LLVMIntNE || stays == LLVMIntUGT || stays == LLVMIntSGT) &&
                 integer_bits(LLVMTypeOf(tested)) > 1 && integer_bits(LLVMTypeOf(tested)) <= 64
             ? tested
             : NULL;
}

static unsigned index_of(const LoopBody *body, LLVMValueRef wanted) {
  FOR_EACH (phi, body->phis)
    if (phi == wanted)
      return phi_index;
  return 0;
}

/* `x &= x - 1`. */
static bool clears_lowest_bit(Context *context, LoopxLoopRef loop, LLVMValueRef phi) {
  LLVMValueRef next = incoming_from(phi, LoopxGetLoopLatch(loop));
  if (opcode_of(next) != LLVMAnd || !integer_bits(LLVMTypeOf(phi)))
    return false;
  int64_t distance;
  bool comes_first = LLVMGetOperand(next, 0) == phi;
  return LLVMGetOperand(next, !comes_first) == phi &&
         find_constant_distance(context, phi, LLVMGetOperand(next, comes_first), &distance) &&
         SAFE(distance == -1);
}

/* What is flipped in the phi in each trip, as for a parity; or null. */
static LLVMValueRef flipped_bits(LoopxLoopRef loop, LLVMValueRef phi) {
  LLVMValueRef next = incoming_from(phi, LoopxGetLoopLatch(loop));
  return opcode_of(next) == LLVMXor && LLVMGetOperand(next, 0) == phi &&
                 SAFE(LLVMIsAConstantInt(LLVMGetOperand(next, 1))) && integer_bits(LLVMTypeOf(phi))
             ? LLVMGetOperand(next, 1)
             : NULL;
}

/* Skips to the trip in which only the highest set bit is left. */
bool close_bit_clearing(Context *context, LoopxLoopRef loop) {
  ExitTest test;
  LLVMValueRef tested = find_tested(loop, &test), word = NULL;
  if (!tested)
    return false;
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop)) {
    Induction induction;
    if ((phi == tested || incoming_from(phi, LoopxGetLoopLatch(loop)) == tested) && !word &&
        clears_lowest_bit(context, loop, phi))
      word = phi;
    else if (!SAFE(flipped_bits(loop, phi) || find_induction(context, loop, phi, &induction)))
      return false;
  }
  if (!word || UNSAFE(is_signed_predicate(LLVMGetICmpPredicate(test.condition))))
    return false;
  if (context->weigh_cost && describe_target(context).architecture != ARCHITECTURE_AARCH64 &&
      !LoopxHasTargetFeature(context->function, "+popcnt"))
    return decline(context, loop, REASON_NO_GAIN, "choose a newer CPU with -march",
                   "the target has no instruction that counts bits");
  if (!decide(context, loop, 8, "replaced clearing bits one by one by a population count"))
    return false;
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(word);
  ValueList steps = expand_steps(context, loop);
  LoopBody body = read_body(context, loop);
  ValueList flips = {0};
  FOR_EACH (phi, body.phis)
    LIST_PUSH(context->arena, flips, steps.items[phi_index] ? NULL : flipped_bits(loop, phi));
  ValueList state = open_entry(&body);
  LLVMValueRef bits = state.items[index_of(&body, word)];
  PRECAUTION(bits = LLVMBuildFreeze(builder, bits, ""));
  PRECAUTION(enter_original_unless(&body, state, LLVMBuildIsNotNull(builder, bits, "")));
  LLVMValueRef trips =
      LLVMBuildSub(builder, build_bit_count(context, "llvm.ctpop", bits), constant_of(type, 1), "");
  advance_inductions(context, steps, state, trips, &state);
  LLVMValueRef is_odd = LLVMBuildTrunc(builder, trips, LLVMInt1TypeInContext(context->llvm), "");
  FOR_EACH (flip, flips) {
    LLVMValueRef *value = &state.items[flip_index];
    if (flip)
      *value =
          LLVMBuildSelect(builder, is_odd, LLVMBuildXor(builder, *value, flip, ""), *value, "");
  }
  LLVMValueRef top =
      LLVMBuildShl(builder, constant_of(type, 1), constant_of(type, integer_bits(type) - 1), "");
  state.items[index_of(&body, word)] =
      LLVMBuildLShr(builder, top, build_bit_count(context, "llvm.ctlz", bits), "");
  enter_original(&body, state);
  mark_finished(latch_branch(&body));
  return true;
}

/* (a, b) becomes (b, a % b), until the tested one of `b` and the remainder is zero. */
typedef struct {
  LLVMValueRef a, b, remainder, tested;
  ExitTest test;
} Euclid;

static bool match_euclid(LoopxLoopRef loop, Euclid *euclid) {
  LLVMBasicBlockRef latch = LoopxGetLoopLatch(loop);
  LLVMValueRef tested = euclid->tested = find_tested(loop, &euclid->test);
  if (!tested)
    return false;
  LLVMValueRef remainder = is_header_phi(loop, tested) ? incoming_from(tested, latch) : tested;
  if (opcode_of(remainder) != LLVMSRem && opcode_of(remainder) != LLVMURem)
    return false;
  LLVMValueRef a = LLVMGetOperand(remainder, 0), b = LLVMGetOperand(remainder, 1);
  *euclid = (Euclid){a, b, remainder, tested, euclid->test};

  if (!is_header_phi(loop, a) || !is_header_phi(loop, b) || UNSAFE(incoming_from(a, latch) != b) ||
      UNSAFE(incoming_from(b, latch) != remainder))
    return false;
  /* The tested phi may be a twin of `b`, as in `while (r) r = a % b, a = b, b = r`. */
  LLVMValueRef gcd = tested == remainder ? b : a;
  FOR_EACH_PHI (phi, euclid->test.leave) {
    LLVMValueRef value = incoming_from(phi, euclid->test.block);
    if (UNSAFE(defined_in_loop(loop, value) && value != tested && value != gcd))
      return false;
  }
  return true;
}

/* Stein's algorithm on positive numbers. The zeros are counted beside the rest of each round. */
static LLVMValueRef build_binary_gcd(Context *context, LLVMValueRef a, LLVMValueRef b) {
  LLVMBuilderRef builder = context->builder;
  LLVMValueRef zeros_a = build_bit_count(context, "llvm.cttz", a);
  LLVMValueRef zeros_b = build_bit_count(context, "llvm.cttz", b);
  LLVMValueRef twos = build_binary_intrinsic(context, "llvm.umin", zeros_a, zeros_b);
  LLVMValueRef first[] = {a, zeros_a, LLVMBuildLShr(builder, b, zeros_b, "")};
  ValueList state = {first, COUNT_OF(first), COUNT_OF(first)};
  Repeat repeat = begin_repeat(context, &state);
  a = LLVMBuildLShr(builder, state.items[0], state.items[1], "");
  b = state.items[2];
  LLVMValueRef difference = LLVMBuildSub(builder, a, b, "");
  LLVMValueRef least = build_binary_intrinsic(context, "llvm.umin", a, b);
  state.items[0] =
      LLVMBuildSub(builder, build_binary_intrinsic(context, "llvm.umax", a, b), least, "");
  state.items[1] = build_binary_intrinsic(context, "llvm.cttz", difference,
                                          constant_of(LLVMInt1TypeInContext(context->llvm), true));
  state.items[2] = least;
  mark_finished(end_repeat(context, &repeat, state, LLVMBuildICmp(builder, LLVMIntNE, a, b, "")));
  return LLVMBuildShl(builder, least, twos, "gcd");
}

/* Division is the quicker while quotients are large, as the first ones often are. So it goes on
   until both numbers are of a size, and neither is tiny. */
static LLVMValueRef build_is_balanced(Context *context, LLVMValueRef a, LLVMValueRef b) {
  enum { SIZE_RATIO_BITS = 3, LEAST_NUMBER = 16 };
  LLVMBuilderRef builder = context->builder;
  LLVMTypeRef type = LLVMTypeOf(a);
  LLVMValueRef least =
      LLVMBuildOr(builder, LLVMBuildLShr(builder, a, constant_of(type, SIZE_RATIO_BITS), ""),
                  constant_of(type, LEAST_NUMBER - 1), "");
  return LLVMBuildICmp(builder, LLVMIntSGT, b, least, "");
}

bool close_euclid(Context *context, LoopxLoopRef loop) {
  enum { DIVIDING_TRIPS = 2, FORMULA_SIZE = 24 };
  Euclid euclid;
  if (!match_euclid(loop, &euclid) || integer_bits(LLVMTypeOf(euclid.a)) < 8 ||
      (context->weigh_cost && describe_target(context).architecture == ARCHITECTURE_OTHER) ||
      !decide(context, loop, DIVIDING_TRIPS * loop_size(context, loop) + FORMULA_SIZE,
              "replaced Euclid's divisions by shifts and subtractions"))
    return false;
  LLVMBuilderRef builder = context->builder;
  LoopBody body = read_body(context, loop);
  ValueList state = open_entry(&body);
  for (unsigned i = 0; i < DIVIDING_TRIPS; i++)
    copy_trip(&body, &state, NULL);
  LLVMValueRef a = state.items[index_of(&body, euclid.a)];
  LLVMValueRef b = state.items[index_of(&body, euclid.b)], zero = LLVMConstNull(LLVMTypeOf(a));
  LLVMValueRef is_positive = LLVMBuildICmp(builder, LLVMIntSGT, a, zero, "");
  LLVMValueRef is_usable = build_is_balanced(context, a, b);
  PRECAUTION(is_usable = LLVMBuildAnd(builder, is_positive, is_usable, ""));
  PRECAUTION(enter_original_unless(&body, state, is_usable));
  LLVMValueRef gcd = build_binary_gcd(context, a, b);
  FOR_EACH_PHI (phi, euclid.test.leave) {
    LLVMValueRef value = incoming_from(phi, euclid.test.block);
    if (value == euclid.tested)
      value = zero;
    else if (value == euclid.a || value == euclid.b)
      value = gcd;
    add_incoming(phi, value, LLVMGetInsertBlock(builder));
  }
  LLVMBuildBr(builder, euclid.test.leave);
  mark_finished(latch_branch(&body));
  return true;
}
