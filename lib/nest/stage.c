#include "nest/stage.h"

#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/range.h"
#include "nest/simplify.h"

/* The loops that the subscripts use, outermost first. False if the reference might not be made
   wherever their bounds say. */
static bool find_dimensions(Nest *nest, const Node *loop, Reference reference,
                            NodeList *dimensions) {
  for (Node *node = reference.node; node != loop->parent; node = node->parent) {
    if (UNSAFE(node->predicate && node != loop))
      return false;
    if (!is_loop(node) || !access_uses(reference.access, node->iterator))
      continue;
    if (!node->extent || node->step != 1 || node->chained)
      return false;
    LIST_INSERT(nest->arena, *dimensions, 0, node);
  }
  return dimensions->count <= MAX_RANK;
}

/* Whether the reference's statement runs wherever the other's does. */
static bool covers(Nest *nest, Reference reference, Reference other) {
  if (UNSAFE(!is_under(other.node, reference.node->parent)))
    return false;
  FOR_EACH (constraint, reference.node->constraints)
    if (UNSAFE(!is_implied(nest, other.node, constraint)))
      return false;
  return true;
}

/* The copy must be the only way to these elements, and each must have one place in it. */
static bool is_separable(Nest *nest, Node *loop, Reference reference, NodeList dimensions) {
  ReferenceList references = references_under(nest, loop);
  FOR_EACH (other, references) {
    if (same_access(other.access, reference.access)
            ? !covers(nest, reference, other) || UNSAFE(other.writes && !reference.writes)
            : UNSAFE(references_conflict(nest, reference, other, &(Pairs){loop->parent, {{0}}})))
      return false;
  }
  FOR_EACH (dimension, dimensions) {
    Pairs apart = {loop->parent,
                   {iterator_gap(nest, dimension->iterator, dimension->iterator, -1)}};
    if (UNSAFE(references_conflict(nest, reference, reference, &apart)))
      return false;
  }
  return true;
}

/* Projection is exact, so that the copy touches nothing more, only with unit coefficients. */
static bool find_footprint(Nest *nest, const Node *loop, Reference reference, PolyList *footprint) {
  for (const Node *node = reference.node; node != loop->parent; node = node->parent) {
    FOR_EACH (constraint, node->constraints)
      LIST_PUSH(nest->arena, *footprint, constraint);
    if (!is_loop(node) || access_uses(reference.access, node->iterator))
      continue;
    unsigned own = 0, all = 0;
    FOR_EACH (constraint, node->constraints)
      own += poly_uses(constraint, node->iterator);
    FOR_EACH (constraint, *footprint) {
      int64_t factor = poly_factor(constraint, node->iterator);
      all += factor != 0;
      if (UNSAFE(factor < -1 || factor > 1))
        return false;
    }
    if (all > own && (node->step > 1 || node->chained) && !is_temporary(reference.access))
      return false;
    *footprint = project_out(nest, *footprint, node->iterator);
  }
  return true;
}

static Node *make_copy(Nest *nest, const Node *loop, NodeList dimensions, PolyList footprint,
                       Node *node) {
  for (unsigned i = dimensions.count; i-- > 0;) {
    Node *around = copy_header(nest, dimensions.items[i]);
    around->locals = (ArrayList){0};
    around->constraints = (PolyList){0};
    FOR_EACH (constraint, footprint)
      if (poly_uses(constraint, around->iterator))
        add_constraint(nest, around, constraint);
    footprint = project_out(nest, footprint, around->iterator);
    append_node(nest, around, node);
    node = around;
  }
  FOR_EACH (constraint, footprint)
    add_constraint(nest, node, constraint);
  PRECAUTION(node->predicate = loop->predicate);
  return node;
}

/* Whether the vector loop has the same lanes throughout, so that the others are never read. */
static bool has_fixed_lanes(const Node *loop, Reference reference) {
  const Node *vector = reference.node->parent;
  FOR_EACH (constraint, vector->constraints)
    for (const Node *node = vector->parent; node != loop->parent; node = node->parent)
      if (poly_uses(constraint, node->iterator) && !access_uses(reference.access, node->iterator) &&
          reference.writes)
        return false;
  return true;
}

bool stage_reference(Nest *nest, Node *loop, Reference reference) {
  Expr *access = reference.access;
  NodeList dimensions = {0};
  PolyList footprint = {0};
  if (!reference.node->target || access->kind != EXPR_ACCESS ||
      access->array->kind == ARRAY_OPAQUE ||
      (is_temporary(access) && is_under(scope_of(reference.node, access->array), loop)) ||
      !find_dimensions(nest, loop, reference, &dimensions) ||
      !find_footprint(nest, loop, reference, &footprint) ||
      !is_separable(nest, loop, reference, dimensions))
    return false;
  Expr *copy = new_temporary_over(nest, loop->parent, access->type, dimensions);
  copy->array->is_staged = true;
  copy->array->free_lanes =
      reference.node->parent->mode == LOOP_VECTOR && SAFE(has_fixed_lanes(loop, reference));
  Expr *predicate = loop->predicate;
  replace_access(nest, loop, access, copy);
  loop->predicate = predicate;
  LLVMMetadataRef location = reference.node->location;
  Node *in =
      make_copy(nest, loop, dimensions, footprint, new_statement(nest, copy, access, location));
  insert_before(nest, loop, in);
  simplify_constraints(nest, in);
  if (reference.writes) {
    Node *out =
        make_copy(nest, loop, dimensions, footprint, new_statement(nest, access, copy, location));
    insert_after(nest, loop, out);
    simplify_constraints(nest, out);
  }
  return true;
}

static bool promote_one(Nest *nest, Node *loop, bool writes) {
  ReferenceList references = references_under(nest, loop);
  FOR_EACH (reference, references) {
    const Array *array = reference.access->array;
    bool worthwhile =
        writes ? array->rank && !(array->is_staged && scope_of(loop, array) == loop->parent)
               : array->written;
    if (reference.writes == writes && worthwhile &&
        !access_uses(reference.access, loop->iterator) && stage_reference(nest, loop, reference))
      return true;
  }
  return false;
}

void promote_invariants(Nest *nest, Node *loop) {
  while (promote_one(nest, loop, true) || promote_one(nest, loop, false))
    continue;
}

/* Whether each iteration ends with the statement's value in its target. */
static bool has_last_word(const Node *statement, ReferenceList references) {
  FOR_EACH (other, references)
    if (other.writes && other.node != statement && other.access->array == statement->target->array)
      return false;
  return !statement->predicate && !statement->constraints.count;
}

/* A later statement of the loop that gives a scalar outside it the same value, for good. */
static Node *find_mirror(Nest *nest, Node *loop, const Node *store) {
  ReferenceList references = references_under(nest, loop);
  Node *mirror = NULL;
  FOR_EACH (statement, loop->body)
    if (statement->value == store->value && is_temporary(statement->target) &&
        !statement->target->array->rank && scope_of(statement, statement->target->array) != loop &&
        SAFE(has_last_word(statement, references)))
      mirror = statement;
  if (!mirror)
    return NULL;
  Reference stored = {(Node *)store, store->target, true};
  ReferenceList inputs = references_under(nest, mirror);
  unsigned first = MIN(child_index_of(store), child_index_of(mirror)),
           last = MAX(child_index_of(store), child_index_of(mirror));
  FOR_EACH (other, references) {
    unsigned at = child_index_of(other.node);
    if ((other.node != store || !other.writes) &&
        UNSAFE(references_conflict(nest, stored, other, &(Pairs){loop->parent, {{0}}})))
      return NULL;
    FOR_EACH (input, inputs)
      if (other.writes && !input.writes && at >= first && at < last &&
          UNSAFE(references_conflict(nest, input, other, &(Pairs){loop, {{0}}})))
        return NULL;
  }
  return mirror;
}

void sink_stores(Nest *nest, Node *loop) {
  NodeList statements = LIST_COPY(nest->arena, loop->body);
  FOR_EACH (store, statements) {
    if (is_temporary(store->target) || access_uses(store->target, loop->iterator) ||
        UNSAFE(store->predicate || store->constraints.count))
      continue;
    const Node *mirror = find_mirror(nest, loop, store);
    if (!mirror)
      continue;
    remove_node(store);
    store->value = mirror->target;
    PRECAUTION(store->constraints = project_out(nest, loop->constraints, loop->iterator));
    PRECAUTION(store->predicate = loop->predicate);
    insert_after(nest, loop, store);
    drop_implied_constraints(nest, store);
  }
}

static bool carry_one(Nest *nest, Node *loop, Node *store, Poly first) {
  Iterator iterator = loop->iterator;
  Expr *previous = expr_substitute(nest, store->target, iterator,
                                   POLY(plus, nest, POLY(iterator, nest, iterator), -1));
  ReferenceList references = references_under(nest, loop);
  Expr *load = NULL;
  FOR_EACH (reference, references) {
    if (reference.node != store && reference.writes &&
        UNSAFE(may_share_memory(nest, reference.access->array, previous->array)))
      return false;
    if (!same_access(reference.access, previous))
      continue;
    if (UNSAFE(child_index_of(reference.node) > child_index_of(store)))
      return false;
    if (SAFE(!reference.node->predicate && !reference.node->constraints.count))
      load = reference.access;
  }
  if (!load)
    return false;
  Expr *carrier = new_temporary(nest, loop->parent, load->type);
  Node *start =
      new_statement(nest, carrier, expr_substitute(nest, load, iterator, first), store->location);
  PRECAUTION(start->constraints = project_out(nest, loop->constraints, iterator));
  insert_before(nest, loop, start);
  replace_access(nest, loop, load, carrier);
  insert_after(nest, store, new_statement(nest, store->target, carrier, store->location));
  store->target = carrier;
  drop_implied_constraints(nest, start);
  return true;
}

static bool reads_own_array(Nest *nest, Node *store) {
  ReferenceList references = references_under(nest, store);
  references.count--;
  return uses_array(references, store->target->array);
}

void carry_stored_values(Nest *nest, Node *loop, unsigned lanes) {
  Poly first;
  if (has_loop(loop) || !can_split_range(loop) || UNSAFE(loop->predicate) ||
      !single_bound(nest, loop, LEAST, &first))
    return;
  NodeList statements = LIST_COPY(nest->arena, loop->body);
  FOR_EACH (store, statements)
    if (SAFE(!store->predicate && !store->constraints.count) && !is_temporary(store->target) &&
        !store->target->array->unshaped && !store->target->array->by_bytes &&
        access_uses(store->target, loop->iterator))
      if (!lanes || reads_own_array(nest, store))
        carry_one(nest, loop, store, first);
}
