#include "nest/reduce/truths.h"

enum { MAX_VISITS = 256 };

const Truths truths_of_test[MAX_TESTS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                          0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                          0xffff0000ffff0000, 0xffffffff00000000};

unsigned order_of(const Expr *test) {
  static const unsigned orders[] = {
      [LLVMIntUGT] = ORDER_UNSIGNED | ORDER_GREATER,
      [LLVMIntUGE] = ORDER_UNSIGNED | ORDER_GREATER | ORDER_EQUAL,
      [LLVMIntULT] = ORDER_UNSIGNED | ORDER_LESS,
      [LLVMIntULE] = ORDER_UNSIGNED | ORDER_LESS | ORDER_EQUAL,
      [LLVMIntSGT] = ORDER_GREATER,
      [LLVMIntSGE] = ORDER_GREATER | ORDER_EQUAL,
      [LLVMIntSLT] = ORDER_LESS,
      [LLVMIntSLE] = ORDER_LESS | ORDER_EQUAL,
  };
  unsigned order = is_operation(test, LLVMFCmp)   ? test->detail
                   : is_operation(test, LLVMICmp) ? orders[test->detail]
                                                  : 0;
  return !(order & ORDER_LESS) == !(order & ORDER_GREATER) ? 0 : order;
}

unsigned order_between(const Expr *test, const Expr *a, const Expr *b) {
  unsigned order = order_of(test);
  Expr *const *operands = test->operands.items;
  if (order && same_expr(operands[0], b) && same_expr(operands[1], a))
    return order ^ (ORDER_LESS | ORDER_GREATER);
  return order && same_expr(operands[0], a) && same_expr(operands[1], b) ? order : 0;
}

unsigned opposite_order(const Expr *test, unsigned order) {
  return order ^ (ORDER_EQUAL | ORDER_LESS | ORDER_GREATER) ^
         (test->opcode == LLVMFCmp ? ORDER_NAN : 0);
}

static Truths truths_of_leaf(Table *table, Expr *test) {
  FOR_EACH (known, table->tests) {
    unsigned order = order_of(known)
                         ? order_between(test, known->operands.items[0], known->operands.items[1])
                         : 0;
    if (order ? order == order_of(known) : same_expr(known, test))
      return truths_of_test[known_index];
    if (order && order == opposite_order(known, order_of(known)))
      return ~truths_of_test[known_index];
  }
  table->failed |= table->tests.count == MAX_TESTS;
  if (table->failed)
    return 0;
  LIST_PUSH(table->body->nest->arena, table->tests, test);
  return truths_of_test[table->tests.count - 1];
}

Truths truths_of(Table *table, Expr *test) {
  int64_t constant;
  table->failed |= table->visits++ > MAX_VISITS;
  if (table->failed || is_constant(test, &constant))
    return table->failed || !constant ? 0 : ~(Truths)0;
  LLVMOpcode opcode = test->opcode;
  if (!is_operation(test, opcode) ||
      (opcode != LLVMSelect && opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor))
    return truths_of_leaf(table, test);
  Truths a = truths_of(table, test->operands.items[0]),
         b = truths_of(table, test->operands.items[1]);
  return opcode == LLVMSelect ? (a & b) | (~a & truths_of(table, test->operands.items[2]))
         : opcode == LLVMAnd  ? a & b
         : opcode == LLVMOr   ? a | b
                              : a ^ b;
}

/* An integer minimum may go either way on a tie, so it goes as a test that the loop makes anyway.
 */
static Expr *test_for_intrinsic(const Table *table, const Expr *call, Expr *candidate,
                                Expr *scalar) {
  static const struct {
    const char *name;
    LLVMIntPredicate predicate;
  } extremes[] = {{"llvm.smin", LLVMIntSLT},
                  {"llvm.smax", LLVMIntSGT},
                  {"llvm.umin", LLVMIntULT},
                  {"llvm.umax", LLVMIntUGT}};
  Nest *nest = table->body->nest;
  Expr *test = NULL;
  for (unsigned i = 0; i < COUNT_OF(extremes); i++)
    if (call->detail == intrinsic_named(extremes[i].name))
      test = expr_compare(nest, extremes[i].predicate, candidate, scalar);
  ExprSet set = {0};
  FOR_EACH (carried, table->body->carried)
    collect_exprs(nest, carried->next, &set);
  FOR_EACH (other, set.exprs) {
    unsigned order = test ? order_between(other, candidate, scalar) : 0;
    if (order && !((order ^ order_of(test)) & ORDER_UNSIGNED))
      return (order & ~ORDER_EQUAL) == order_of(test) ? other : expr_not(nest, other);
  }
  return test;
}

/* The condition on which the expression is not the scalar, but the one other value, its `term`. */
static Expr *find_taken(Table *table, Carried *carried, Expr *expr) {
  Nest *nest = table->body->nest;
  Expr **operands = expr->operands.items;
  bool keeps = same_access(expr, carried->scalar);
  table->failed |= table->visits++ > MAX_VISITS;
  if (!table->failed && !keeps &&
      (table->scalar_is_term ? !is_operation(expr, LLVMSelect) : is_free(table->body, expr))) {
    table->failed = carried->term && UNSAFE(!same_expr(carried->term, expr));
    /* One term stands for both arms, whose flags may differ. */
    if (carried->term && carried->term != expr)
      PRECAUTION(expr = without_flags(nest, expr, NULL));
    carried->term = expr;
  } else if (!table->failed && is_operation(expr, LLVMSelect)) {
    Expr *if_true = find_taken(table, carried, operands[1]);
    return expr_select(nest, operands[0], if_true, find_taken(table, carried, operands[2]));
  } else if (!table->failed && is_operation(expr, LLVMCall) && expr->operands.count == 2) {
    unsigned own = same_access(operands[1], carried->scalar);
    Expr *test = test_for_intrinsic(table, expr, operands[!own], carried->scalar);
    if (test && same_access(operands[own], carried->scalar))
      return expr_and(nest, test, find_taken(table, carried, operands[!own]));
    table->failed = true;
  } else {
    table->failed |= !keeps;
  }
  return expr_integer(nest, LLVMInt1TypeInContext(nest->context->llvm), !keeps);
}

bool read_changes(Table *table, Carried *carried, Truths *truths) {
  carried->term = NULL;
  carried->taken = find_taken(table, carried, carried->next);
  *truths = truths_of(table, carried->taken);
  return !table->failed && *truths;
}
