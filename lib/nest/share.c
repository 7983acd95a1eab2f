#include "nest/share.h"

static bool is_same(const Expr *a, const Expr *b) {
  if (a->kind == EXPR_ACCESS && a->array->kind != ARRAY_OPAQUE)
    return same_access(a, b) && a->alignment == b->alignment;
  if (a->kind != b->kind || a->type != b->type || a->value != b->value || a->opcode != b->opcode ||
      a->detail != b->detail || a->drop_flags != b->drop_flags || !poly_equal(a->poly, b->poly) ||
      a->operands.count != b->operands.count)
    return false;
  FOR_EACH (operand, a->operands)
    if (operand != b->operands.items[operand_index])
      return false;
  return true;
}

static Expr *share_one(const Rewriter *rewriter, Expr *expr) {
  Arena *arena = rewriter->nest->arena;
  const void *key = expr->array   ? (void *)expr->array
                    : expr->value ? (void *)expr->value
                                  : (void *)expr->type;
  ExprList *alike = map_get(rewriter->data, key);
  if (!alike) {
    alike = NEW(arena, ExprList);
    map_put(arena, rewriter->data, key, alike);
  }
  FOR_EACH (other, *alike)
    if (is_same(expr, other))
      return other;
  LIST_PUSH(arena, *alike, expr);
  return expr;
}

void share_exprs(Nest *nest) {
  rewrite_tree(&(Rewriter){nest, share_one, &(Map){0}, {0}}, nest->root);
}
