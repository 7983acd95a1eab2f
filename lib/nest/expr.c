/* Expressions: making, comparing and rewriting them. */
#include "emit/build.h"
#include "nest/tree.h"

LLVMTypeRef index_type(const Nest *nest) { return LLVMInt64TypeInContext(nest->context->llvm); }

unsigned size_of(const Nest *nest, LLVMTypeRef type) {
  return (unsigned)LLVMABISizeOfType(nest->context->layout, type);
}

static Expr *new_expr(Nest *nest, ExprKind kind, LLVMTypeRef type) {
  Expr *expr = NEW(nest->arena, Expr);
  expr->kind = kind;
  expr->type = type;
  return expr;
}

bool division_may_trap(const Expr *expr) {
  if (expr->kind != EXPR_INSTRUCTION || (expr->opcode != LLVMSDiv && expr->opcode != LLVMUDiv &&
                                         expr->opcode != LLVMSRem && expr->opcode != LLVMURem))
    return false;
  const Expr *operand = expr->operands.items[1];
  int64_t divisor;
  return UNSAFE(operand->kind != EXPR_VALUE || !get_constant(operand->value, &divisor) ||
                divisor <= 0);
}

Expr *expr_finish(Expr *expr) {
  if (expr->kind == EXPR_HOISTED)
    return expr;
  bool calls = expr->kind == EXPR_INSTRUCTION && expr->opcode == LLVMCall && !expr->detail;
  expr->may_trap =
      expr->kind == EXPR_ACCESS ? !is_temporary(expr) : calls || division_may_trap(expr);
  expr->invariant = expr->kind != EXPR_ACCESS && expr->kind != EXPR_LANES && !expr->may_trap &&
                    poly_is_invariant(expr->poly);
  FOR_EACH (operand, expr->operands) {
    expr->invariant &= operand->invariant;
    expr->may_trap |= operand->may_trap;
  }
  return expr;
}

Expr *expr_value(Nest *nest, LLVMValueRef value) {
  Expr *expr = new_expr(nest, EXPR_VALUE, LLVMTypeOf(value));
  expr->value = value;
  return expr_finish(expr);
}

Expr *expr_poly(Nest *nest, LLVMTypeRef type, Expr *base, Poly poly) {
  Expr *expr = new_expr(nest, EXPR_POLY, type);
  expr->poly = poly;
  if (base)
    LIST_PUSH(nest->arena, expr->operands, base);
  return expr_finish(expr);
}

Expr *expr_instruction(Nest *nest, LLVMValueRef model, ExprList operands) {
  Expr *expr = new_expr(nest, EXPR_INSTRUCTION, LLVMTypeOf(model));
  expr->value = model;
  expr->opcode = opcode_of(model);
  expr->detail = expr->opcode == LLVMICmp   ? (unsigned)LLVMGetICmpPredicate(model)
                 : expr->opcode == LLVMFCmp ? (unsigned)LLVMGetFCmpPredicate(model)
                                            : intrinsic_of(model);
  expr->operands = operands;
  return expr_finish(expr);
}

Expr *expr_operation(Nest *nest, LLVMOpcode opcode, unsigned detail, LLVMTypeRef type, Expr *a,
                     Expr *b, Expr *c) {
  Expr *expr = new_expr(nest, EXPR_OPERATION, type);
  expr->opcode = opcode;
  expr->detail = detail;
  Expr *operands[] = {a, b, c};
  for (unsigned i = 0; i < COUNT_OF(operands) && operands[i]; i++)
    LIST_PUSH(nest->arena, expr->operands, operands[i]);
  return expr_finish(expr);
}

Expr *expr_lanes(Nest *nest, LaneOperation operation, Expr *a, Expr *b) {
  Expr *expr = expr_operation(nest, 0, operation, a->type, a, b, NULL);
  expr->kind = EXPR_LANES;
  return expr_finish(expr);
}

Expr *expr_integer(Nest *nest, LLVMTypeRef type, int64_t value) {
  return expr_value(nest, constant_of(type, value));
}

static Expr *expr_truth(Nest *nest, bool truth) {
  return expr_value(nest, constant_of(LLVMInt1TypeInContext(nest->context->llvm), truth));
}

Expr *expr_compare(Nest *nest, LLVMIntPredicate predicate, Expr *a, Expr *b) {
  return expr_operation(nest, LLVMICmp, predicate, LLVMInt1TypeInContext(nest->context->llvm), a, b,
                        NULL);
}

Expr *expr_select(Nest *nest, Expr *condition, Expr *a, Expr *b) {
  return expr_operation(nest, LLVMSelect, 0, a->type, condition, a, b);
}

Expr *expr_not(Nest *nest, Expr *condition) {
  return expr_operation(nest, LLVMXor, 0, condition->type, condition, expr_truth(nest, true), NULL);
}

Expr *expr_and(Nest *nest, Expr *a, Expr *b) {
  return a && b ? expr_select(nest, a, b, expr_truth(nest, false)) : a ? a : b;
}

Expr *expr_or(Nest *nest, Expr *a, Expr *b) {
  return a && b ? expr_select(nest, a, expr_truth(nest, true), b) : NULL;
}

Expr *expr_copy(Nest *nest, const Expr *expr) {
  Expr *copy = arena_copy(nest->arena, expr, sizeof *expr);
  copy->operands = LIST_COPY(nest->arena, expr->operands);
  if (expr->subscripts)
    copy->subscripts = arena_copy(nest->arena, expr->subscripts, expr->array->rank * sizeof(Poly));
  return copy;
}

Expr *new_temporary_over(Nest *nest, Node *scope, LLVMTypeRef type, NodeList loops) {
  Array *array = NEW(nest->arena, Array);
  *array = (Array){.kind = ARRAY_TEMPORARY, .rank = loops.count, .type = type, .elements = 1};
  LIST_PUSH(nest->arena, scope->locals, array);
  Expr *access = new_expr(nest, EXPR_ACCESS, type);
  access->array = array;
  access->alignment = LLVMABIAlignmentOfType(nest->context->layout, type);
  access->subscripts = NEW_ARRAY(nest->arena, Poly, loops.count);
  for (unsigned i = loops.count; i-- > 0;) {
    array->strides[i] = POLY(constant, nest, (int64_t)array->elements * size_of(nest, type));
    access->subscripts[i] = POLY(iterator, nest, loops.items[i]->iterator);
    array->elements = (unsigned)MIN((uint64_t)array->elements * loops.items[i]->extent, 1U << 24);
  }
  return access;
}

Expr *new_temporary(Nest *nest, Node *scope, LLVMTypeRef type) {
  return new_temporary_over(nest, scope, type, (NodeList){0});
}

bool is_temporary(const Expr *expr) {
  return expr->kind == EXPR_ACCESS && expr->array->kind == ARRAY_TEMPORARY;
}

bool same_access(const Expr *a, const Expr *b) {
  if (a == b)
    return true;
  if (a->kind != EXPR_ACCESS || b->kind != EXPR_ACCESS || a->array != b->array ||
      UNSAFE(a->type != b->type) || UNSAFE(a->array->kind == ARRAY_OPAQUE))
    return false;
  for (unsigned i = 0; i < a->array->rank; i++)
    if (!poly_equal(a->subscripts[i], b->subscripts[i]))
      return false;
  return true;
}

void collect_exprs(Nest *nest, Expr *expr, ExprSet *set) {
  if (!expr || expr->invariant || map_get(&set->seen, expr))
    return;
  map_put(nest->arena, &set->seen, expr, expr);
  FOR_EACH (operand, expr->operands)
    collect_exprs(nest, operand, set);
  LIST_PUSH(nest->arena, set->exprs, expr);
}

bool access_uses(const Expr *access, Iterator iterator) {
  if (access->array->kind == ARRAY_OPAQUE)
    return true;
  for (unsigned i = 0; i < access->array->rank; i++)
    if (poly_uses(access->subscripts[i], iterator))
      return true;
  return false;
}

bool expr_uses(Nest *nest, const Expr *expr, Iterator iterator) {
  ExprSet set = {0};
  collect_exprs(nest, (Expr *)expr, &set);
  FOR_EACH (part, set.exprs)
    if (part->kind == EXPR_ACCESS ? access_uses(part, iterator) : poly_uses(part->poly, iterator))
      return true;
  return false;
}

Poly access_offset(Nest *nest, const Expr *access) {
  const Array *array = access->array;
  Poly offset = {0};
  for (unsigned i = array->kind == ARRAY_ROWS; i < array->rank; i++)
    offset =
        POLY(add, nest, offset, POLY(multiply, nest, access->subscripts[i], array->strides[i]));
  return offset;
}

bool access_stride(Nest *nest, const Expr *access, Iterator iterator, int64_t *stride) {
  const Array *array = access->array;
  *stride = 0;
  if (array->kind == ARRAY_OPAQUE ||
      (array->kind == ARRAY_ROWS && poly_uses(access->subscripts[0], iterator)))
    return false;
  Poly coefficient = POLY(coefficient, nest, access_offset(nest, access), iterator);
  *stride = poly_factor(coefficient, 0);
  return poly_is_constant(coefficient);
}

Expr *rewrite_expr(Rewriter *rewriter, Expr *expr) {
  if (!expr || expr->invariant)
    return expr;
  Expr *result = map_get(&rewriter->done, expr);
  if (result)
    return result;
  result = expr;
  FOR_EACH (operand, expr->operands) {
    Expr *rewritten = rewrite_expr(rewriter, operand);
    if (rewritten == operand)
      continue;
    if (result == expr)
      result = expr_copy(rewriter->nest, expr);
    result->operands.items[operand_index] = rewritten;
  }
  result = rewriter->change(rewriter, result == expr ? expr : expr_finish(result));
  map_put(rewriter->nest->arena, &rewriter->done, expr, result);
  return result;
}

void rewrite_tree(Rewriter *rewriter, Node *node) {
  node->predicate = rewrite_expr(rewriter, node->predicate);
  node->target = rewrite_expr(rewriter, node->target);
  node->value = rewrite_expr(rewriter, node->value);
  FOR_EACH (child, node->body)
    rewrite_tree(rewriter, child);
}

typedef struct {
  const Expr *access;
  Expr *replacement;
} Replacement;

static Expr *replace_one(const Rewriter *rewriter, Expr *expr) {
  const Replacement *replacement = rewriter->data;
  return same_access(expr, replacement->access) ? replacement->replacement : expr;
}

void replace_access(Nest *nest, Node *node, const Expr *access, Expr *replacement) {
  rewrite_tree(&(Rewriter){nest, replace_one, &(Replacement){access, replacement}, {0}}, node);
}

Expr *expr_replace(Nest *nest, Expr *expr, const Expr *access, Expr *replacement) {
  return rewrite_expr(&(Rewriter){nest, replace_one, &(Replacement){access, replacement}, {0}},
                      expr);
}

typedef struct {
  Iterator iterator;
  Poly value;
} Substitution;

static Expr *substitute_one(const Rewriter *rewriter, Expr *expr) {
  Nest *nest = rewriter->nest;
  const Substitution *change = rewriter->data;
  if (expr->kind == EXPR_ACCESS ? !access_uses(expr, change->iterator)
                                : !poly_uses(expr->poly, change->iterator))
    return expr;
  Expr *copy = expr_copy(nest, expr);
  copy->poly = POLY(substitute, nest, copy->poly, change->iterator, change->value);
  for (unsigned i = 0; expr->kind == EXPR_ACCESS && i < expr->array->rank; i++)
    copy->subscripts[i] =
        POLY(substitute, nest, copy->subscripts[i], change->iterator, change->value);
  return expr_finish(copy);
}

Expr *expr_substitute(Nest *nest, Expr *expr, Iterator iterator, Poly value) {
  return rewrite_expr(&(Rewriter){nest, substitute_one, &(Substitution){iterator, value}, {0}},
                      expr);
}

void substitute_iterator(Nest *nest, Node *node, Iterator iterator, Poly value) {
  rewrite_tree(&(Rewriter){nest, substitute_one, &(Substitution){iterator, value}, {0}}, node);
  NodeList nodes = nodes_under(nest, node);
  FOR_EACH (each, nodes)
    FOR_EACH (constraint, each->constraints)
      each->constraints.items[constraint_index] =
          POLY(substitute, nest, constraint, iterator, value);
}

unsigned transpose_depth(const Nest *nest, LLVMTypeRef type, unsigned lanes) {
  unsigned depth = MIN(16 / size_of(nest, type), lanes);
  return depth >= 2 ? depth : 0;
}
