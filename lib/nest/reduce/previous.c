/* Scalars that hold something from the iteration before, and so are no recurrence. */
#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/reduce.h"
#include "nest/reduce/carried.h"

/* Moves the statements that the value needs ahead of all others, if they can pass the stores. */
static bool hoist_inputs(CarriedLoop *body, Expr *value, unsigned *hoisted) {
  Nest *nest = body->nest;
  NodeList work = LIST_COPY(nest->arena, body->work), inputs = {0};
  ExprSet needed = {0};
  collect_exprs(nest, value, &needed);
  for (unsigned i = work.count; i-- > *hoisted;) {
    Node *statement = work.items[i];
    bool is_input = false;
    FOR_EACH (expr, needed.exprs) {
      bool conflicts = expr->array &&
                       references_conflict(nest, (Reference){statement, statement->target, true},
                                           (Reference){&(Node){.parent = body->loop}, expr, false},
                                           &(Pairs){body->loop, {{0}}});
      if ((expr->array && expr->kind != EXPR_ACCESS) || (conflicts && UNSAFE(!is_temporary(expr))))
        return false;
      is_input |= conflicts;
    }
    if (!is_input)
      continue;
    collect_node_exprs(nest, statement, &needed);
    LIST_INSERT(nest->arena, inputs, 0, statement);
    LIST_REMOVE(work, i);
  }
  FOR_EACH (expr, needed.exprs)
    if (UNSAFE(!is_free(body, expr)) || (expr->array && expr->kind != EXPR_ACCESS))
      return false;
  FOR_EACH (statement, inputs)
    LIST_INSERT(nest->arena, work, (*hoisted)++, statement);
  body->work = work;
  return true;
}

/* LLVM cannot load the next value ahead of a store of the previous one. */
static bool is_loaded_late(const CarriedLoop *body, const Carried *carried) {
  Nest *nest = body->nest;
  ExprSet early = {0}, needed = {0};
  collect_exprs(nest, carried->next, &needed);
  bool stored = false;
  FOR_EACH (statement, body->work) {
    collect_node_exprs(nest, statement, &early);
    collect_exprs(nest, statement->target, &early);
    stored = !is_temporary(statement->target) && reads(nest, statement->value, carried->scalar);
    if (stored)
      break;
  }
  FOR_EACH (load, needed.exprs) {
    bool is_early = load->kind != EXPR_ACCESS;
    FOR_EACH (other, early.exprs)
      is_early |= same_access(other, load);
    if (stored && !is_early)
      return true;
  }
  return false;
}

/* Each gets a statement that stands for the shift of its lanes, once its next value is known. */
void match_previous(CarriedLoop *body) {
  Nest *nest = body->nest;
  unsigned hoisted = 0;
  for (bool found = true; found;) {
    found = false;
    FOR_EACH (carried, body->carried) {
      bool is_late = carried->kind == CARRIED_OTHER && is_loaded_late(body, carried);
      if (carried->kind != CARRIED_OTHER || !is_free(body, carried->next) ||
          !hoist_inputs(body, carried->next, &hoisted))
        continue;
      carried->kind = CARRIED_PREVIOUS;
      carried->needs_help = is_late;
      carried->term = new_temporary(nest, body->loop, carried->scalar->type);
      LIST_INSERT(nest->arena, body->work, hoisted++,
                  new_statement(nest, carried->term, carried->next, body->loop->location));
      found = true;
    }
  }
}

void build_previous(const Stage *stage, Carried *carried) {
  Nest *nest = stage->body->nest;
  Expr *lanes = new_lanes(stage, carried->scalar);
  Expr *shifted = new_temporary(nest, stage->point, lanes->type);
  replace_access(nest, stage->point, carried->scalar, shifted);
  Node *fresh = NULL;
  FOR_EACH (statement, stage->point->body)
    fresh = statement->target->array == carried->term->array ? statement : fresh;
  if (!fresh)
    return;
  insert_after(nest, fresh, new_statement(nest, lanes, carried->term, fresh->location));
  insert_after(nest, fresh,
               new_statement(nest, shifted, expr_lanes(nest, LANES_SHIFT, lanes, carried->term),
                             fresh->location));
  assign(
      nest, stage->after, carried->scalar,
      expr_lanes(nest, LANES_PICK, lanes, expr_integer(nest, index_type(nest), stage->lanes - 1)));
}
