#include "nest/edit.h"

#include "nest/dependence.h"
#include "nest/range.h"
#include "nest/simplify.h"

#include <stdlib.h>

enum { MAX_FUSION_SHIFT = 4, MAX_PEELED = 8 };

static uint64_t bytes_of(const Nest *nest, const Array *array) {
  return (uint64_t)array->elements * size_of(nest, array->type);
}

static bool can_expand(const Nest *nest, const Node *loop, const Array *array) {
  return SAFE(loop->extent && loop->step == 1) && array->rank < MAX_RANK &&
         bytes_of(nest, array) * loop->extent <= MAX_STACK_BYTES;
}

typedef struct {
  const Array *old;
  Array *expanded;
  Poly subscript;
} Expansion;

static Expr *expand_access(const Rewriter *rewriter, Expr *expr) {
  const Expansion *expansion = rewriter->data;
  if (expr->array != expansion->old)
    return expr;
  Expr *copy = expr_copy(rewriter->nest, expr);
  copy->array = expansion->expanded;
  copy->subscripts = NEW_ARRAY(rewriter->nest->arena, Poly, copy->array->rank);
  for (unsigned i = 0; i < expansion->old->rank; i++)
    copy->subscripts[i] = expr->subscripts[i];
  copy->subscripts[expansion->old->rank] = expansion->subscript;
  return copy;
}

/* The elements of a loop that is to be a vector stay side by side. */
static void expand(Nest *nest, Node *loop, const Array *old) {
  Array *array = arena_copy(nest->arena, old, sizeof *old);
  bool goes_outside = old->has_lanes && !loop->lanes;
  for (unsigned i = 0; !goes_outside && i < old->rank; i++)
    array->strides[i] = POLY(scale, nest, old->strides[i], loop->extent);
  array->strides[array->rank++] =
      POLY(constant, nest, goes_outside ? (int64_t)bytes_of(nest, old) : size_of(nest, old->type));
  array->has_lanes |= loop->lanes != 0;
  array->elements *= loop->extent;
  array->free_lanes = array->is_staged = false;
  Expansion expansion = {old, array, POLY(iterator, nest, loop->iterator)};
  rewrite_tree(&(Rewriter){nest, expand_access, &expansion, {0}}, loop);
  LIST_PUSH(nest->arena, loop->parent->locals, array);
}

static bool must_stay_together(Nest *nest, const Node *loop, ReferenceList a, ReferenceList b) {
  FOR_EACH (local, loop->locals)
    if (!can_expand(nest, loop, local) && uses_array(a, local) && uses_array(b, local))
      return true;
  return false;
}

/* Bit b of `after[a]`: child b must run after child a, directly or not. */
static void find_order(Nest *nest, Node *loop, uint64_t *after) {
  unsigned count = loop->body.count;
  ReferenceList references[MAX_PARTS];
  FOR_EACH (child, loop->body)
    references[child_index] = references_under(nest, child);
  Pairs same_or_later = pairs_apart(nest, loop, 0), later = pairs_apart(nest, loop, 1);
  for (unsigned a = 0; a < count; a++) {
    after[a] |= UINT64_C(1) << a;
    for (unsigned b = a + 1; b < count; b++) {
      bool tied = must_stay_together(nest, loop, references[a], references[b]) ||
                  UNSAFE(loop->body.items[b]->resumes &&
                         loop->body.items[a]->iterator == loop->body.items[b]->iterator);
      if (tied || UNSAFE(any_conflict(nest, references[a], references[b], &same_or_later)))
        after[a] |= UINT64_C(1) << b;
      if (tied || UNSAFE(any_conflict(nest, references[b], references[a], &later)))
        after[b] |= UINT64_C(1) << a;
    }
  }
  for (unsigned via = 0; via < count; via++)
    for (unsigned a = 0; a < count; a++)
      if (after[a] >> via & 1)
        after[a] |= after[via];
}

Partition find_partition(Nest *nest, Node *loop) {
  unsigned count = loop->body.count;
  if (count < 2 || count > MAX_PARTS)
    return (Partition){.count = 1};
  uint64_t after[MAX_PARTS] = {0}, placed = 0;
  find_order(nest, loop, after);
  Partition partition = {0};
  for (unsigned next = 0; next < count;) {
    bool ready = !(placed >> next & 1);
    for (unsigned other = 0; ready && other < count; other++)
      ready = placed >> other & 1 || !(after[other] >> next & 1) || after[next] >> other & 1;
    if (!ready) {
      next++;
      continue;
    }
    for (unsigned other = 0; other < count; other++)
      if (after[other] >> next & after[next] >> other & 1) {
        partition.part_of[other] = partition.count;
        placed |= UINT64_C(1) << other;
      }
    partition.count++;
    next = 0;
  }
  return partition;
}

void merge_with_next_part(Partition *partition, unsigned part) {
  for (unsigned i = 0; i < MAX_PARTS; i++)
    partition->part_of[i] -= partition->part_of[i] > part;
  partition->count--;
}

NodeList distribute(Nest *nest, Node *loop, const Partition *partition) {
  NodeList parts = {0};
  if (partition->count == 1) {
    LIST_PUSH(nest->arena, parts, loop);
    return parts;
  }
  ReferenceList references[MAX_PARTS];
  FOR_EACH (child, loop->body)
    references[child_index] = references_under(nest, child);
  FOR_EACH (local, loop->locals) {
    uint64_t users = 0;
    for (unsigned i = 0; i < loop->body.count; i++)
      users |= (uint64_t)uses_array(references[i], local) << partition->part_of[i];
    if (users & (users - 1))
      PRECAUTION(expand(nest, loop, local));
  }
  for (unsigned i = 0; i < partition->count; i++) {
    LIST_PUSH(nest->arena, parts, copy_header(nest, loop));
    insert_before(nest, loop, parts.items[i]);
  }
  FOR_EACH (child, loop->body)
    append_node(nest, parts.items[partition->part_of[child_index]], child);
  remove_node(loop);
  return parts;
}

PolyList project_out(Nest *nest, PolyList constraints, Iterator iterator) {
  Node result = {0};
  FOR_EACH (lower, constraints) {
    int64_t up = poly_factor(lower, iterator);
    if (up == 0)
      add_constraint(nest, &result, lower);
    FOR_EACH (upper, constraints) {
      int64_t down = -poly_factor(upper, iterator);
      if (up <= 0 || down <= 0)
        continue;
      Poly sum = POLY(add_scaled, nest, POLY(scale, nest, lower, down), upper, up);
      add_constraint(nest, &result, sum);
      /* The guard has bounded the symbols only as the program scales them. */
      if (up > 1 || down > 1)
        PRECAUTION(assume_no_wrap(nest, NULL, POLY(coefficient, nest, sum, 0)));
    }
  }
  return result.constraints;
}

/* A stepped loop's iterations depend on where it starts, so that must stay as it is. */
static bool sets_stepped_start(const Node *loop, Poly constraint) {
  return UNSAFE(loop->step > 1 && poly_factor(constraint, loop->iterator) > 0);
}

/* A chained loop is never a whole body, since find_partition keeps its chain together. */
static bool can_swap_bounds(const Node *outer, const Node *inner) {
  FOR_EACH (constraint, inner->constraints)
    if (poly_uses(constraint, outer->iterator) &&
        (sets_stepped_start(inner, constraint) || sets_stepped_start(outer, constraint)))
      return false;
  return SAFE(!inner->predicate);
}

bool interchange(Nest *nest, Node *outer) {
  Node *inner = outer->body.count == 1 ? outer->body.items[0] : NULL;
  if (!inner || !is_loop(inner) || !can_swap_bounds(outer, inner))
    return false;
  ReferenceList references = references_under(nest, inner);
  Pairs crossing = pairs_apart(nest, outer, 1);
  crossing.relations[1] =
      POLY(complement, nest, iterator_gap(nest, inner->iterator, inner->iterator, 0));
  FOR_EACH (local, outer->locals)
    if (uses_array(references, local) && !can_expand(nest, outer, local))
      return false;
  if (UNSAFE(any_conflict(nest, references, references, &crossing)))
    return false;
  FOR_EACH (local, outer->locals)
    if (uses_array(references, local))
      PRECAUTION(expand(nest, outer, local));

  PolyList all = LIST_COPY(nest->arena, outer->constraints);
  FOR_EACH (constraint, inner->constraints)
    LIST_PUSH(nest->arena, all, constraint);
  Node was_outer = *outer, was_inner = *inner;
  *outer = was_inner;
  outer->parent = was_outer.parent;
  outer->body = was_outer.body;
  outer->predicate = was_outer.predicate;
  outer->locals = (ArrayList){0};
  outer->constraints = project_out(nest, all, was_outer.iterator);
  *inner = was_outer;
  inner->parent = outer;
  inner->body = was_inner.body;
  inner->predicate = NULL;
  inner->locals = was_inner.locals;
  inner->constraints = (PolyList){0};
  FOR_EACH (constraint, all)
    if (poly_uses(constraint, inner->iterator))
      add_constraint(nest, inner, constraint);
  drop_implied_constraints(nest, outer);
  drop_implied_constraints(nest, inner);
  return true;
}

static Node *copy_untracked(Nest *nest, const Node *loop) {
  Node *copy = copy_tree(nest, loop);
  NodeList nodes = nodes_under(nest, copy);
  FOR_EACH (node, nodes)
    node->tracked = false;
  return copy;
}

bool can_split_range(const Node *loop) { return SAFE(loop->step == 1) && SAFE(!loop->chained); }

Node *split_range(Nest *nest, Node *loop, Poly constraint) {
  Node *rest = copy_untracked(nest, loop);
  if (poly_factor(constraint, loop->iterator) > 0)
    insert_before(nest, loop, rest);
  else
    insert_after(nest, loop, rest);
  add_constraint(nest, rest, POLY(complement, nest, constraint));
  add_constraint(nest, loop, constraint);
  return rest;
}

static void split_off_remainder(Nest *nest, Node *loop, unsigned size) {
  Poly low, high, counter = POLY(iterator, nest, loop->iterator);
  bool has_high = single_bound(nest, loop, GREATEST, &high);
  int64_t span;
  Node *rest;
  if (has_high && !loop->chained && single_bound(nest, loop, LEAST, &low) &&
      poly_distance(high, low, &span)) {
    int64_t left_over = (span + 1) % size;
    if (left_over <= 0)
      return;
    rest =
        split_range(nest, loop, POLY(plus, nest, POLY(subtract, nest, high, counter), -left_over));
    rest->trips = (double)left_over;
  } else {
    rest = copy_untracked(nest, loop);
    insert_after(nest, loop, rest);
    loop->chained = rest->chained = rest->resumes = true;
    NodeList nodes = nodes_under(nest, loop);
    FOR_EACH (node, nodes)
      FOR_EACH (constraint, node->constraints)
        rest->is_uneven |= node != loop && poly_uses(constraint, loop->iterator);
    rest->trips = (size - 1) / 2.0;
    if (has_high)
      add_constraint(nest, rest, POLY(plus, nest, POLY(subtract, nest, counter, high), size - 2));
  }
  rest->most_trips = size - 1;
}

Node *strip_mine(Nest *nest, Node *loop, unsigned size, bool whole_tiles) {
  if (whole_tiles)
    split_off_remainder(nest, loop, size);
  Node *point = NEW(nest->arena, Node);
  *point = (Node){.iterator = new_iterator(nest),
                  .extent = size,
                  .step = 1,
                  .source = loop->source,
                  .location = loop->location,
                  .locals = loop->locals};
  Poly counter = POLY(iterator, nest, point->iterator);
  Poly sum = POLY(add, nest, POLY(iterator, nest, loop->iterator), counter);
  add_constraint(nest, point, counter);
  add_constraint(nest, point, POLY(plus, nest, POLY(scale, nest, counter, -1), size - 1));
  substitute_iterator(nest, &(Node){.body = loop->body}, loop->iterator, sum);
  FOR_EACH (child, loop->body)
    append_node(nest, point, child);
  FOR_EACH (constraint, loop->constraints) {
    int64_t factor = poly_factor(constraint, loop->iterator);
    if (factor < 0 && whole_tiles)
      loop->constraints.items[constraint_index] = POLY(plus, nest, constraint, factor * (size - 1));
    else if (factor < 0)
      add_constraint(nest, point, POLY(substitute, nest, constraint, loop->iterator, sum));
  }
  loop->body = (NodeList){0};
  loop->locals = (ArrayList){0};
  loop->step = size;
  loop->trips = whole_tiles ? MAX(loop->trips - (size - 1) / 2.0, loop->trips / 4) / size
                            : MIN(loop->trips, MAX(1, loop->trips / size));
  append_node(nest, loop, point);
  return point;
}

/* Whether their distance depends on the iterator. The loops inside a left-over loop may have been
   reordered because such stores are apart in its few iterations. */
static bool drift_apart(Nest *nest, const Expr *a, const Expr *b, Iterator iterator) {
  for (unsigned i = 0; a->array == b->array && i < a->array->rank; i++)
    if (poly_uses(POLY(subtract, nest, a->subscripts[i], b->subscripts[i]), iterator))
      return true;
  return false;
}

bool can_repeat(Nest *nest, Node *loop) {
  ReferenceList references = references_under(nest, loop);
  Poly last;
  FOR_EACH (store, references) {
    const Array *array = store.access->array;
    if (!store.writes ||
        (array->kind == ARRAY_TEMPORARY && is_under(scope_of(store.node, array), loop)))
      continue;
    FOR_EACH (other, references) {
      bool are_twins =
          array != other.access->array && array->twin && array->twin == other.access->array->twin;
      if (!other.writes && !are_twins && UNSAFE(may_share_memory(nest, array, other.access->array)))
        return false;
      if (UNSAFE(drift_apart(nest, store.access, other.access, loop->iterator)))
        return false;
    }
  }
  /* The bounds of a left-over loop hide the iterations that would be repeated. */
  PolyList bounds = loop->constraints;
  loop->constraints = (PolyList){0};
  Pairs later = pairs_apart(nest, loop, 1);
  bool independent = !any_conflict(nest, references, references, &later);
  loop->constraints = bounds;
  return independent && SAFE(!loop->is_uneven) && single_bound(nest, loop, GREATEST, &last) &&
         !loop->predicate;
}

/* Its lower bounds are the program's. Those of a loop that resumes also say how little is left. */
static const Node *first_of_chain(const Node *loop) {
  const Node *first = loop;
  for (unsigned i = child_index_of(loop); first->resumes && i-- > 0;)
    if (loop->parent->body.items[i]->chained &&
        loop->parent->body.items[i]->iterator == loop->iterator)
      first = loop->parent->body.items[i];
  return first;
}

Node *overlap_last_tile(Nest *nest, Node *loop, unsigned size) {
  Node *rest = copy_untracked(nest, loop);
  Poly last;
  single_bound(nest, loop, GREATEST, &last);
  Poly first = POLY(plus, nest, last, 1 - (int64_t)size);
  bool always = true;
  PolyList bounds = first_of_chain(loop)->constraints;
  FOR_EACH (constraint, bounds) {
    Poly room = POLY(substitute, nest, constraint, loop->iterator, first);
    if (poly_factor(constraint, loop->iterator) <= 0)
      continue;
    if (UNSAFE(poly_is_constant(room) && poly_factor(room, 0) < 0))
      return NULL;
    if (!poly_is_constant(room) && UNSAFE(!is_implied(nest, loop->parent, room))) {
      add_constraint(nest, loop, room);
      always = false;
    }
  }
  ReferenceList references = references_under(nest, loop);
  FOR_EACH (pair, nest->disjoint)
    if (UNSAFE(pair.a->twin && pair.a->twin == pair.b->twin) && uses_array(references, pair.a) &&
        uses_array(references, pair.b))
      loop->predicate = expr_and(nest, loop->predicate,
                                 expr_compare(nest, LLVMIntNE, pair.a->base, pair.b->base));
  if (!always || loop->predicate) {
    insert_after(nest, loop, rest);
    rest->planned = true;
    rest->trips /= 8;
  }
  Node *point = strip_mine(nest, loop, size, false);
  point->constraints = (PolyList){0};
  Poly counter = POLY(iterator, nest, point->iterator);
  add_constraint(nest, point, counter);
  add_constraint(nest, point, POLY(plus, nest, POLY(complement, nest, counter), size));
  substitute_iterator(nest, point, loop->iterator, first);
  return point;
}

void shift_loop(Nest *nest, Node *loop, Poly amount) {
  if (amount.count == 0)
    return;
  substitute_iterator(nest, loop, loop->iterator,
                      POLY(subtract, nest, POLY(iterator, nest, loop->iterator), amount));
  PRECAUTION(loop->extent = 0);
}

static bool has_plain_range(Nest *nest, const Node *loop, Poly *low, Poly *high) {
  return is_loop(loop) && can_split_range(loop) && SAFE(!loop->predicate) &&
         loop->constraints.count == 2 && single_bound(nest, loop, LEAST, low) &&
         single_bound(nest, loop, GREATEST, high);
}

/* The statements between two loops go before the first, or else after the second. */
static bool make_adjacent(Nest *nest, Node *first, Node *second) {
  Node *parent = first->parent;
  for (unsigned i = child_index_of(first) + 1; i < child_index_of(second); i++) {
    Node *statement = parent->body.items[i];
    ReferenceList references = references_under(nest, statement);
    bool free = true;
    for (unsigned j = child_index_of(first); free && j < i; j++)
      free = SAFE(!any_conflict(nest, references_under(nest, parent->body.items[j]), references,
                                &(Pairs){parent, {{0}}}));
    if (free) {
      remove_node(statement);
      insert_before(nest, first, statement);
    }
  }
  while (child_index_of(second) > child_index_of(first) + 1) {
    Node *statement = parent->body.items[child_index_of(second) - 1];
    if (UNSAFE(any_conflict(nest, references_under(nest, statement), references_under(nest, second),
                            &(Pairs){parent, {{0}}})))
      return false;
    remove_node(statement);
    insert_after(nest, second, statement);
  }
  return true;
}

/* Moves the iterations that fail the constraint to a loop before `first` or after `last`. */
static void peel(Nest *nest, Node *loop, Poly constraint, Node *first, Node *last) {
  Node *rest = split_range(nest, loop, constraint);
  remove_node(rest);
  if (poly_factor(constraint, loop->iterator) > 0)
    insert_before(nest, first, rest);
  else
    insert_after(nest, last, rest);
  rest->trips = 1;
  rest->most_trips = MAX_PEELED + MAX_FUSION_SHIFT;
  simplify_constraints(nest, rest);
}

bool fuse_with_next(Nest *nest, Node *loop) {
  Node *next = NULL;
  for (unsigned i = loop->parent->body.count; i-- > child_index_of(loop) + 1;)
    next = is_loop(loop->parent->body.items[i]) ? loop->parent->body.items[i] : next;
  Poly low, high, next_low, next_high;
  int64_t starts_later, ends_later, delay = 0;
  if (!next || next->iterator != loop->iterator || !has_plain_range(nest, loop, &low, &high) ||
      !has_plain_range(nest, next, &next_low, &next_high) ||
      !poly_distance(next_low, low, &starts_later) ||
      !poly_distance(next_high, high, &ends_later) || llabs(starts_later) > MAX_PEELED ||
      llabs(ends_later) > MAX_PEELED)
    return false;
  ReferenceList references = references_under(nest, loop), later = references_under(nest, next);
  /* Peeling is simple where the second loop neither starts nor ends before the first. */
  for (delay = MAX(0, -MIN(starts_later, ends_later));; delay++) {
    Poly overtakes =
        POLY(complement, nest, iterator_gap(nest, loop->iterator, loop->iterator, delay));
    if (delay > MAX_FUSION_SHIFT)
      return false;
    if (SAFE(!any_conflict(nest, references, later, &(Pairs){loop->parent, {overtakes}})))
      break;
  }
  if (!make_adjacent(nest, loop, next))
    return false;
  shift_loop(nest, next, POLY(constant, nest, delay));
  Poly counter = POLY(iterator, nest, loop->iterator);
  peel(nest, loop, POLY(plus, nest, POLY(subtract, nest, counter, next_low), -delay), loop, next);
  peel(nest, next, POLY(subtract, nest, high, counter), loop, next);
  FOR_EACH (child, next->body)
    append_node(nest, loop, child);
  FOR_EACH (local, next->locals)
    LIST_PUSH(nest->arena, loop->locals, local);
  remove_node(next);
  return true;
}

unsigned padded_elements(Nest *nest, const Array *temporary, ReferenceList references) {
  int64_t reach = 0;
  FOR_EACH (reference, references) {
    const Node *vector = reference.node->parent;
    if (reference.access->array != temporary || vector->mode != LOOP_VECTOR || is_whole(vector))
      continue;
    for (unsigned i = 0; i < temporary->rank; i++)
      if (reference.access->subscripts[i].count > 1 &&
          poly_uses(reference.access->subscripts[i], vector->iterator))
        PRECAUTION(reach = MAX(reach, poly_factor(temporary->strides[i], 0) * (vector->lanes - 1)));
  }
  return temporary->elements + (unsigned)(reach / size_of(nest, temporary->type));
}

uint64_t stack_bytes(Nest *nest, Node *node) {
  uint64_t own = 0, inside = 0;
  ReferenceList references = {0};
  FOR_EACH (local, node->locals) {
    if (local->rank && !references.count)
      references = references_under(nest, node);
    if (local->rank && uses_array(references, local))
      own += (uint64_t)padded_elements(nest, local, references) * size_of(nest, local->type);
  }
  FOR_EACH (child, node->body) {
    uint64_t bytes = stack_bytes(nest, child);
    inside = MAX(inside, bytes);
  }
  return own + inside;
}
