#include "passes/closed_form/periodic.h"

#include "analysis/chain.h"
#include "analysis/traits.h"

typedef struct {
  bool is_known;
  unsigned degree; /* 0: the value repeats with the period. */

  /* Taken once every `scale` trips, it is a polynomial with whole coefficients, so its remainder by
     c repeats after c * scale trips. 0 if there is no such claim. */
  uint64_t scale;
} Shape;

typedef struct {
  Context *context;
  LoopxLoopRef loop;
  Periodic *periodic;
  Map shapes;
} Proof;

static const Shape unknown = {0}, invariant = {true, 0, 1}, repeating = {true, 0, 0};

static Shape shape_of(Proof *proof, LLVMValueRef value);

static Shape operand_shape(Proof *proof, LLVMValueRef value, unsigned index) {
  return shape_of(proof, LLVMGetOperand(value, index));
}

static bool add_period(Proof *proof, uint64_t scale, uint64_t factor) {
  if (!scale || !factor || UNSAFE(factor > MAX_PERIOD))
    return false;
  uint64_t period = scale * factor, common = proof->periodic->period;
  for (uint64_t rest = period; rest;) {
    uint64_t next = common % rest;
    common = rest;
    rest = next;
  }
  period = proof->periodic->period / common * period;
  if (period > MAX_PERIOD)
    return false;
  proof->periodic->period = period;
  return true;
}

static bool add_modulus(Proof *proof, LLVMValueRef divisor, bool is_signed) {
  Modulus wanted = {LoopxGetScev(proof->context->function, divisor), is_signed};
  FOR_EACH (modulus, proof->periodic->moduli)
    if (modulus.value == wanted.value && SAFE(modulus.is_signed == is_signed))
      return true;
  LIST_PUSH(proof->context->arena, proof->periodic->moduli, wanted);
  return proof->periodic->moduli.count <= MAX_MODULI &&
         is_known_on_entry(proof->context, proof->loop, wanted.value);
}

static bool assume_range(Proof *proof, Induction induction, Range range) {
  FOR_EACH (made, proof->periodic->assumptions)
    if (made.induction.evolution == induction.evolution && made.range == range)
      return true;
  LIST_PUSH(proof->context->arena, proof->periodic->assumptions, {induction, range});
  return true;
}

/* Whether the polynomial gives the value as a whole number, not only modulo its width. */
static bool is_exact(Proof *proof, LLVMValueRef value, Range range, unsigned depth) {
  Induction induction;
  if (!shape_of(proof, value).degree)
    return true;
  if (find_induction(proof->context, proof->loop, value, &induction))
    return ASSUMED(assume_range(proof, induction, range));
  if (UNSAFE(range == RANGE_NOT_NEGATIVE) || depth > MAX_DEGREE)
    return false;
  switch (opcode_of(value)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
    return SAFE(range == RANGE_SIGNED ? LLVMGetNSW(value) : LLVMGetNUW(value)) &&
           is_exact(proof, LLVMGetOperand(value, 0), range, depth + 1) &&
           is_exact(proof, LLVMGetOperand(value, 1), range, depth + 1);
  case LLVMSelect:
    return is_exact(proof, LLVMGetOperand(value, 1), range, depth + 1) &&
           is_exact(proof, LLVMGetOperand(value, 2), range, depth + 1);
  /* These have a shape only if their own operand is exact. */
  case LLVMSExt:
    return SAFE(range == RANGE_SIGNED);
  case LLVMUDiv:
  case LLVMLShr:
    return SAFE(range == RANGE_UNSIGNED);
  default:
    return SAFE(opcode_of(value) == LLVMZExt || opcode_of(value) == LLVMSDiv);
  }
}

static Shape combine(Shape a, Shape b, unsigned degree) {
  bool compatible =
      SAFE(a.scale && b.scale && (a.scale == b.scale || a.scale == 1 || b.scale == 1));
  return (Shape){a.is_known && b.is_known && SAFE(degree <= MAX_DEGREE), degree,
                 compatible ? MAX(a.scale, b.scale) : 0};
}

static Shape either(Shape a, Shape b) { return combine(a, b, MAX(a.degree, b.degree)); }

/* The sign of a remainder follows the dividend's, which a test for zero does not see. */
static bool is_only_tested_for_zero(LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAICmpInst(user) || LLVMGetICmpPredicate(user) > LLVMIntNE ||
        !LLVMIsNull(LLVMGetOperand(user, 1)))
      return false;
  }
  return true;
}

static Shape division_shape(Proof *proof, LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  LLVMValueRef dividend = LLVMGetOperand(value, 0), divisor = LLVMGetOperand(value, 1);
  bool is_signed = opcode == LLVMSRem || opcode == LLVMSDiv || opcode == LLVMAShr;
  bool is_remainder = opcode == LLVMSRem || opcode == LLVMURem;
  Range range = !is_signed                                             ? RANGE_UNSIGNED
                : is_remainder && SAFE(is_only_tested_for_zero(value)) ? RANGE_SIGNED
                                                                       : RANGE_NOT_NEGATIVE;
  Shape shape = shape_of(proof, dividend);
  int64_t constant;
  if (!is_exact(proof, dividend, range, 0))
    return unknown;
  if (!get_constant(divisor, &constant))
    return SAFE(is_remainder) && SAFE(shape.scale == 1) && add_modulus(proof, divisor, is_signed)
               ? repeating
               : unknown;
  if (opcode == LLVMLShr || opcode == LLVMAShr)
    constant = constant >= 0 && constant < 32 ? INT64_C(1) << constant : 0;
  if (constant < 0 || !add_period(proof, shape.scale, (uint64_t)constant))
    return unknown;
  return is_remainder ? repeating : (Shape){true, shape.degree, shape.scale * (uint64_t)constant};
}

static Shape mask_shape(Proof *proof, LLVMValueRef value) {
  LLVMValueRef masked = LLVMGetOperand(value, 0);
  int64_t constant;
  if (!get_constant(LLVMGetOperand(value, 1), &constant))
    return unknown;
  /* LLVM writes `x % 2 == 1` as a mask that has the sign bit too. */
  uint64_t sign = UINT64_C(1) << (integer_bits(LLVMTypeOf(value)) - 1);
  uint64_t mask = (uint64_t)constant & (sign - 1), period = 1;
  while (period <= mask)
    period *= 2;
  return (SAFE(constant >= 0) || is_exact(proof, masked, RANGE_NOT_NEGATIVE, 0)) &&
                 add_period(proof, shape_of(proof, masked).scale, period)
             ? repeating
             : unknown;
}

/* `sign = -sign`, `flag = !flag`, `side = 1 - side`. */
static bool is_toggle(Proof *proof, LLVMValueRef phi) {
  LLVMValueRef next = incoming_from(phi, LoopxGetLoopLatch(proof->loop));
  LLVMOpcode opcode = opcode_of(next);
  return (opcode == LLVMSub || opcode == LLVMXor) &&
         LLVMGetOperand(next, opcode == LLVMSub) == phi &&
         !UNSAFE(defined_in_loop(proof->loop, LLVMGetOperand(next, opcode != LLVMSub)));
}

static Shape carried_shape(Proof *proof, LLVMValueRef phi) {
  if (is_toggle(proof, phi))
    return add_period(proof, 1, 2) ? repeating : unknown;
  Chain chain;
  if (!integer_bits(LLVMTypeOf(phi)) || !find_chain(proof->context, proof->loop, phi, &chain) ||
      UNSAFE(chain.opcode != LLVMAdd))
    return unknown;
  Shape terms = repeating;
  FOR_EACH (term, chain.terms)
    terms = either(terms, shape_of(proof, term));
  FOR_EACH (link, chain.links)
    if (opcode_of(link) == LLVMSelect && UNSAFE(operand_shape(proof, link, 0).degree))
      return unknown;
  return combine(terms, repeating, terms.degree + 1);
}

/* For an instruction with an operand that grows. `all` covers every operand. */
static Shape growing_shape(Proof *proof, LLVMValueRef value, Shape all) {
  LLVMValueRef first = LLVMGetOperand(value, 0);
  unsigned bits = integer_bits(LLVMTypeOf(value));
  switch (opcode_of(value)) {
  case LLVMOr:
    return SAFE(LLVMGetIsDisjoint(value)) ? all : unknown;
  case LLVMAdd:
  case LLVMSub:
    return all;
  case LLVMTrunc:
    return bits == 1 && add_period(proof, all.scale, 2) ? repeating : all;
  case LLVMShl:
    return UNSAFE(operand_shape(proof, value, 1).degree) ? unknown : all;
  case LLVMMul:
    return combine(all, all, shape_of(proof, first).degree + operand_shape(proof, value, 1).degree);
  case LLVMSelect:
    return UNSAFE(shape_of(proof, first).degree) ? unknown : either(all, repeating);
  case LLVMPHI:
    return either(all, repeating);
  case LLVMSExt:
    return is_exact(proof, first, RANGE_SIGNED, 0) ? all : unknown;
  case LLVMZExt:
    return (SAFE(LLVMGetNNeg(value)) && is_exact(proof, first, RANGE_SIGNED, 0)) ||
                   is_exact(proof, first, RANGE_UNSIGNED, 0)
               ? all
               : unknown;
  case LLVMAnd:
    return mask_shape(proof, value);
  case LLVMSRem:
  case LLVMURem:
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMLShr:
  case LLVMAShr:
    return division_shape(proof, value);
  default:
    return unknown;
  }
}

static Shape compute_shape(Proof *proof, LLVMValueRef value) {
  Induction induction;
  unsigned bits = integer_bits(LLVMTypeOf(value));
  if (UNSAFE(bits > 64))
    return unknown;
  if (bits > 1 && find_induction(proof->context, proof->loop, value, &induction))
    return (Shape){true, 1, 1};
  if (is_header_phi(proof->loop, value))
    return carried_shape(proof, value);
  Shape all = LLVMIsAPHINode(value) ? repeating : invariant;
  for (int i = 0; i < LLVMGetNumOperands(value) && all.is_known; i++)
    all = either(all, operand_shape(proof, value, i));
  if (!all.is_known || !all.degree)
    return all;
  return bits ? growing_shape(proof, value, all) : unknown;
}

/* A value under study reads as unknown, which rejects phis that feed each other. */
static Shape shape_of(Proof *proof, LLVMValueRef value) {
  if (!defined_in_loop(proof->loop, value))
    return invariant;
  Shape *shape = map_get(&proof->shapes, value);
  if (!shape) {
    shape = NEW(proof->context->arena, Shape);
    map_put(proof->context->arena, &proof->shapes, value, shape);
    *shape = compute_shape(proof, value);
  }
  return *shape;
}

static bool branches_repeat(Proof *proof) {
  BlockList blocks = loop_blocks(proof->context, proof->loop);
  FOR_EACH (block, blocks) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    ExitTest test;
    if (LLVMGetNumSuccessors(branch) < 2 || read_exit_branch(proof->loop, block, &test))
      continue;
    Shape shape = operand_shape(proof, branch, 0);
    if (!shape.is_known || shape.degree)
      return false;
  }
  return true;
}

bool find_periodic(Context *context, LoopxLoopRef loop, Periodic *periodic) {
  *periodic = (Periodic){.period = 1};
  Proof proof = {context, loop, periodic, {0}};
  bool only_inductions = true;
  FOR_EACH_PHI (phi, LoopxGetLoopHeader(loop)) {
    Induction induction;
    Shape shape = invariant;
    if (!find_induction(context, loop, phi, &induction)) {
      shape = shape_of(&proof, phi);
      only_inductions = false;
    }
    if (!SAFE(shape.is_known))
      return false;
    LIST_PUSH(context->arena, periodic->degrees, shape.degree);
    periodic->degree = MAX(periodic->degree, shape.degree);
  }
  return only_inductions || SAFE(branches_repeat(&proof));
}
