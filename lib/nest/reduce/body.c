/* Runs a loop's statements symbolically, and answers questions about the result. */
#include "nest/dependence.h"
#include "nest/range.h"
#include "nest/reduce/carried.h"

#include "emit/widen.h"

enum { MAX_STATEMENTS = 32, MAX_EXPRESSIONS = 128, MAX_COMPARISONS = 256 };

static bool is_alike(const Expr *a, const Expr *b, unsigned *budget) {
  if (a == b)
    return true;
  if (!*budget || a->kind != b->kind || a->type != b->type || a->opcode != b->opcode ||
      a->detail != b->detail || a->operands.count != b->operands.count ||
      !poly_equal(a->poly, b->poly))
    return false;
  --*budget;
  if (a->kind == EXPR_ACCESS)
    return same_access(a, b);
  if (a->value != b->value && (a->kind != EXPR_INSTRUCTION || a->opcode == LLVMFreeze ||
                               !is_widenable(a->value) || !is_same_operation(a->value, b->value)))
    return false;
  FOR_EACH (operand, a->operands)
    if (!is_alike(operand, b->operands.items[operand_index], budget))
      return false;
  return true;
}

bool same_expr(const Expr *a, const Expr *b) {
  return is_alike(a, b, &(unsigned){MAX_COMPARISONS});
}

static bool has_read(const ExprSet *set, const Expr *scalar) {
  FOR_EACH (part, set->exprs)
    if (part->array == scalar->array)
      return true;
  return false;
}

bool reads(Nest *nest, Expr *expr, const Expr *scalar) {
  ExprSet set = {0};
  collect_exprs(nest, expr, &set);
  return has_read(&set, scalar);
}

bool is_constant(const Expr *expr, int64_t *constant) {
  return expr->kind == EXPR_VALUE && get_constant(expr->value, constant);
}

bool is_operation(const Expr *expr, LLVMOpcode opcode) {
  return (expr->kind == EXPR_INSTRUCTION || expr->kind == EXPR_OPERATION) && expr->opcode == opcode;
}

bool has_fast_math(const Expr *expr, unsigned flags) {
  return expr->kind == EXPR_INSTRUCTION && LLVMCanValueUseFastMathFlags(expr->value) &&
         (LLVMGetFastMathFlags(expr->value) & flags) == flags;
}

bool is_free(const CarriedLoop *body, Expr *expr) {
  ExprSet set = {0};
  collect_exprs(body->nest, expr, &set);
  FOR_EACH (carried, body->carried)
    if (carried->kind != CARRIED_PREVIOUS && has_read(&set, carried->scalar))
      return false;
  return true;
}

bool is_observed(const CarriedLoop *body, const Carried *carried) {
  ExprSet set = {0};
  FOR_EACH (statement, body->work)
    collect_node_exprs(body->nest, statement, &set);
  FOR_EACH (other, body->carried)
    if (other != carried && other->leader != carried)
      collect_exprs(body->nest, other->next, &set);
  return has_read(&set, carried->scalar);
}

bool is_overwritten(const CarriedLoop *body, const Expr *access) {
  if (is_temporary(access))
    return false;
  FOR_EACH (statement, body->loop->body)
    if (UNSAFE(may_share_memory(body->nest, statement->target->array, access->array)))
      return true;
  FOR_EACH (array, body->nest->arrays)
    if (array->kind == ARRAY_ERRNO && UNSAFE(may_share_memory(body->nest, array, access->array)))
      return true;
  return false;
}

static bool is_scalar(const Expr *target) { return is_temporary(target) && !target->array->rank; }

bool writes_memory(const Node *work) {
  return !is_temporary(work->target) ||
         UNSAFE(work->value->array && work->value->kind != EXPR_ACCESS);
}

bool only_sets_scalar(const Node *work) { return is_scalar(work->target) && !writes_memory(work); }

Expr *initial_value(const CarriedLoop *body, const Expr *scalar) {
  for (unsigned i = child_index_of(body->loop); i-- > 0;) {
    Node *node = body->loop->parent->body.items[i];
    if (uses_array(references_under(body->nest, node), scalar->array))
      return node->target && same_access(node->target, scalar) &&
                     SAFE(!node->predicate && !node->constraints.count)
                 ? node->value
                 : NULL;
  }
  return NULL;
}

Expr *condition_of(Nest *nest, const Node *statement) {
  Expr *condition = NULL;
  FOR_EACH (constraint, statement->constraints)
    condition =
        expr_and(nest, condition,
                 expr_compare(nest, LLVMIntSGE, expr_poly(nest, index_type(nest), NULL, constraint),
                              expr_integer(nest, index_type(nest), 0)));
  return expr_and(nest, condition, statement->predicate);
}

typedef struct {
  CarriedLoop *body;
  Map values; /* By temporary. */
  const Node *statement;
} Reader;

static Expr *look_up(const Rewriter *rewriter, Expr *expr) {
  const Reader *reader = rewriter->data;
  Expr *value = is_temporary(expr) ? map_get(&reader->values, expr->array) : NULL;
  return value ? value : expr;
}

/* Whether it has the same value, and is safe, anywhere later in the iteration. */
static bool is_stable(const Reader *reader, const Expr *expr) {
  bool is_certain = !reader->statement->predicate && !reader->statement->constraints.count;
  if (expr->kind != EXPR_ACCESS)
    return SAFE(expr->opcode != LLVMFreeze) && SAFE(expr->opcode != LLVMCall || expr->detail) &&
           (is_certain || SAFE(!division_may_trap(expr)));
  if (is_temporary(expr))
    return !expr->array->rank;
  FOR_EACH (other, reader->body->certain.exprs)
    is_certain |= same_access(other, expr) && SAFE(other->alignment >= expr->alignment);
  return SAFE(is_certain) && !is_overwritten(reader->body, expr);
}

static Expr *hold_in_place(const Rewriter *rewriter, Expr *expr) {
  const Reader *reader = rewriter->data;
  if (is_stable(reader, expr))
    return expr;
  Nest *nest = rewriter->nest;
  /* With no store since, one load serves several statements. */
  NodeList work = reader->body->work;
  for (unsigned i = work.count; i-- > 0 && only_sets_scalar(work.items[i]);)
    if (same_access(work.items[i]->value, expr) &&
        SAFE(!work.items[i]->constraints.count && !work.items[i]->predicate))
      return work.items[i]->target;
  Node *copy = copy_header(nest, reader->statement);
  copy->target = new_temporary(nest, reader->body->loop, expr->type);
  copy->value = expr;
  LIST_PUSH(nest->arena, reader->body->work, copy);
  return copy->target;
}

Expr *hold_value(CarriedLoop *body, const Node *statement) {
  Reader reader = {.body = body, .statement = statement};
  return rewrite_expr(&(Rewriter){body->nest, hold_in_place, &reader, {0}}, statement->value);
}

static void read_statement(Reader *reader, const Node *original) {
  CarriedLoop *body = reader->body;
  Nest *nest = body->nest;
  Node *statement = copy_header(nest, original);
  Rewriter current = {nest, look_up, reader, {0}};
  statement->predicate = rewrite_expr(&current, statement->predicate);
  statement->value = rewrite_expr(&current, statement->value);
  Expr *target = statement->target;
  if (!is_scalar(target)) {
    statement->target = rewrite_expr(&current, target);
    LIST_PUSH(nest->arena, body->work, statement);
    return;
  }
  Expr *value = hold_value(body, statement);
  Expr *old = map_get(&reader->values, target->array), *condition = condition_of(nest, statement);
  if (!old && scope_of(original, target->array) != body->loop) {
    Carried *carried = NEW(nest->arena, Carried);
    old = carried->scalar = target;
    LIST_PUSH(nest->arena, body->carried, carried);
  }
  map_put(nest->arena, &reader->values, target->array,
          old && condition ? expr_select(nest, condition, value, old) : value);
}

/* A predicate is evaluated again in each select that it becomes. */
static bool has_plain_predicate(Nest *nest, const Node *statement) {
  ExprSet set = {0};
  collect_exprs(nest, statement->predicate, &set);
  FOR_EACH (expr, set.exprs)
    if (expr->array && !is_scalar(expr))
      return false;
  return true;
}

bool read_range(Nest *nest, Node *loop, CarriedLoop *body) {
  *body = (CarriedLoop){.nest = nest, .loop = loop, .iterator = loop->iterator};
  return !has_loop(loop) && loop->mode == LOOP_SEQUENTIAL && loop->step == 1 && !loop->chained &&
         !loop->predicate && loop->body.count <= MAX_STATEMENTS &&
         single_bound(nest, loop, LEAST, &body->first) &&
         single_bound(nest, loop, GREATEST, &body->last);
}

bool read_carried(Nest *nest, Node *loop, CarriedLoop *body) {
  if (!read_range(nest, loop, body))
    return false;
  Reader reader = {.body = body};
  bool carries = false;
  FOR_EACH (statement, loop->body) {
    if (!has_plain_predicate(nest, statement))
      return false;
    carries |= is_scalar(statement->target) && scope_of(loop, statement->target->array) != loop;
    if (!statement->predicate && !statement->constraints.count)
      collect_exprs(nest, statement->value, &body->certain);
  }
  if (!carries || body->certain.exprs.count > MAX_EXPRESSIONS)
    return false;
  FOR_EACH (statement, loop->body)
    read_statement(&reader, statement);
  FOR_EACH (carried, body->carried)
    carried->next = map_get(&reader.values, carried->scalar->array);
  return true;
}

Poly trips_of(const CarriedLoop *body) {
  return POLY(plus, body->nest, POLY(subtract, body->nest, body->last, body->first), 1);
}
