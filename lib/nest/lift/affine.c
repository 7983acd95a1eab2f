/* Reads integers and pointers as polynomials. Wrapping arithmetic is exact modulo a power of two,
   so only an extension or a comparison needs an assumption: that the true value is in range.
   LLVM's scalar evolution cannot stand in here, as it cannot assume that a load is invariant. */
#include "nest/lift/lifter.h"

#include <stdlib.h>

enum { STEPS_PER_VALUE = 10000, STEPS_PER_NEST = 300000, MAX_DEPTH = 200, MAX_OUTSIDE_DEPTH = 10 };
enum { MAX_BORDER = 16, MAX_ELEMENT_BYTES = 16 };

static bool modular(Lifter *lifter, LLVMValueRef value, unsigned bits, Affine *result);

static unsigned width_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? 64 : integer_bits(type);
}

void begin_evaluation(Lifter *lifter) {
  lifter->needs = (NeedList){0};
  lifter->work_limit = MIN(lifter->work + STEPS_PER_VALUE, STEPS_PER_NEST);
}

void need(Lifter *lifter, Poly constraint) {
  LIST_PUSH(lifter->arena, lifter->needs, (Need){.poly = constraint});
}

void need_no_wrap(Lifter *lifter, Poly poly) {
  LIST_PUSH(lifter->arena, lifter->needs, (Need){.poly = poly, .only_no_wrap = true});
}

Need need_at(Nest *nest, Need original, Iterator iterator, Poly value) {
  Need moved = {POLY(substitute, nest, original.poly, iterator, value), original.only_no_wrap, {0}};
  FOR_EACH (constraint, original.when)
    if (!poly_uses(constraint, iterator))
      LIST_PUSH(nest->arena, moved.when, constraint);
  return moved;
}

bool commit_needs(Lifter *lifter, NeedList needs, const Node *where) {
  Nest *nest = lifter->nest;
  if (nest->algebra.failed)
    return false;
  PolyList assumptions = LIST_COPY(nest->arena, nest->assumptions);
  bool possible = true;
  FOR_EACH (each, needs) {
    Node node = {.parent = (Node *)where, .constraints = each.when};
    if (each.only_no_wrap)
      assume_no_wrap(nest, &node, each.poly);
    else
      possible = possible && assume_over(nest, &node, each.poly);
  }
  possible &= !nest->algebra.failed;
  if (!possible)
    nest->assumptions = assumptions;
  nest->algebra.failed = false;
  return possible;
}

bool is_sole_freeze(LLVMValueRef value) {
  if (opcode_of(value) != LLVMFreeze)
    return false;
  for (unsigned depth = 0; depth < MAX_DEPTH; depth++) {
    LLVMUseRef use = LLVMGetFirstUse(value);
    if (!use || LLVMGetNextUse(use))
      return false;
    value = LLVMGetUser(use);
    if (LLVMIsALoadInst(value) || LLVMIsAStoreInst(value) || LLVMIsATerminatorInst(value))
      return true;
  }
  return false;
}

bool same_base(Affine a, Affine b) {
  return a.base == b.base && !a.row_load == !b.row_load && poly_equal(a.row, b.row);
}

static Poly address_of(Lifter *lifter, Affine value) {
  return value.base ? POLY(add, lifter->nest, value.poly, symbol_for(lifter, value.base, false))
                    : value.poly;
}

/* A pointer counts as its address. */
static bool integer(Lifter *lifter, LLVMValueRef value, unsigned bits, Poly *result) {
  Affine affine;
  if (!modular(lifter, value, bits, &affine) || affine.row_load)
    return false;
  *result = address_of(lifter, affine);
  return true;
}

/* Of the numbers that are equal to it modulo 2^bits, makes `poly` the one in range. */
static void need_in_range(Lifter *lifter, Poly *poly, unsigned bits, bool is_signed) {
  Nest *nest = lifter->nest;
  if (bits > 48) {
    PRECAUTION(need_no_wrap(lifter, *poly));
    if (!is_signed)
      PRECAUTION(need(lifter, *poly));
    if (UNSAFE(bits < 60))
      nest->algebra.failed = true;
    return;
  }
  int64_t size = INT64_C(1) << bits, least = is_signed ? -size / 2 : 0;
  /* A narrow counter that starts at 200 reads as -56. One that rises from -1 is likely meant to. */
  int64_t start = poly_factor(*poly, 0);
  if (poly_is_constant(*poly) ||
      (bits < 32 && !poly_leading(*poly).monomial &&
       (llabs(start) > MAX_BORDER || poly_leading(*poly).coefficient < 0)))
    *poly = POLY(plus, nest, *poly, -floor_divide(start - least, size) * size);
  if (poly_is_invariant(*poly) && static_bound(nest, *poly, LEAST) >= (double)least &&
      static_bound(nest, *poly, GREATEST) < (double)(least + size))
    return;
  PRECAUTION(need(lifter, POLY(plus, nest, *poly, -least)));
  PRECAUTION(need(lifter, POLY(plus, nest, POLY(scale, nest, *poly, -1), least + size - 1)));
}

static bool exact_low_bits(Lifter *lifter, LLVMValueRef value, unsigned bits, bool is_signed,
                           Poly *result) {
  bool preferred = lifter->prefer_unsigned;
  lifter->prefer_unsigned = !is_signed;
  bool found = integer(lifter, value, bits, result);
  lifter->prefer_unsigned = preferred;
  if (found)
    need_in_range(lifter, result, bits, is_signed);
  return found;
}

static bool exact(Lifter *lifter, LLVMValueRef value, bool is_signed, Poly *result) {
  return exact_low_bits(lifter, value, width_of(value), is_signed, result);
}

static bool extended(Lifter *lifter, LLVMValueRef value, unsigned bits, bool is_signed,
                     Poly *result) {
  return bits <= width_of(value) ? integer(lifter, value, bits, result)
                                 : exact(lifter, value, is_signed, result);
}

/* With `varying` set, one index may be something else: it is left out and reported. */
static bool element_pointer(Lifter *lifter, LLVMValueRef gep, Affine *result, LLVMValueRef *varying,
                            int64_t *varying_scale) {
  Nest *nest = lifter->nest;
  if (!modular(lifter, LLVMGetOperand(gep, 0), 64, result))
    return false;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    LLVMValueRef index = LLVMGetOperand(gep, i);
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
      result->poly = POLY(plus, nest, result->poly,
                          (int64_t)LLVMOffsetOfElement(lifter->context->layout, type, field));
      type = LLVMStructGetTypeAtIndex(type, field);
      continue;
    }
    type = i > 1 ? LLVMGetElementType(type) : type;
    if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind)
      return false;
    int64_t scale = (int64_t)LLVMABISizeOfType(lifter->context->layout, type);
    unsigned needs = lifter->needs.count;
    Poly poly;
    if (extended(lifter, index, 64, true, &poly)) {
      result->poly = POLY(add_scaled, nest, result->poly, poly, scale);
    } else if (varying && !*varying) {
      lifter->needs.count = needs;
      *varying = index;
      *varying_scale = scale;
    } else {
      return false;
    }
  }
  return true;
}

/* Rounds down, if the divisor divides all but the constant term. */
static bool divide_terms(Nest *nest, Poly *poly, int64_t divisor, Poly *remainder) {
  int64_t constant = poly_factor(*poly, 0),
          left = constant - floor_divide(constant, divisor) * divisor;
  *poly = POLY(plus, nest, *poly, -left);
  if (UNSAFE(poly_content(*poly) % divisor))
    return false;
  *poly = POLY(divide, nest, *poly, (Poly){&(Term){divisor, 0, 0}, 1}, remainder);
  *remainder = POLY(constant, nest, left);
  return true;
}

/* Fortran multiplies by a stride in bytes and then shifts to count elements. Assumes that such a
   stride is a multiple of the unit. A negative one gives a quotient too large for the guard. */
static Poly in_units(Lifter *lifter, Poly poly, int64_t unit) {
  Nest *nest = lifter->nest;
  Term moving = poly.count ? poly.items[poly.count - 1] : (Term){0};
  if (unit > MAX_ELEMENT_BYTES || !moving.iterator || monomial_degree(moving.monomial) != 1 ||
      moving.coefficient % unit == 0)
    return poly;
  Poly stride = POLY(symbol, nest, (Symbol)moving.monomial), rest;
  Poly whole = POLY(scale, nest, quotient_symbol(lifter, stride, POLY(constant, nest, unit)), unit);

  PRECAUTION(need(lifter, POLY(subtract, nest, whole, stride)));
  Poly times = POLY(divide, nest, poly, stride, &rest);
  return POLY(add, nest, rest, POLY(multiply, nest, times, whole));
}

static bool shifted_right(Lifter *lifter, LLVMValueRef value, Poly *result) {
  int64_t amount;
  unsigned width = width_of(value);
  Poly remainder;
  if (!get_constant(LLVMGetOperand(value, 1), &amount) || amount <= 0 || amount >= MIN(width, 48) ||
      !integer(lifter, LLVMGetOperand(value, 0), width, result))
    return false;
  *result = in_units(lifter, *result, INT64_C(1) << amount);
  if (!divide_terms(lifter->nest, result, INT64_C(1) << amount, &remainder))
    return false;
  need_in_range(lifter, result, width - (unsigned)amount, opcode_of(value) == LLVMAShr);
  return true;
}

static bool divided(Lifter *lifter, LLVMValueRef value, Poly *result) {
  int64_t divisor;
  Poly remainder;
  if (!get_constant(LLVMGetOperand(value, 1), &divisor) || divisor <= 0 || divisor > INT32_MAX ||
      !exact(lifter, LLVMGetOperand(value, 0), opcode_of(value) == LLVMSDiv, result) ||
      !divide_terms(lifter->nest, result, divisor, &remainder))
    return false;
  /* A signed division rounds towards 0. */
  if (remainder.count)
    PRECAUTION(need(lifter, *result));
  return true;
}

/* How LLVM writes a truncation and zero extension. A short mask is more likely a ring buffer's. */
static bool masked(Lifter *lifter, LLVMValueRef value, int64_t mask, Poly *result) {
  if (mask <= 0)
    return false;
  int64_t unit = mask & -mask;
  unsigned bits = 64 - (unsigned)__builtin_clzll((uint64_t)mask);
  return SAFE((uint64_t)mask + (uint64_t)unit == UINT64_C(1) << bits) &&
         (mask == UINT16_MAX || bits > 30) && exact_low_bits(lifter, value, bits, false, result) &&
         SAFE(poly_content(*result) % unit == 0);
}

/* LLVM writes `7 - i` as `i ^ 7` where it knows that i is at most 7. */
static bool is_subtraction(Lifter *lifter, LLVMValueRef value, int64_t mask) {
  int64_t least, greatest;
  if (mask <= 0 || UNSAFE((uint64_t)mask & ((uint64_t)mask + 1)))
    return mask == -1;
  LoopxGetSignedRange(lifter->context->function, value, &least, &greatest);
  return SAFE(least >= 0 && greatest <= mask);
}

static bool chosen(Lifter *lifter, LLVMValueRef value, unsigned bits, Affine *result) {
  if (!lifter->choices || lifter->bindings || invariant_of(lifter, value))
    return false;
  *result = (Affine){0};
  LLVMValueRef operand = choose_operand(lifter, value);
  return operand ? modular(lifter, operand, bits, result)
                 : choose_result(lifter, value, &result->poly);
}

static bool arithmetic(Lifter *lifter, LLVMValueRef value, unsigned bits, Affine *result) {
  Nest *nest = lifter->nest;
  LLVMOpcode opcode = LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : opcode_of(value);
  LLVMValueRef left = opcode && LLVMGetNumOperands(value) > 0 ? LLVMGetOperand(value, 0) : NULL;
  LLVMValueRef right = opcode && LLVMGetNumOperands(value) > 1 ? LLVMGetOperand(value, 1) : NULL;
  Poly a, b, *poly = &result->poly;
  int64_t constant;
  switch (opcode) {
  case LLVMGetElementPtr:
    return element_pointer(lifter, value, result, NULL, NULL);
  case LLVMTrunc:
  case LLVMPtrToInt:
    return integer(lifter, left, bits, poly);
  case LLVMSExt:
    return extended(lifter, left, bits, true, poly);
  case LLVMZExt:
    return extended(lifter, left, bits, LLVMGetNNeg(value), poly);
  case LLVMAShr:
  case LLVMLShr:
    return shifted_right(lifter, value, poly);
  case LLVMSDiv:
  case LLVMUDiv:
    return divided(lifter, value, poly);
  case LLVMFreeze:
    /* Other uses must see the same value, so they must have been given this form too. */
    return SAFE(is_sole_freeze(value) ||
                (map_get(&lifter->exprs, value) && expr_of(lifter, value)->kind == EXPR_POLY)) &&
           modular(lifter, left, bits, result);
  case LLVMOr:
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
    if ((opcode == LLVMOr && !SAFE(LLVMGetIsDisjoint(value))) || !integer(lifter, left, bits, &a) ||
        !integer(lifter, right, bits, &b))
      return false;
    *poly = opcode == LLVMMul ? POLY(multiply, nest, a, b)
                              : POLY(add_scaled, nest, a, b, opcode == LLVMSub ? -1 : 1);
    return true;
  case LLVMShl:
    if (!get_constant(right, &constant) || constant < 0 || constant >= MIN(bits, 48) ||
        !integer(lifter, left, bits - (unsigned)constant, &a))
      return false;
    *poly = POLY(scale, nest, a, INT64_C(1) << constant);
    return true;
  case LLVMXor:
    if (!get_constant(right, &constant) || !is_subtraction(lifter, left, constant) ||
        !integer(lifter, left, bits, &a))
      return false;
    *poly = POLY(subtract, nest, POLY(constant, nest, constant), a);
    return true;
  case LLVMAnd:
    return get_constant(right, &constant) && masked(lifter, left, constant, poly);
  default:
    return opcode && chosen(lifter, value, bits, result);
  }
}

/* A header phi whose next value is itself plus an invariant. */
static bool induction(Lifter *lifter, LLVMValueRef phi, LoopxLoopRef loop, unsigned bits,
                      Affine *result) {
  Nest *nest = lifter->nest;
  Iterator placeholder = MAX_NEST_DEPTH + 1;
  for (const Binding *binding = lifter->bindings; binding; binding = binding->outer, placeholder++)
    if (binding->phi == phi) {
      *result = binding->value;
      return true;
    }
  Affine next;
  bool found = modular(lifter, incoming_from(phi, LoopxGetLoopPreheader(loop)), bits, result);
  Binding binding = {phi, *result, lifter->bindings};
  binding.value.poly = POLY(iterator, nest, placeholder);
  unsigned needs = lifter->needs.count;
  lifter->bindings = &binding;
  found = found && modular(lifter, incoming_from(phi, LoopxGetLoopLatch(loop)), bits, &next);
  lifter->bindings = binding.outer;
  if (!found || !same_base(next, *result))
    return false;
  for (; needs < lifter->needs.count; needs++)
    if (!poly_is_invariant(lifter->needs.items[needs].poly))
      return false;
  Poly step = POLY(subtract, nest, next.poly, binding.value.poly);
  if (!poly_is_invariant(step))
    return false;
  Poly iterator = POLY(iterator, nest, iterator_of(lifter, loop));
  result->poly = POLY(add, nest, result->poly, POLY(multiply, nest, step, iterator));
  return true;
}

static bool value_on_exit(Lifter *lifter, LoopxLoopRef loop, unsigned first_need, Affine *value) {
  Nest *nest = lifter->nest;
  Iterator iterator = iterator_of(lifter, loop);
  bool varies = poly_uses(value->poly, iterator) || poly_uses(value->row, iterator);
  for (unsigned i = first_need; i < lifter->needs.count; i++)
    varies |= poly_uses(lifter->needs.items[i].poly, iterator);
  if (!varies)
    return true;
  /* The test must be read as it was when its needs were committed. */
  Counting counting;
  bool whole = lifter->takes_invariants_whole;
  lifter->takes_invariants_whole = false;
  bool counted = count_loop(lifter, loop, &counting);
  lifter->takes_invariants_whole = whole;
  if (!counted || !SAFE(counting.has_last))
    return false;
  value->poly = POLY(substitute, nest, value->poly, iterator, counting.last);
  for (unsigned i = first_need; i < lifter->needs.count; i++)
    lifter->needs.items[i] = need_at(nest, lifter->needs.items[i], iterator, counting.last);
  FOR_EACH (each, counting.at_exit)
    PRECAUTION(need(lifter, each.poly));
  return SAFE(!poly_uses(value->row, iterator));
}

/* A load from a table, or a header phi that stands for one. */
static bool row_pointer(Lifter *lifter, LLVMValueRef load, Affine *result) {
  Affine table;
  if (LLVMGetTypeKind(LLVMTypeOf(load)) != LLVMPointerTypeKind ||
      map_get(lifter->varying, row_key(load)))
    return false;
  LoopxLoopRef loop = loop_in_region(lifter, LLVMGetInstructionParent(load));
  bool found = LLVMIsAPHINode(load)
                   ? find_carried_address(lifter, loop, load, &table)
                   : is_plain_access(load) && modular(lifter, access_pointer(load), 64, &table);
  if (!found || table.row_load)
    return false;
  /* A select might give it a second table. */
  if (!map_get(&lifter->table_of, load))
    map_put(lifter->arena, &lifter->table_of, load, table.base);
  *result = (Affine){.base = table.base, .row_load = load, .row = table.poly};
  return SAFE(map_get(&lifter->table_of, load) == table.base);
}

static unsigned count_live_edges(const Lifter *lifter, LLVMValueRef phi) {
  unsigned count = 0;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    count += edge_may_run(lifter, LLVMGetIncomingBlock(phi, i), LLVMGetInstructionParent(phi));
  return count;
}

static bool join(Lifter *lifter, LLVMValueRef phi, unsigned bits, Affine *result) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(phi);
  LoopxLoopRef loop = loop_in_region(lifter, block);
  unsigned needs = lifter->needs.count;
  if (loop && LoopxGetLoopHeader(loop) == block) {
    if (induction(lifter, phi, loop, bits, result))
      return true;
    lifter->needs.count = needs;
    return row_pointer(lifter, phi, result);
  }
  Choices *choices = lifter->choices;
  bool found = false, agree = true;
  for (unsigned i = 0; agree && i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    if (!edge_may_run(lifter, from, block))
      continue;
    unsigned first_need = lifter->needs.count;
    LoopxLoopRef left = loop_in_region(lifter, from);
    Affine value;
    /* A case must not depend on the iterator of a loop that has been left. */
    lifter->choices = left == loop && count_live_edges(lifter, phi) == 1 ? choices : NULL;
    agree = modular(lifter, LLVMGetIncomingValue(phi, i), bits, &value) &&
            (left == loop || value_on_exit(lifter, left, first_need, &value)) &&
            (!found || SAFE(same_base(value, *result) && value.row_load == result->row_load &&
                            poly_equal(value.poly, result->poly)));
    *result = value;
    found = true;
  }
  lifter->choices = choices;
  if (agree)
    return found;
  lifter->needs.count = needs;
  return chosen(lifter, phi, bits, result);
}

static bool is_exhausted(const Lifter *lifter) { return lifter->work > lifter->work_limit; }

static bool read_value(Lifter *lifter, LLVMValueRef value, unsigned bits, Affine *result) {
  Nest *nest = lifter->nest;
  unsigned width = width_of(value), needs = lifter->needs.count;
  if (nest->algebra.failed || width < 8 || !is_liftable_type(LLVMTypeOf(value)))
    return false;
  int64_t constant;
  if (get_constant(value, &constant)) {
    unsigned unused = 64 - MAX(bits, 8);
    result->poly = POLY(constant, nest, (int64_t)((uint64_t)constant << unused) >> unused);
    return !nest->algebra.failed;
  }
  Expr *invariant = invariant_of(lifter, value);
  bool found = false;
  if (!invariant) {
    found = LLVMIsAPHINode(value)    ? join(lifter, value, bits, result)
            : LLVMIsALoadInst(value) ? row_pointer(lifter, value, result)
                                     : arithmetic(lifter, value, bits, result);
    return found && !nest->algebra.failed;
  }
  /* Looking inside relates `n - 1` to `n`. Narrow arithmetic is too likely to wrap. */
  if (!lifter->takes_invariants_whole &&
      (invariant->kind == EXPR_VALUE || invariant->kind == EXPR_INSTRUCTION) && width >= 32 &&
      lifter->outside_depth < MAX_OUTSIDE_DEPTH) {
    lifter->outside_depth++;
    found = arithmetic(lifter, invariant->value, bits, result) && !nest->algebra.failed;
    lifter->outside_depth--;
  }
  if (found)
    return true;
  nest->algebra.failed = false;
  lifter->needs.count = needs;
  const Hoisted *hoisted = map_get(&lifter->hoisted_of, invariant);
  if (integer_bits(invariant->type))
    *result =
        (Affine){.poly = symbol_for(lifter, invariant, width < 32 && lifter->prefer_unsigned)};
  else
    *result = (Affine){.base = hoisted && hoisted->known ? hoisted->known : invariant};
  return !nest->algebra.failed;
}

/* Running out fails the whole evaluation, so that a value never has two readings. */
static bool modular(Lifter *lifter, LLVMValueRef value, unsigned bits, Affine *result) {
  *result = (Affine){0};
  lifter->work += lifter->depth++ < MAX_DEPTH ? 1 : STEPS_PER_VALUE;
  bool found = !is_exhausted(lifter) && read_value(lifter, value, bits, result);
  lifter->depth--;
  return found && !is_exhausted(lifter);
}

/* An overflow in the algebra only means that this value is no polynomial. */
static bool settle(Lifter *lifter, bool found, bool failed_before) {
  found &= SAFE(!lifter->nest->algebra.failed);
  lifter->nest->algebra.failed = failed_before;
  return found;
}

bool evaluate(Lifter *lifter, LLVMValueRef value, Affine *result) {
  bool failed = lifter->nest->algebra.failed;
  return settle(lifter, modular(lifter, value, width_of(value), result), failed);
}

bool evaluate_exactly(Lifter *lifter, LLVMValueRef value, bool is_signed, Poly *result) {
  bool failed = lifter->nest->algebra.failed;
  return settle(lifter, exact(lifter, value, is_signed, result), failed);
}

bool evaluate_pointer_base(Lifter *lifter, LLVMValueRef gep, Affine *base, LLVMValueRef *index,
                           int64_t *scale) {
  bool failed = lifter->nest->algebra.failed;
  *index = NULL;
  return settle(lifter, element_pointer(lifter, gep, base, index, scale) && *index, failed);
}

/* Two pointers into one row, or to its two ends. */
static bool difference_in_row(Lifter *lifter, Affine a, Affine b, Poly *difference) {
  *difference = POLY(subtract, lifter->nest, a.poly, b.poly);
  if (!a.row_load || !b.row_load || a.row_load == b.row_load)
    return SAFE(a.row_load == b.row_load && same_base(a, b));
  const Hoisted *ahead = find_row_length(lifter, a.row_load, b.row_load, false);
  const Hoisted *length = ahead ? ahead : find_row_length(lifter, b.row_load, a.row_load, false);
  if (length)
    *difference = POLY(add_scaled, lifter->nest, *difference,
                       symbol_for(lifter, length->expr, false), ahead ? 1 : -1);
  return length != NULL;
}

bool evaluate_difference(Lifter *lifter, LLVMValueRef left, LLVMValueRef right, Poly *difference) {
  Nest *nest = lifter->nest;
  bool failed = nest->algebra.failed, preferred = lifter->prefer_unsigned;
  unsigned bits = width_of(left);
  lifter->prefer_unsigned = true;
  Affine a, b;
  bool found = modular(lifter, left, bits, &a) && modular(lifter, right, bits, &b);
  lifter->prefer_unsigned = preferred;
  if (found && !a.row_load && !b.row_load)
    *difference = POLY(subtract, nest, address_of(lifter, a), address_of(lifter, b));
  else if (!found || !difference_in_row(lifter, a, b, difference))
    return settle(lifter, false, failed);
  int64_t constant = poly_factor(*difference, 0);
  if (bits == 64) {
    PRECAUTION(need_no_wrap(lifter, *difference));
    return settle(lifter, true, failed);
  }
  /* A narrow counter that runs up to a constant, such as 200 in 8 bits. */
  int64_t size = INT64_C(1) << bits;
  if (bits < 32 && constant > 0 && poly_leading(*difference).monomial == 0 &&
      poly_leading(*difference).coefficient > 0 && LLVMIsAConstantInt(right) &&
      poly_factor(b.poly, 0) < -1)
    *difference = POLY(plus, nest, *difference, -size);
  PRECAUTION(need(lifter, POLY(plus, nest, *difference, size - 1)));
  PRECAUTION(need(lifter, POLY(plus, nest, POLY(scale, nest, *difference, -1), size - 1)));
  return settle(lifter, true, failed);
}
