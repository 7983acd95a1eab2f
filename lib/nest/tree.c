/* Nodes: making, placing and listing them. */
#include "nest/tree.h"

Iterator new_iterator(Nest *nest) {
  /* Dependence tests take the upper half for a second copy of each. */
  if (nest->iterators == INT16_MAX)
    nest->algebra.failed = true;
  else
    nest->iterators++;
  return nest->iterators;
}

Node *new_statement(Nest *nest, Expr *target, Expr *value, LLVMMetadataRef location) {
  Node *node = NEW(nest->arena, Node);
  *node = (Node){.target = target, .value = value, .location = location};
  return node;
}

Node *copy_header(Nest *nest, const Node *node) {
  Node *copy = arena_copy(nest->arena, node, sizeof *node);
  copy->constraints = LIST_COPY(nest->arena, node->constraints);
  copy->locals = LIST_COPY(nest->arena, node->locals);
  copy->body = (NodeList){0};
  return copy;
}

Node *copy_tree(Nest *nest, const Node *node) {
  Node *copy = copy_header(nest, node);
  FOR_EACH (child, node->body)
    append_node(nest, copy, copy_tree(nest, child));
  return copy;
}

unsigned index_in(NodeList nodes, const Node *node) {
  unsigned i = 0;
  while (i < nodes.count && nodes.items[i] != node)
    i++;
  return i;
}

unsigned child_index_of(const Node *node) { return index_in(node->parent->body, node); }

void insert_node(Nest *nest, Node *parent, unsigned position, Node *node) {
  LIST_INSERT(nest->arena, parent->body, position, node);
  node->parent = parent;
}

void append_node(Nest *nest, Node *parent, Node *node) {
  insert_node(nest, parent, parent->body.count, node);
}

void insert_before(Nest *nest, Node *next, Node *node) {
  insert_node(nest, next->parent, child_index_of(next), node);
}

void insert_after(Nest *nest, Node *previous, Node *node) {
  insert_node(nest, previous->parent, child_index_of(previous) + 1, node);
}

void remove_node(Node *node) { LIST_REMOVE(node->parent->body, child_index_of(node)); }

void add_constraint(Nest *nest, Node *node, Poly constraint) {
  if (!poly_is_constant(constraint) || poly_factor(constraint, 0) < 0)
    poly_list_merge(&nest->algebra, &node->constraints, constraint, 1);
}

bool is_loop(const Node *node) { return node->iterator != 0; }

bool is_under(const Node *node, const Node *ancestor) {
  while (node && node != ancestor)
    node = node->parent;
  return node != NULL;
}

bool has_loop(const Node *node) {
  FOR_EACH (child, node->body)
    if (is_loop(child))
      return true;
  return false;
}

bool has_sequential_loop(const Node *node) {
  FOR_EACH (child, node->body)
    if (is_loop(child) && (child->mode == LOOP_SEQUENTIAL || has_sequential_loop(child)))
      return true;
  return false;
}

static void collect_nodes(Nest *nest, Node *node, NodeList *nodes) {
  LIST_PUSH(nest->arena, *nodes, node);
  FOR_EACH (child, node->body)
    collect_nodes(nest, child, nodes);
}

NodeList nodes_under(Nest *nest, Node *node) {
  NodeList nodes = {0};
  collect_nodes(nest, node, &nodes);
  return nodes;
}

Node *scope_of(const Node *node, const Array *temporary) {
  for (; node; node = node->parent)
    FOR_EACH (local, node->locals)
      if (local == temporary)
        return (Node *)node;
  return NULL;
}

bool single_bound(Nest *nest, const Node *loop, int sign, Poly *bound) {
  unsigned count = 0;
  FOR_EACH (constraint, loop->constraints) {
    int64_t factor = poly_factor(constraint, loop->iterator) * sign;
    if (factor <= 0)
      continue;
    count += factor == 1 ? 1 : 2;
    *bound = POLY(add_scaled, nest, POLY(iterator, nest, loop->iterator), constraint, -sign);
  }
  return count == 1;
}

void collect_node_exprs(Nest *nest, const Node *node, ExprSet *set) {
  collect_exprs(nest, node->predicate, set);
  collect_exprs(nest, node->value, set);
  if (node->target)
    FOR_EACH (pointer, node->target->operands)
      collect_exprs(nest, pointer, set);
}

static void collect_references(Nest *nest, Node *node, ReferenceList *references) {
  ExprSet set = {0};
  collect_node_exprs(nest, node, &set);
  unsigned first = references->count;
  FOR_EACH (expr, set.exprs) {
    bool wanted = expr->array != NULL;
    for (unsigned i = first; wanted && i < references->count; i++)
      wanted = !same_access(references->items[i].access, expr);
    if (wanted)
      LIST_PUSH(nest->arena, *references, (Reference){node, expr, expr->kind != EXPR_ACCESS});
  }
  if (node->target)
    LIST_PUSH(nest->arena, *references, (Reference){node, node->target, true});
  FOR_EACH (child, node->body)
    collect_references(nest, child, references);
}

ReferenceList references_under(Nest *nest, Node *node) {
  ReferenceList references = {0};
  collect_references(nest, node, &references);
  return references;
}

bool uses_array(ReferenceList references, const Array *array) {
  FOR_EACH (reference, references)
    if (reference.access->array == array)
      return true;
  return false;
}

bool is_whole(const Node *loop) {
  FOR_EACH (constraint, loop->constraints) {
    int64_t factor = poly_factor(constraint, loop->iterator), constant = poly_factor(constraint, 0);
    if (!factor || constraint.count != 1U + (constant != 0) || constant < 0 ||
        (factor < 0 && constant / -factor + 1 < loop->extent))
      return false;
  }
  return loop->extent != 0;
}

Node *outermost_loop(const Nest *nest) {
  FOR_EACH (child, nest->root->body)
    if (is_loop(child))
      return child;
  return NULL;
}

Node *deepest_loop(Nest *nest, Node *node) {
  NodeList nodes = nodes_under(nest, node);
  FOR_EACH (each, nodes)
    node = each->iterator > node->iterator ? each : node;
  return node;
}
