/* Reads conditions as linear constraints, and a loop's exit test as its bounds. */
#include "emit/build.h"
#include "nest/dependence.h"
#include "nest/lift/lifter.h"

enum { MAX_CONSTRAINTS = 8 };

/* The operands of an `and` (truth true) or an `or` (false), bitwise or written as a select. */
static bool split_junction(LLVMValueRef value, bool truth, LLVMValueRef *a, LLVMValueRef *b) {
  bool is_select = opcode_of(value) == LLVMSelect;
  if (is_select) {
    LLVMValueRef shortcut = LLVMGetOperand(value, truth ? 2 : 1);
    if (!LLVMIsAConstantInt(shortcut) || (bool)LLVMIsNull(shortcut) != truth)
      return false;
  } else if (opcode_of(value) != (truth ? LLVMAnd : LLVMOr)) {
    return false;
  }
  *a = LLVMGetOperand(value, 0);
  *b = LLVMGetOperand(value, is_select && !truth ? 2 : 1);
  return true;
}

/* low + gap <= high */
typedef struct {
  LLVMValueRef low, high;
  int gap;
  bool is_signed;
} Order;

static bool evaluate_slack(Lifter *lifter, const void *subject, Affine *slack) {
  const Order *order = subject;
  Poly low, high = {0};
  Affine pointer;
  if (!integer_bits(LLVMTypeOf(order->low)) && evaluate(lifter, order->low, &pointer) &&
      pointer.row_load) {
    if (!evaluate_difference(lifter, order->low, order->high, &low))
      return false;
  } else if (!evaluate_exactly(lifter, order->low, order->is_signed, &low) ||
             !evaluate_exactly(lifter, order->high, order->is_signed, &high)) {
    return false;
  }
  slack->poly = POLY(plus, lifter->nest, POLY(subtract, lifter->nest, high, low), -order->gap);
  return true;
}

/* Within a case, a minimum is one of its operands already. */
static bool evaluate_order(Lifter *lifter, Order order, Reading *reading) {
  Affine slack;
  if (!lifter->choices)
    return evaluate_minimum(lifter, evaluate_slack, &order, &reading->constraints);
  if (!evaluate_slack(lifter, &order, &slack))
    return false;
  LIST_PUSH(lifter->arena, reading->constraints, slack.poly);
  return true;
}

static bool may_be_negative(Lifter *lifter, LLVMValueRef value, const Node *where) {
  unsigned needs = lifter->needs.count;
  Affine affine;
  bool subtracts = false;
  if (integer_bits(LLVMTypeOf(value)) >= 32 && evaluate(lifter, value, &affine) &&
      !poly_is_invariant(affine.poly))
    FOR_EACH (term, affine.poly)
      subtracts |= term.coefficient < 0;
  lifter->needs.count = needs;
  return subtracts && !is_implied(lifter->nest, where, affine.poly);
}

/* LLVM joins `0 <= x && x < n` into one unsigned test, in which x is meant to wrap. */
static bool evaluate_unsigned_order(Lifter *lifter, Order order, Reading *reading) {
  if (!reading->where || reading->must_hold)
    return evaluate_order(lifter, order, reading);
  if (may_be_negative(lifter, order.high, reading->where))
    return false;
  if (!may_be_negative(lifter, order.low, reading->where))
    return evaluate_order(lifter, order, reading);
  Poly limit;
  if (!evaluate_exactly(lifter, order.high, true, &limit))
    return false;
  PRECAUTION(need(lifter, limit));
  Order sign = {LLVMConstNull(LLVMTypeOf(order.low)), order.low, 0, true};
  order.is_signed = true;
  return evaluate_order(lifter, sign, reading) && evaluate_order(lifter, order, reading);
}

/* Turned so that it falls along its innermost iterator. */
static bool evaluate_gap(Lifter *lifter, const void *subject, Affine *gap) {
  LLVMValueRef compare = (LLVMValueRef)subject;
  Nest *nest = lifter->nest;
  if (!evaluate_difference(lifter, LLVMGetOperand(compare, 0), LLVMGetOperand(compare, 1),
                           &gap->poly))
    return false;
  Iterator last = gap->poly.count ? gap->poly.items[gap->poly.count - 1].iterator : 0;
  if (poly_leading(POLY(coefficient, nest, gap->poly, last)).coefficient > 0)
    gap->poly = POLY(scale, nest, gap->poly, -1);
  return true;
}

static bool evaluate_equality(Lifter *lifter, LLVMValueRef compare, bool equal, Reading *reading) {
  Nest *nest = lifter->nest;
  Affine gap;
  if (!evaluate_gap(lifter, compare, &gap))
    return false;
  Poly negated = POLY(scale, nest, gap.poly, -1);
  if (equal) {
    LIST_PUSH(lifter->arena, reading->constraints, gap.poly);
    LIST_PUSH(lifter->arena, reading->constraints, negated);
    return true;
  }
  /* "Differs" is linear only where one of the two sides cannot occur. */
  bool below = reading->where && is_implied(nest, reading->where, negated);
  LIST_PUSH(lifter->arena, reading->constraints, POLY(plus, nest, below ? negated : gap.poly, -1));
  return SAFE(below || reading->must_hold ||
              (reading->where && is_implied(nest, reading->where, gap.poly)));
}

static bool evaluate_comparison(Lifter *lifter, LLVMValueRef compare, bool truth,
                                Reading *reading) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(compare);
  predicate = truth ? predicate : inverse_predicate(predicate);
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
    return evaluate_equality(lifter, compare, predicate == LLVMIntEQ, reading);
  bool greater = predicate == LLVMIntSGT || predicate == LLVMIntSGE || predicate == LLVMIntUGT ||
                 predicate == LLVMIntUGE;
  predicate = greater ? swapped_predicate(predicate) : predicate;
  Order order = {LLVMGetOperand(compare, greater), LLVMGetOperand(compare, !greater),
                 predicate == LLVMIntSLT || predicate == LLVMIntULT,
                 is_signed_predicate(predicate)};
  return order.is_signed ? evaluate_order(lifter, order, reading)
                         : evaluate_unsigned_order(lifter, order, reading);
}

bool evaluate_condition(Lifter *lifter, LLVMValueRef condition, bool truth, Reading *reading) {
  LLVMValueRef parts[MAX_CONSTRAINTS] = {condition}, a, b;
  for (unsigned i = 0, count = 1; i < count;) {
    if (count < MAX_CONSTRAINTS && split_junction(parts[i], truth, &a, &b)) {
      parts[i] = a;
      parts[count++] = b;
    } else if (is_sole_freeze(parts[i])) {
      parts[i] = LLVMGetOperand(parts[i], 0);
    } else if (opcode_of(parts[i]) != LLVMICmp ||
               !evaluate_comparison(lifter, parts[i++], truth, reading)) {
      return false;
    }
  }
  FOR_EACH (constraint, reading->constraints)
    if (reading->where && !reading->must_hold && !poly_is_affine(constraint))
      return false;
  return true;
}

/* Loops at one depth share an iterator, so that neighbours' subscripts can be compared. */
Iterator iterator_of(const Lifter *lifter, LoopxLoopRef loop) {
  Iterator depth = 0;
  for (LoopxLoopRef top = LoopxGetParentLoop(lifter->nest->loops.items[0]); loop != top;
       loop = LoopxGetParentLoop(loop))
    depth++;
  return depth;
}

bool has_effects(LLVMBasicBlockRef block) {
  FOR_EACH_INSTRUCTION (instruction, block)
    if (!is_annotation(instruction) &&
        (LoopxMayWriteMemory(instruction) || !LoopxAlwaysContinues(instruction)) &&
        opcode_of(instruction) != LLVMBr)
      return true;
  return false;
}

bool find_main_exit(Lifter *lifter, LoopxLoopRef loop, Counting *counting) {
  *counting = (Counting){.iterator = iterator_of(lifter, loop)};
  BlockList blocks = loop_blocks(lifter->context, loop);
  FOR_EACH (block, blocks) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      LLVMBasicBlockRef successor = LLVMGetSuccessor(branch, i);
      if (LoopxLoopContainsBlock(loop, successor) ||
          (ends_program(successor) && successor != lifter->nest->exit))
        continue;
      if (counting->exit)
        return false;
      counting->exiting = block;
      counting->exit = successor;
    }
  }
  if (!counting->exit || opcode_of(LLVMGetBasicBlockTerminator(counting->exiting)) != LLVMBr ||
      loop_in_region(lifter, counting->exiting) != loop)
    return false;
  LLVMBasicBlockRef latch = LoopxGetLoopLatch(loop);
  BlockList before_latch = predecessors_of(lifter->context, latch);
  if (counting->exiting == latch ||
      (before_latch.count == 1 && before_latch.items[0] == counting->exiting &&
       opcode_of(LLVMGetFirstInstruction(latch)) == LLVMBr))
    return true;
  counting->top_tested = true;
  return SAFE(counting->exiting == blocks.items[0]) && !UNSAFE(has_effects(counting->exiting));
}

Poly quotient_symbol(Lifter *lifter, Poly dividend, Poly divisor) {
  Nest *nest = lifter->nest;
  LLVMTypeRef type = index_type(nest);
  if (poly_is_constant(dividend) && poly_is_constant(divisor))
    return POLY(constant, nest, floor_divide(poly_factor(dividend, 0), poly_factor(divisor, 0)));
  FOR_EACH (symbol, nest->symbols)
    if (symbol.value->kind == EXPR_OPERATION && symbol.value->opcode == LLVMUDiv &&
        poly_equal(symbol.value->operands.items[0]->poly, dividend) &&
        poly_equal(symbol.value->operands.items[1]->operands.items[0]->poly, divisor))
      return POLY(symbol, nest, (Symbol)(symbol_index + 1));
  Expr *positive = expr_operation(nest, LLVMCall, intrinsic_named("llvm.smax"), type,
                                  expr_poly(nest, type, NULL, divisor),
                                  expr_value(nest, constant_of(type, 1)), NULL);
  Poly quotient = symbol_for(lifter,
                             expr_operation(nest, LLVMUDiv, 0, type,
                                            expr_poly(nest, type, NULL, dividend), positive, NULL),
                             false);
  return quotient;
}

static void need_at_entry(Lifter *lifter, Counting *counting, Poly constraint) {
  LIST_PUSH(lifter->arena, counting->at_entry, (Need){.poly = constraint});
}

/* Rewrites `room - stride * iterator >= 0` with a unit stride, as `limit - iterator >= 0`. */
static bool unit_limit(Lifter *lifter, Counting *counting, Poly room, Poly stride, bool is_equality,
                       Poly *limit) {
  Nest *nest = lifter->nest;
  Poly remainder;
  *limit = POLY(divide, nest, room, stride, &remainder);
  if (!poly_is_constant(stride))
    PRECAUTION(need_at_entry(lifter, counting, POLY(plus, nest, stride, -1)));
  if (remainder.count == 0)
    return true;
  if (!poly_is_constant(stride) || !poly_is_constant(remainder)) {
    if (!poly_is_invariant(room))
      return false;
    /* Adding one stride keeps the dividend positive for a loop that ends at its first test. */
    *limit = POLY(plus, nest, quotient_symbol(lifter, POLY(add, nest, room, stride), stride), -1);
    PRECAUTION(need_at_entry(lifter, counting, POLY(add, nest, room, stride)));
    remainder = POLY(subtract, nest, room, POLY(multiply, nest, *limit, stride));
    if (is_equality)
      PRECAUTION(need_at_entry(lifter, counting, POLY(scale, nest, remainder, -1)));
    return true;
  }
  *limit =
      POLY(plus, nest, *limit, floor_divide(poly_factor(remainder, 0), poly_factor(stride, 0)));
  return SAFE(!is_equality);
}

static bool add_limit(Lifter *lifter, Counting *counting, Poly test, bool is_equality) {
  Nest *nest = lifter->nest;
  Poly stride = POLY(scale, nest, POLY(coefficient, nest, test, counting->iterator), -1);
  Poly limit, room = POLY(substitute, nest, test, counting->iterator, (Poly){0});
  if (UNSAFE(poly_leading(stride).coefficient <= 0) ||
      !unit_limit(lifter, counting, room, stride, is_equality, &limit) || !poly_is_affine(limit))
    return false;
  /* `last` is the first iteration whose test fails. */
  counting->last = POLY(plus, nest, limit, !is_equality);
  counting->has_last = counting->bounds.count == 0;
  Poly bound = POLY(subtract, nest, counting->last, POLY(iterator, nest, counting->iterator));
  LIST_PUSH(lifter->arena, counting->bounds, POLY(plus, nest, bound, -counting->top_tested));
  /* A test at the bottom runs the body once whatever it says. */
  if (is_equality || !counting->top_tested)
    PRECAUTION(need_at_entry(lifter, counting, counting->last));
  else
    LIST_PUSH(lifter->arena, counting->at_exit, (Need){.poly = counting->last});
  return true;
}

static bool read_exit_test(Lifter *lifter, Counting *counting) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(counting->exiting);
  LLVMValueRef condition = LLVMGetCondition(branch);
  bool stay = LLVMGetSuccessor(branch, 1) == counting->exit;
  bool is_equality = opcode_of(condition) == LLVMICmp &&
                     LLVMGetICmpPredicate(condition) == (stay ? LLVMIntNE : LLVMIntEQ);
  Reading tests = {0};
  if (is_equality ? !evaluate_minimum(lifter, evaluate_gap, condition, &tests.constraints)
                  : !evaluate_condition(lifter, condition, stay, &tests))
    return false;
  FOR_EACH (test, tests.constraints)
    if (!add_limit(lifter, counting, test, is_equality))
      return false;
  return true;
}

bool count_loop(Lifter *lifter, LoopxLoopRef loop, Counting *counting) {
  NeedList outer = lifter->needs;
  lifter->needs = (NeedList){0};
  bool counted = find_main_exit(lifter, loop, counting) && read_exit_test(lifter, counting);
  counting->in_each_trip = lifter->needs;
  lifter->needs = outer;
  return counted && !lifter->nest->algebra.failed;
}
