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
static bool evaluate_order(Lifter *lifter, LLVMValueRef low, LLVMValueRef high, int gap,
                           bool is_signed, PolyList *constraints) {
  if (constraints->count >= MAX_CONSTRAINTS)
    return false;
  if (is_intrinsic(high, is_signed ? "llvm.smin" : "llvm.umin") && !invariant_of(lifter, high))
    return evaluate_order(lifter, low, LLVMGetOperand(high, 0), gap, is_signed, constraints) &&
           evaluate_order(lifter, low, LLVMGetOperand(high, 1), gap, is_signed, constraints);
  Poly a, b;
  if (!evaluate_exactly(lifter, low, is_signed, &a) ||
      !evaluate_exactly(lifter, high, is_signed, &b))
    return false;
  Poly constraint = POLY(plus, lifter->nest, POLY(subtract, lifter->nest, b, a), -gap);
  LIST_PUSH(lifter->arena, *constraints, constraint);
  return poly_is_affine(constraint);
}

static bool evaluate_equality(Lifter *lifter, LLVMValueRef compare, bool equal, const Node *where,
                              PolyList *constraints) {
  Nest *nest = lifter->nest;
  Poly difference;
  if (!evaluate_difference(lifter, compare, &difference) || !poly_is_affine(difference))
    return false;
  Poly negated = POLY(scale, nest, difference, -1);
  if (equal) {
    LIST_PUSH(lifter->arena, *constraints, difference);
    LIST_PUSH(lifter->arena, *constraints, negated);
    return true;
  }
  /* "Differs" is linear only where one of the two sides cannot occur. */
  if (!where || !(is_implied(nest, where, difference) || is_implied(nest, where, negated)))
    return false;
  LIST_PUSH(lifter->arena, *constraints,
            POLY(plus, nest, is_implied(nest, where, difference) ? difference : negated, -1));
  return true;
}

bool evaluate_condition(Lifter *lifter, LLVMValueRef condition, bool truth, const Node *where,
                        PolyList *constraints) {
  LLVMValueRef a, b;
  if (constraints->count >= MAX_CONSTRAINTS)
    return false;
  if (split_junction(condition, truth, &a, &b))
    return evaluate_condition(lifter, a, truth, where, constraints) &&
           evaluate_condition(lifter, b, truth, where, constraints);
  if (opcode_of(condition) != LLVMICmp)
    return false;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(condition);
  predicate = truth ? predicate : inverse_predicate(predicate);
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
    return evaluate_equality(lifter, condition, predicate == LLVMIntEQ, where, constraints);
  bool greater = predicate == LLVMIntSGT || predicate == LLVMIntSGE || predicate == LLVMIntUGT ||
                 predicate == LLVMIntUGE;
  predicate = greater ? swapped_predicate(predicate) : predicate;
  return evaluate_order(lifter, LLVMGetOperand(condition, greater),
                        LLVMGetOperand(condition, !greater),
                        predicate == LLVMIntSLT || predicate == LLVMIntULT,
                        is_signed_predicate(predicate), constraints);
}

/* Loops at one depth share an iterator, so that neighbours' subscripts can be compared. */
Iterator iterator_of(const Lifter *lifter, LoopxLoopRef loop) {
  Iterator depth = 0;
  for (LoopxLoopRef top = LoopxGetParentLoop(lifter->nest->loops.items[0]); loop != top;
       loop = LoopxGetParentLoop(loop))
    depth++;
  return depth;
}

static bool has_effects(LLVMBasicBlockRef block) {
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
  return counting->exiting == blocks.items[0] && !has_effects(counting->exiting);
}

/* floor(dividend / divisor), both invariant, as a new symbol. The dividend must not be negative. */
static Poly quotient_symbol(Lifter *lifter, Poly dividend, Poly divisor) {
  Nest *nest = lifter->nest;
  LLVMTypeRef type = index_type(nest);
  if (poly_is_constant(dividend) && poly_is_constant(divisor))
    return POLY(constant, nest, floor_divide(poly_factor(dividend, 0), poly_factor(divisor, 0)));
  FOR_EACH (symbol, nest->symbols)
    if (symbol.value->kind == EXPR_OPERATION &&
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

/* Rewrites `room - stride * iterator >= 0` with a unit stride, as `limit - iterator >= 0`. */
static bool unit_limit(Lifter *lifter, Counting *counting, Poly room, Poly stride, bool is_equality,
                       Poly *limit) {
  Nest *nest = lifter->nest;
  Poly remainder;
  *limit = POLY(divide, nest, room, stride, &remainder);
  if (!poly_is_constant(stride))
    LIST_PUSH(lifter->arena, counting->at_entry, (Need){POLY(plus, nest, stride, -1), false});
  if (remainder.count == 0)
    return poly_is_affine(*limit);
  if (!poly_is_constant(stride) || !poly_is_constant(remainder)) {
    if (!poly_is_invariant(room))
      return false;
    /* Adding one stride keeps the dividend positive for a loop that ends at its first test. */
    *limit = POLY(plus, nest, quotient_symbol(lifter, POLY(add, nest, room, stride), stride), -1);
    LIST_PUSH(lifter->arena, counting->at_entry, (Need){POLY(add, nest, room, stride), false});
    remainder = POLY(subtract, nest, room, POLY(multiply, nest, *limit, stride));
    if (is_equality)
      LIST_PUSH(lifter->arena, counting->at_entry, (Need){POLY(scale, nest, remainder, -1), false});
    return true;
  }
  *limit =
      POLY(plus, nest, *limit, floor_divide(poly_factor(remainder, 0), poly_factor(stride, 0)));
  return !is_equality;
}

static bool add_limit(Lifter *lifter, Counting *counting, Poly test, bool is_equality) {
  Nest *nest = lifter->nest;
  Poly stride = POLY(scale, nest, POLY(coefficient, nest, test, counting->iterator), -1);
  if (is_equality && poly_leading(stride).coefficient < 0) {
    test = POLY(scale, nest, test, -1);
    stride = POLY(scale, nest, stride, -1);
  }
  Poly limit, room = POLY(substitute, nest, test, counting->iterator, (Poly){0});
  if (poly_leading(stride).coefficient <= 0 ||
      !unit_limit(lifter, counting, room, stride, is_equality, &limit))
    return false;
  /* `last` is the first iteration whose test fails. */
  counting->last = POLY(plus, nest, limit, !is_equality);
  counting->has_last = counting->bounds.count == 0;
  Poly bound = POLY(subtract, nest, counting->last, POLY(iterator, nest, counting->iterator));
  LIST_PUSH(lifter->arena, counting->bounds, POLY(plus, nest, bound, -counting->top_tested));
  /* A test at the bottom runs the body once whatever it says. */
  NeedList *when = is_equality || !counting->top_tested ? &counting->at_entry : &counting->at_exit;
  LIST_PUSH(lifter->arena, *when, (Need){counting->last, false});
  return true;
}

static bool read_exit_test(Lifter *lifter, Counting *counting) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(counting->exiting);
  LLVMValueRef condition = LLVMGetCondition(branch), a, b;
  bool stay = LLVMGetSuccessor(branch, 1) == counting->exit;
  Poly difference;
  if (opcode_of(condition) == LLVMICmp &&
      LLVMGetICmpPredicate(condition) == (stay ? LLVMIntNE : LLVMIntEQ))
    return evaluate_difference(lifter, condition, &difference) &&
           add_limit(lifter, counting, difference, true);
  /* A step that is no constant makes the test nonlinear, which is fine for a single one. */
  PolyList tests = {0};
  if (!evaluate_condition(lifter, condition, stay, NULL, &tests) &&
      (tests.count != 1 || poly_is_affine(tests.items[0]) ||
       split_junction(condition, stay, &a, &b) || intrinsic_of(LLVMGetOperand(condition, 0)) ||
       intrinsic_of(LLVMGetOperand(condition, 1))))
    return false;
  FOR_EACH (test, tests)
    if (!add_limit(lifter, counting, test, false))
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
