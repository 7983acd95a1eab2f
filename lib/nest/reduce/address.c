/* Subscripts that are carried scalars, but turn out to follow the counter. */
#include "nest/edit.h"
#include "nest/reduce/carried.h"

Expr *address_of(Nest *nest, const Expr *access) {
  Expr *base = access->array->base;
  return expr_poly(nest, base->type, base, access_offset(nest, access));
}

/* Linear in the counter, except that one narrow value may wrap before it is widened. */
static bool is_nearly_linear(const Expr *expr, bool may_widen) {
  if (expr->kind == EXPR_POLY)
    return true;
  const Expr *varying = NULL;
  FOR_EACH (operand, expr->operands) {
    if (varying && !operand->invariant)
      return false;
    varying = operand->invariant ? varying : operand;
  }
  if (!varying || !is_operation(expr, expr->opcode))
    return false;
  int64_t constant;
  switch (expr->opcode) {
  case LLVMSExt:
  case LLVMZExt:
    return SAFE(may_widen) && is_nearly_linear(varying, false);
  case LLVMAnd:
    return may_widen && is_constant(expr->operands.items[1], &constant) && constant == UINT32_MAX &&
           is_nearly_linear(varying, false);
  case LLVMAShr:
    return may_widen && is_constant(expr->operands.items[1], &constant) && constant <= 32 &&
           is_operation(varying, LLVMShl) && is_constant(varying->operands.items[1], &constant) &&
           constant == 32 && is_nearly_linear(varying, false);
  case LLVMShl:
    return varying == expr->operands.items[0] && is_nearly_linear(varying, may_widen);
  case LLVMGetElementPtr:
    return (!integer_bits(varying->type) || integer_bits(varying->type) == 64) &&
           is_nearly_linear(varying, may_widen);
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
    return is_nearly_linear(varying, may_widen);
  default:
    return false;
  }
}

/* The first two iterations fix the slope, and any wrap after them would show in the last. */
bool assume_same_address(const CarriedLoop *body, Expr *pointer, const Expr *access) {
  Nest *nest = body->nest;
  if (access->array->kind != ARRAY_FLAT || body->loop->parent != nest->root ||
      pointer->type != access->array->base->type || UNSAFE(!is_nearly_linear(pointer, true)))
    return false;
  Expr *same = expr_compare(nest, LLVMIntEQ, pointer, address_of(nest, access));
  Poly points[] = {body->first, POLY(plus, nest, body->first, 1), body->last};
  for (unsigned i = 0; i < COUNT_OF(points); i++)
    PRECAUTION(require_in_guard(nest, expr_substitute(nest, same, body->iterator, points[i])));
  return true;
}

static Expr *only_access(Nest *nest, Expr *expr, ArrayKind kind) {
  ExprSet set = {0};
  collect_exprs(nest, expr, &set);
  Expr *access = NULL;
  FOR_EACH (part, set.exprs) {
    if (part->array && part->array->kind == kind && access && !same_access(access, part))
      return NULL;
    access = part->array && part->array->kind == kind ? part : access;
  }
  return access;
}

typedef struct {
  const Expr *old;
  Expr *replacement;
} Swap;

static Expr *swap_one(const Rewriter *rewriter, Expr *expr) {
  const Swap *swap = rewriter->data;
  return expr == swap->old ? swap->replacement : expr;
}

/* `best = test ? i : best`, where the test has key(a[best]) on that side and key(a[i]) on the
 * other.
 */
static bool carry_key(CarriedLoop *body, Carried *best, unsigned side) {
  Nest *nest = body->nest;
  Expr **choice = best->next->operands.items, *test = choice[0];
  bool keeps_if_true = same_access(choice[1], best->scalar);
  Expr *index = choice[1 + keeps_if_true];
  Expr *key = test->operands.items[side], *candidate = test->operands.items[!side];
  Expr *kept = only_access(nest, key, ARRAY_OPAQUE),
       *fresh = only_access(nest, candidate, ARRAY_FLAT);
  if (!same_access(choice[2 - keeps_if_true], best->scalar) || !kept || !fresh ||
      kept->type != fresh->type || !is_free(body, candidate) ||
      UNSAFE(!same_expr(rewrite_expr(&(Rewriter){nest, swap_one, &(Swap){kept, fresh}, {0}}, key),
                        candidate)))
    return false;
  /* The key must change only when the index does. */
  ExprSet set = {0};
  collect_exprs(nest, key, &set);
  FOR_EACH (part, set.exprs)
    if (UNSAFE(part->kind == EXPR_POLY ||
               (part->array && part != kept && !same_access(part, best->scalar))))
      return false;
  if (!assume_same_address(body, expr_replace(nest, kept->operands.items[0], best->scalar, index),
                           fresh))
    return false;
  Carried *carried = NEW(nest->arena, Carried);
  carried->scalar = new_temporary(nest, body->loop->parent, key->type);
  Node *start = new_statement(nest, carried->scalar, key, body->loop->location);
  start->constraints = project_out(nest, body->loop->constraints, body->iterator);
  insert_before(nest, body->loop, start);
  Rewriter rewriter = {nest, swap_one, &(Swap){key, carried->scalar}, {0}};
  FOR_EACH (each, body->carried)
    each->next = rewrite_expr(&rewriter, each->next);
  carried->next =
      expr_select(nest, best->next->operands.items[0], keeps_if_true ? carried->scalar : candidate,
                  keeps_if_true ? candidate : carried->scalar);
  LIST_PUSH(nest->arena, body->carried, carried);
  return true;
}

void carry_best_element(CarriedLoop *body) {
  FOR_EACH (carried, body->carried) {
    const Expr *test =
        is_operation(carried->next, LLVMSelect) ? carried->next->operands.items[0] : NULL;
    if (test && (is_operation(test, LLVMICmp) || is_operation(test, LLVMFCmp)) &&
        !carry_key(body, carried, 0))
      carry_key(body, carried, 1);
  }
}
