/* `if (x < low) low = x; else if (x > high) high = x;`. Once `low <= high`, which the guard checks,
   no element passes both tests, so neither needs to look at the other. */
#include "nest/reduce/truths.h"

typedef struct {
  Carried *extreme;
  Truths changes;
  Truths beaten; /* Where the candidate beats the extreme. */
  unsigned order;
} End;

static bool find_test(const Table *table, End *end) {
  FOR_EACH (test, table->tests) {
    end->order = order_between(test, end->extreme->term, end->extreme->scalar);
    end->beaten = truths_of_test[test_index];
    if (end->order && end->changes & ~end->beaten) {
      end->order = opposite_order(test, end->order);
      end->beaten = ~end->beaten;
    }
    if (end->order)
      return SAFE(!(end->changes & ~end->beaten)) && SAFE(!(end->order & ORDER_NAN));
  }
  return false;
}

static Expr *take_as_unbeaten(const Rewriter *rewriter, Expr *expr) {
  const End *end = rewriter->data;
  unsigned order = order_between(expr, end->extreme->term, end->extreme->scalar);
  return order ? expr_integer(rewriter->nest, expr->type, (order ^ end->order) & ORDER_LESS ? 1 : 0)
               : expr;
}

static void forget_other_end(const Table *table, const End *end, End *other) {
  Nest *nest = table->body->nest;
  FOR_EACH (carried, table->body->carried) {
    Table own = {.body = table->body, .tests = LIST_COPY(nest->arena, table->tests)};
    Truths changes;
    if (carried->kind == CARRIED_OTHER && read_changes(&own, carried, &changes) &&
        changes == end->changes && own.tests.count == table->tests.count)
      carried->next = expr_select(
          nest, rewrite_expr(&(Rewriter){nest, take_as_unbeaten, other, {0}}, carried->taken),
          carried->term, carried->scalar);
  }
}

static bool separate_pair(CarriedLoop *body, End low, End high) {
  Nest *nest = body->nest;
  Table table = {.body = body};
  if (!read_changes(&table, low.extreme, &low.changes) ||
      !read_changes(&table, high.extreme, &high.changes) ||
      UNSAFE(!same_expr(low.extreme->term, high.extreme->term)) || !find_test(&table, &low) ||
      !find_test(&table, &high))
    return false;
  unsigned carried_tests = 0;
  FOR_EACH (test, table.tests)
    carried_tests += !is_free(body, test);
  Expr *least = initial_value(body, low.extreme->scalar),
       *greatest = initial_value(body, high.extreme->scalar);
  if (carried_tests != 2 || !(low.order & ORDER_LESS) || !(high.order & ORDER_GREATER) ||
      UNSAFE(low.order & high.order & ORDER_EQUAL) ||
      UNSAFE((low.order ^ high.order) & ORDER_UNSIGNED) ||
      !(reads(nest, low.extreme->next, high.extreme->scalar) ||
        reads(nest, high.extreme->next, low.extreme->scalar)) ||
      !least || !least->invariant || !greatest || !greatest->invariant)
    return false;
  Expr *in_order = is_floating(least->type)
                       ? compare_reals(nest, LLVMRealOLE, least, greatest)
                       : expr_compare(nest, low.order & ORDER_UNSIGNED ? LLVMIntULE : LLVMIntSLE,
                                      least, greatest);
  PRECAUTION(require_in_guard(nest, in_order));
  forget_other_end(&table, &low, &high);
  forget_other_end(&table, &high, &low);
  return true;
}

bool separate_extremes(CarriedLoop *body) {
  bool separated = false;
  FOR_EACH (low, body->carried)
    FOR_EACH (high, body->carried)
      separated |= low != high && low->kind == CARRIED_OTHER && high->kind == CARRIED_OTHER &&
                   separate_pair(body, (End){.extreme = low}, (End){.extreme = high});
  return separated;
}
