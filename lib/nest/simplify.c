#include "nest/simplify.h"

#include "nest/dependence.h"

enum { MAX_FORWARDED_SIZE = 64 };

bool drop_implied_constraints(Nest *nest, Node *node) {
  for (unsigned i = 0; i < node->constraints.count;) {
    Poly constraint = node->constraints.items[i];
    LIST_REMOVE(node->constraints, i);
    /* A loop keeps a bound on each side, and a stepped one keeps where it starts. */
    int64_t factor = is_loop(node) ? poly_factor(constraint, node->iterator) : 0;
    bool needed = factor != 0;
    FOR_EACH (other, node->constraints)
      needed &= poly_factor(other, node->iterator) * (factor > 0 ? 1 : -1) <= 0;
    if (needed || node->chained || (factor > 0 && node->step > 1) ||
        !is_implied(nest, node, constraint))
      LIST_INSERT(nest->arena, node->constraints, i++, constraint);
  }
  return node->constraints.count == 0 || is_possible(nest, node, (Poly){0});
}

bool simplify_constraints(Nest *nest, Node *node) {
  bool runs = drop_implied_constraints(nest, node);
  for (unsigned i = 0; runs && i < node->body.count;)
    i += simplify_constraints(nest, node->body.items[i]);
  if (!node->parent || node->chained || (runs && (node->target || node->body.count)))
    return true;
  remove_node(node);
  return false;
}

static bool predicate_implies(const Expr *stronger, const Expr *weaker) {
  for (; weaker && stronger != weaker; stronger = stronger->operands.items[0])
    if (!stronger || stronger->kind != EXPR_OPERATION || stronger->opcode != LLVMSelect ||
        stronger->operands.items[2]->kind != EXPR_VALUE ||
        !LLVMIsNull(stronger->operands.items[2]->value))
      return false;
  return true;
}

/* Whether `use` runs only where `definition`, which is beside it or beside a loop round it, did. */
static bool runs_only_after(Nest *nest, const Node *use, const Node *definition) {
  const Node *top = use;
  while (top->parent != definition->parent)
    top = top->parent;
  if (!SAFE(predicate_implies(top->predicate, definition->predicate)))
    return false;
  FOR_EACH (constraint, definition->constraints)
    if (!SAFE(is_implied(nest, use, constraint)))
      return false;
  return true;
}

static ReferenceList only(Nest *nest, ReferenceList references, bool writes) {
  ReferenceList kept = {0};
  FOR_EACH (reference, references)
    if (reference.writes == writes)
      LIST_PUSH(nest->arena, kept, reference);
  return kept;
}

/* Loads, and cheap arithmetic on them, cost nothing to repeat. A call or freeze must run once. */
static bool may_move(Nest *nest, const Node *definition, bool into_loop) {
  ExprSet set = {0};
  collect_exprs(nest, definition->value, &set);
  FOR_EACH (part, set.exprs)
    if (UNSAFE(part->opcode == LLVMFreeze) || UNSAFE(part->opcode == LLVMCall && !part->detail) ||
        (into_loop && division_may_trap(part)))
      return false;
  return set.exprs.count <= MAX_FORWARDED_SIZE;
}

/* Puts the value of a temporary that is assigned once in place of its reads, up to the first store
   that could change that value. Predicates keep the temporary: they are shared, and are evaluated
   even where an outer condition is false. */
static void forward(Nest *nest, Node *definition, unsigned last_use) {
  Node *parent = definition->parent;
  Node probe = *definition;
  probe.predicate = NULL;
  ReferenceList inputs = only(nest, references_under(nest, &probe), false);
  Expr *temporary = definition->target;
  for (unsigned i = child_index_of(definition) + 1; i <= last_use; i++) {
    Node *next = parent->body.items[i];
    ReferenceList references = references_under(nest, next);
    bool clobbers =
        any_conflict(nest, inputs, only(nest, references, true), &(Pairs){parent, {{0}}});
    if (!may_move(nest, definition, is_loop(next)) || UNSAFE(clobbers && is_loop(next)))
      return;
    FOR_EACH (reference, references) {
      Node *use = reference.node;
      if (reference.access->array != temporary->array || !runs_only_after(nest, use, definition))
        continue;
      use->value = expr_replace(nest, use->value, temporary, definition->value);
      use->target = expr_replace(nest, use->target, temporary, definition->value);
    }
    if (UNSAFE(clobbers))
      return;
  }
}

static unsigned count_writes(ReferenceList references, const Array *array) {
  unsigned count = 0;
  FOR_EACH (reference, references)
    count += reference.writes && reference.access->array == array;
  return count;
}

static bool is_local_scalar(const Node *statement) {
  return statement->target && is_temporary(statement->target) &&
         statement->target->array->rank == 0 &&
         scope_of(statement, statement->target->array) == statement->parent;
}

static unsigned last_child_using(const Node *loop, ReferenceList references, const Array *array) {
  const Node *last = NULL;
  FOR_EACH (reference, references)
    if (reference.access->array == array && reference.node != loop)
      last = reference.node;
  while (last && last->parent != loop)
    last = last->parent;
  return last ? child_index_of(last) : 0;
}

static void forward_all(Nest *nest, Node *loop) {
  ReferenceList references = references_under(nest, loop);
  FOR_EACH (child, loop->body)
    if (is_local_scalar(child) && SAFE(count_writes(references, child->target->array) == 1))
      forward(nest, child, last_child_using(loop, references, child->target->array));
  FOR_EACH (child, loop->body)
    if (is_loop(child))
      forward_all(nest, child);
}

static void remove_dead(Nest *nest) {
  ReferenceList references = references_under(nest, nest->root);
  Map live = {0};
  FOR_EACH (live_out, nest->live_outs)
    map_put(nest->arena, &live, live_out.value->array, nest);
  for (unsigned before = ~0U; before != live.count;) {
    before = live.count;
    for (unsigned i = references.count; i-- > 0;) {
      Reference reference = references.items[i];
      if (reference.writes &&
          (!is_temporary(reference.access) || map_get(&live, reference.access->array)))
        for (const Node *node = reference.node; node; node = node->parent)
          map_put(nest->arena, &live, node, nest);
      else if (!reference.writes && map_get(&live, reference.node))
        map_put(nest->arena, &live, reference.access->array, nest);
    }
  }
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (node, nodes)
    if (node->parent && !node->chained && !map_get(&live, node))
      remove_node(node);
}

static bool same_conditions(Nest *nest, const Node *a, const Node *b) {
  return runs_only_after(nest, a, b) && runs_only_after(nest, b, a);
}

/* `inner = outer; ...; outer = inner` needs only `outer`, if nothing between uses that. */
static bool coalesce(Nest *nest, Node *first) {
  Node *parent = first->parent;
  if (!is_local_scalar(first) || !is_temporary(first->value) || first->value->array->rank)
    return false;
  Expr *inner = first->target, *outer = first->value;
  Node *last = NULL;
  FOR_EACH (node, parent->body) {
    ReferenceList references = references_under(nest, node);
    bool between = !last && node_index > child_index_of(first);
    if (between && node->target && same_access(node->target, outer) &&
        same_access(node->value, inner) && SAFE(same_conditions(nest, first, node)))
      last = node;
    else if (between
                 ? UNSAFE(uses_array(references, outer->array)) ||
                       (uses_array(references, inner->array) && !runs_only_after(nest, node, first))
                 : UNSAFE(node != first && uses_array(references, inner->array)))
      return false;
  }
  if (!last)
    return false;
  remove_node(first);
  remove_node(last);
  replace_access(nest, parent, inner, outer);
  return true;
}

static bool is_overwritten(Nest *nest, const Node *statement) {
  const Node *parent = statement->parent;
  for (unsigned i = child_index_of(statement) + 1; i < parent->body.count; i++) {
    Node *next = parent->body.items[i];
    if (UNSAFE(
            uses_array(only(nest, references_under(nest, next), false), statement->target->array)))
      return false;
    if (next->target && same_access(next->target, statement->target) &&
        SAFE(!next->predicate && !next->constraints.count))
      return true;
  }
  return false;
}

static void remove_overwritten(Nest *nest) {
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (node, nodes)
    if (node->parent && is_local_scalar(node) && !node->value->may_trap &&
        is_overwritten(nest, node))
      remove_node(node);
}

void simplify_temporaries(Nest *nest) {
  remove_overwritten(nest);
  remove_dead(nest);
  forward_all(nest, nest->root);
  remove_dead(nest);
  NodeList nodes = nodes_under(nest, nest->root);
  for (unsigned i = nodes.count; i-- > 0;)
    for (unsigned j = 0; j < nodes.items[i]->body.count;)
      j += !coalesce(nest, nodes.items[i]->body.items[j]);
}

void simplify_nest(Nest *nest) {
  simplify_temporaries(nest);
  simplify_constraints(nest, nest->root);
}
