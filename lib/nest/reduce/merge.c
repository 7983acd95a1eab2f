/* Where every path through an iteration stores to one element, it is stored once, with no mask. */
#include "nest/dependence.h"
#include "nest/reduce.h"
#include "nest/reduce/truths.h"

static bool is_always_stored(CarriedLoop *body, const Node *first) {
  Nest *nest = body->nest;
  Table table = {.body = body};
  Truths stored = 0;
  Reference store = {&(Node){.parent = body->loop}, first->target, true};
  ReferenceList references = references_under(nest, body->loop);
  FOR_EACH (other, references) {
    if (!same_access(other.access, first->target)) {
      if (UNSAFE(references_conflict(nest, store, other, &(Pairs){body->loop, {{0}}})))
        return false;
    } else if (other.writes) {
      if (UNSAFE(other.node->constraints.count) || !other.node->predicate)
        return false;
      stored |= truths_of(&table, other.node->predicate);
    }
  }
  /* A test has one outcome in an iteration only if it reads what was set just once. */
  FOR_EACH (test, table.tests) {
    ExprSet set = {0};
    collect_exprs(nest, test, &set);
    FOR_EACH (expr, set.exprs)
      if (expr->array && UNSAFE(!is_temporary(expr) || scope_of(first, expr->array) != body->loop))
        return false;
  }
  return !table.failed && SAFE(!~stored);
}

bool merge_stores(Nest *nest, Node *loop) {
  CarriedLoop body;
  bool merged = false;
  NodeList statements = LIST_COPY(nest->arena, loop->body);
  FOR_EACH (statement, statements) {
    Expr *element = statement->target;
    if (!statement->predicate || is_temporary(element) || element->operands.count ||
        !access_uses(element, loop->iterator) || !read_range(nest, loop, &body) ||
        !is_always_stored(&body, statement))
      continue;
    FOR_EACH (other, loop->body)
      if (same_access(other->target, element))
        PRECAUTION(element = aligned_as(nest, element, other->target));
    Expr *scalar = new_temporary(nest, loop, element->type);
    replace_access(nest, loop, element, scalar);
    insert_node(nest, loop, 0, new_statement(nest, scalar, element, statement->location));
    append_node(nest, loop, new_statement(nest, element, scalar, statement->location));
    merged = true;
  }
  return merged;
}
