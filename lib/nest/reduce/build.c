/* Small builders of expressions and statements for a stage. */
#include "nest/reduce/carried.h"

Expr *expr_binary(Nest *nest, LLVMOpcode opcode, Expr *a, Expr *b) {
  bool adds = opcode == LLVMAdd || opcode == LLVMSub;
  if (!b || (!a && opcode != LLVMSub))
    return !adds ? NULL : a ? a : b;
  a = a ? a : expr_integer(nest, b->type, 0);
  int64_t x, y;
  if ((adds || opcode == LLVMMul) && is_constant(a, &x) && is_constant(b, &y))
    return expr_integer(nest, a->type,
                        (int64_t)(opcode == LLVMMul   ? (uint64_t)x * (uint64_t)y
                                  : opcode == LLVMAdd ? (uint64_t)x + (uint64_t)y
                                                      : (uint64_t)x - (uint64_t)y));
  return expr_operation(nest, opcode, 0, a->type, a, b, NULL);
}

Expr *expr_resize(Nest *nest, Expr *value, LLVMTypeRef type, bool is_signed) {
  if (value->type == type)
    return value;
  bool narrows = integer_bits(type) < integer_bits(value->type);
  if (narrows && (is_operation(value, LLVMZExt) || is_operation(value, LLVMSExt)))
    return expr_resize(nest, value->operands.items[0], type, value->opcode == LLVMSExt);
  int64_t constant;
  if (narrows && is_constant(value, &constant))
    return expr_integer(nest, type, constant);
  LLVMOpcode widening = is_signed ? LLVMSExt : LLVMZExt;
  return expr_operation(nest, narrows ? LLVMTrunc : widening, 0, type, value, NULL, NULL);
}

Expr *expr_reduce(Nest *nest, const char *operation, Expr *lanes) {
  unsigned intrinsic =
      intrinsic_named(arena_format(nest->arena, "llvm.vector.reduce.%s", operation));
  return expr_lanes(nest, LANES_REDUCE, lanes, expr_integer(nest, index_type(nest), intrinsic));
}

Expr *aligned_as(Nest *nest, Expr *access, const Expr *other) {
  if (access->alignment <= other->alignment)
    return access;
  access = expr_copy(nest, access);
  access->alignment = other->alignment;
  return expr_finish(access);
}

static Expr *drop_flags(const Rewriter *rewriter, Expr *expr) {
  if (expr->kind != EXPR_INSTRUCTION ||
      (rewriter->data && !reads(rewriter->nest, expr, rewriter->data)))
    return expr;
  expr = expr_copy(rewriter->nest, expr);
  expr->drop_flags = true;
  return expr;
}

Expr *without_flags(Nest *nest, Expr *expr, Expr *scalar) {
  return rewrite_expr(&(Rewriter){nest, drop_flags, scalar, {0}}, expr);
}

void require_in_guard(Nest *nest, Expr *condition) {
  LIST_PUSH(nest->arena, nest->steps, (GuardStep){condition, NULL});
}

Expr *assign(Nest *nest, Node *parent, Expr *target, Expr *value) {
  append_node(nest, parent, new_statement(nest, target, value, parent->location));
  return target;
}

Expr *assign_local(Nest *nest, Node *parent, Expr *value) {
  return assign(nest, parent, new_temporary(nest, parent, value->type), value);
}

Expr *lane_number(const Stage *stage, LLVMTypeRef type) {
  Nest *nest = stage->body->nest;
  return expr_poly(nest, type, NULL, POLY(iterator, nest, stage->point->iterator));
}

Expr *new_lanes(const Stage *stage, Expr *initial) {
  Nest *nest = stage->body->nest;
  Expr *lanes = new_temporary_over(nest, stage->scope, initial->type,
                                   (NodeList){(Node *[]){stage->point}, 1, 1});
  lanes->array->is_staged = true;
  return assign(nest, stage->before, lanes, initial);
}

Expr *keep_uniform(const Stage *stage, Expr *value) {
  Nest *nest = stage->body->nest;
  return assign(nest, stage->after, new_temporary(nest, stage->scope, value->type), value);
}

void assign_next_values(const CarriedLoop *body, Node *loop, unsigned kinds) {
  Nest *nest = body->nest;
  Expr **values = NEW_ARRAY(nest->arena, Expr *, body->carried.count);
  FOR_EACH (carried, body->carried) {
    bool is_read_later = false;
    FOR_EACH (other, body->carried)
      is_read_later |= other_index > carried_index && reads(nest, other->next, carried->scalar);
    if (kinds >> carried->kind & 1 && is_read_later)
      values[carried_index] = assign_local(nest, loop, carried->next);
    else if (kinds >> carried->kind & 1)
      assign(nest, loop, carried->scalar, carried->next);
  }
  FOR_EACH (carried, body->carried)
    if (values[carried_index])
      assign(nest, loop, carried->scalar, values[carried_index]);
}

Expr *compare_reals(Nest *nest, unsigned predicate, Expr *a, Expr *b) {
  return expr_operation(nest, LLVMFCmp, predicate, LLVMInt1TypeInContext(nest->context->llvm), a, b,
                        NULL);
}
