#include "nest/plan/reroll.h"

#include "nest/range.h"

enum { MAX_COMPARISONS = 2000 };

typedef struct {
  Nest *nest;
  Iterator iterator;
  int64_t copies, copy;
  unsigned comparisons;
} Reroll;

static bool is_shifted(const Reroll *reroll, Poly first, Poly other) {
  int64_t factor = poly_factor(first, reroll->iterator), distance;
  return poly_is_constant(POLY(coefficient, reroll->nest, first, reroll->iterator)) &&
         SAFE(factor % reroll->copies == 0) && poly_distance(other, first, &distance) &&
         SAFE(distance == factor / reroll->copies * reroll->copy);
}

static bool has_same_flags(const Expr *a, const Expr *b) {
  return !LLVMCanValueUseFastMathFlags(a->value) ||
         LLVMGetFastMathFlags(a->value) == LLVMGetFastMathFlags(b->value);
}

static bool is_copy(Reroll *reroll, const Expr *first, const Expr *other) {
  if (first->invariant || other->invariant)
    return SAFE(first == other);
  if (reroll->comparisons++ > MAX_COMPARISONS || first->kind != other->kind ||
      first->type != other->type || first->opcode != other->opcode ||
      first->detail != other->detail || first->array != other->array ||
      first->operands.count != other->operands.count ||
      !is_shifted(reroll, first->poly, other->poly))
    return false;
  if (first->kind == EXPR_ACCESS) {
    for (unsigned i = 0; i < first->array->rank; i++)
      if (!is_shifted(reroll, first->subscripts[i], other->subscripts[i]))
        return false;
    return first->array->kind != ARRAY_OPAQUE && !is_temporary(first);
  }
  if (UNSAFE(first->opcode == LLVMGetElementPtr) || (first->opcode == LLVMCall && !first->detail) ||
      (first->kind == EXPR_INSTRUCTION && UNSAFE(!has_same_flags(first, other))))
    return false;
  FOR_EACH (operand, first->operands)
    if (!is_copy(reroll, operand, other->operands.items[operand_index]))
      return false;
  return true;
}

static Poly shorten_step(const Reroll *reroll, Poly poly) {
  int64_t factor = poly_factor(poly, reroll->iterator);
  return POLY(add_scaled, reroll->nest, poly, POLY(iterator, reroll->nest, reroll->iterator),
              factor / reroll->copies - factor);
}

/* The first copy's flags and alignment were promises about that copy alone. */
static Expr *generalize(const Rewriter *rewriter, Expr *expr) {
  const Reroll *reroll = rewriter->data;
  Expr *copy = expr_copy(rewriter->nest, expr);
  PRECAUTION(copy->drop_flags = true);
  PRECAUTION(copy->alignment = 1);
  copy->poly = shorten_step(reroll, copy->poly);
  for (unsigned i = 0; expr->kind == EXPR_ACCESS && i < expr->array->rank; i++)
    copy->subscripts[i] = shorten_step(reroll, copy->subscripts[i]);
  return copy;
}

static bool reroll_loop(Nest *nest, Node *loop) {
  Reroll reroll = {.nest = nest, .iterator = loop->iterator, .copies = loop->body.count};
  const Node *first = loop->body.items[0];
  Poly low, high;
  if (reroll.copies < 2 || !single_bound(nest, loop, LEAST, &low) ||
      !single_bound(nest, loop, GREATEST, &high) || !access_uses(first->target, loop->iterator))
    return false;
  FOR_EACH (statement, loop->body) {
    reroll.copy = statement_index;
    if (UNSAFE(statement->predicate || statement->constraints.count) ||
        !is_copy(&reroll, first->target, statement->target) ||
        !is_copy(&reroll, first->value, statement->value))
      return false;
  }
  loop->body.count = 1;
  rewrite_tree(&(Rewriter){nest, generalize, &reroll, {0}}, loop->body.items[0]);
  /* Iteration i becomes those from copies * i to copies * i + copies - 1. */
  FOR_EACH (constraint, loop->constraints) {
    int64_t side = poly_factor(constraint, loop->iterator);
    Poly bound = POLY(plus, nest, POLY(scale, nest, side > 0 ? low : high, reroll.copies),
                      side > 0 ? 0 : reroll.copies - 1);
    if (side)
      loop->constraints.items[constraint_index] = POLY(
          scale, nest, POLY(subtract, nest, POLY(iterator, nest, loop->iterator), bound), side);
  }
  loop->extent *= (unsigned)reroll.copies;
  return true;
}

bool reroll_loops(Nest *nest) {
  bool rerolled = false;
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (loop, nodes)
    if (is_loop(loop) && !has_loop(loop))
      rerolled |= reroll_loop(nest, loop);
  return rerolled;
}
