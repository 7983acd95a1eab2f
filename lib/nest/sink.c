#include "nest/sink.h"

#include "emit/widen.h"
#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/simplify.h"

bool has_vector_form(Nest *nest, const Node *statement) {
  ExprSet set = {0};
  collect_node_exprs(nest, statement, &set);
  FOR_EACH (expr, set.exprs) {
    if (expr->array && expr->kind != EXPR_ACCESS && UNSAFE(nest->errno_order_matters))
      return false;
    FOR_EACH (operand, expr->operands)
      if (expr->kind == EXPR_INSTRUCTION && expr->detail && expr->opcode == LLVMCall &&
          UNSAFE(input_stays_scalar(expr->value, operand_index) && !operand->invariant))
        return false;
  }
  return true;
}

/* A statement reads for all lanes, and then writes lane by lane. */
static bool references_allow_vector(Nest *nest, const Node *loop, ReferenceList references,
                                    unsigned lanes) {
  Pairs near = pairs_apart(nest, loop, 1);
  near.relations[1] =
      POLY(complement, nest, iterator_gap(nest, loop->iterator, loop->iterator, -(int64_t)lanes));
  FOR_EACH (late, references)
    for (unsigned i = 0; i < late_index; i++)
      if (UNSAFE(references_conflict(nest, late, references.items[i], &near)))
        return false;
  return true;
}

static bool part_can_run_as_vector(Nest *nest, Node *loop, const Partition *partition,
                                   unsigned first, unsigned last, unsigned lanes) {
  ReferenceList references = {0};
  FOR_EACH (statement, loop->body) {
    unsigned part = partition->count > 1 ? partition->part_of[statement_index] : 0;
    if (part < first || part > last)
      continue;
    if (is_loop(statement) || !has_vector_form(nest, statement))
      return false;
    ReferenceList own = references_under(nest, statement);
    FOR_EACH (reference, own)
      LIST_PUSH(nest->arena, references, reference);
  }
  return references_allow_vector(nest, loop, references, lanes);
}

bool can_run_as_vector(Nest *nest, Node *loop, unsigned lanes) {
  return part_can_run_as_vector(nest, loop, &(Partition){.count = 1}, 0, 0, lanes);
}

typedef struct {
  Node *statement;
  Map affected;
  Map moved;
} Isolation;

static Expr *move_operands_out(const Rewriter *rewriter, Expr *expr) {
  Nest *nest = rewriter->nest;
  Isolation *isolation = rewriter->data;
  bool affected = map_get(&isolation->affected, expr) != NULL;
  FOR_EACH (operand, expr->operands)
    affected |= map_get(&isolation->affected, operand) != NULL;
  if (!affected)
    return expr;
  Node *statement = isolation->statement;
  Expr *copy = expr_copy(nest, expr);
  FOR_EACH (operand, expr->operands) {
    if (operand->invariant || operand->operands.count == 0 ||
        map_get(&isolation->affected, operand))
      continue;
    if (!map_get(&isolation->moved, operand)) {
      Node *term = copy_header(nest, statement);
      term->target = new_temporary(nest, statement->parent, operand->type);
      term->value = operand;
      statement->tracked = false;
      insert_before(nest, statement, term);
      map_put(nest->arena, &isolation->moved, operand, term->target);
    }
    copy->operands.items[operand_index] = map_get(&isolation->moved, operand);
  }
  map_put(nest->arena, &isolation->affected, copy, copy);
  return expr_finish(copy);
}

/* A load of an element that a later iteration overwrites can simply be made first. */
static void load_early(Nest *nest, Node *loop, Reference load, ReferenceList references) {
  Pairs later = pairs_apart(nest, loop, 1), same_or_later = pairs_apart(nest, loop, 0);
  bool overwritten = false;
  if (load.writes || UNSAFE(load.node->predicate) || load.access->operands.count ||
      is_temporary(load.access))
    return;
  FOR_EACH (store, references) {
    bool precedes = child_index_of(store.node) < child_index_of(load.node);
    if (UNSAFE(references_conflict(nest, store, load, precedes ? &same_or_later : &later)))
      return;
    overwritten = overwritten || (precedes && references_conflict(nest, load, store, &later));
  }
  if (!overwritten)
    return;
  Node *early = copy_header(nest, load.node);
  early->target = new_temporary(nest, loop, load.access->type);
  early->value = load.access;
  early->tracked = false;
  load.node->value = expr_replace(nest, load.node->value, load.access, early->target);
  insert_node(nest, loop, 0, early);
}

void isolate_recurrences(Nest *nest, Node *loop) {
  ReferenceList references = references_under(nest, loop);
  FOR_EACH (reference, references)
    load_early(nest, loop, reference, references);
  Partition partition = find_partition(nest, loop);
  NodeList statements = LIST_COPY(nest->arena, loop->body);
  bool is_recurrent[MAX_PARTS];
  for (unsigned part = 0; part < partition.count; part++)
    is_recurrent[part] = !part_can_run_as_vector(nest, loop, &partition, part, part, 2);
  for (unsigned i = 0; i < statements.count && statements.count <= MAX_PARTS; i++) {
    if (!is_recurrent[partition.part_of[i]])
      continue;
    Isolation isolation = {.statement = statements.items[i]};
    ExprSet set = {0};
    collect_exprs(nest, isolation.statement->value, &set);
    FOR_EACH (expr, set.exprs)
      FOR_EACH (other, statements)
        if (expr->array && partition.part_of[other_index] == partition.part_of[i] &&
            (expr->kind != EXPR_ACCESS ||
             may_share_memory(nest, expr->array, other->target->array)))
          map_put(nest->arena, &isolation.affected, expr, expr);
    isolation.statement->value = rewrite_expr(&(Rewriter){nest, move_operands_out, &isolation, {0}},
                                              isolation.statement->value);
  }
}

/* LLVM 22 for AArch64 moves the loads that fill a vector's lanes down to the last of them, and
   looks for stores in between only in that one's block. */
static bool misleads_back_end(Nest *nest, Node *unrolled) {
  bool branches = false, stores = false;
  ExprSet set = {0};
  ReferenceList references = references_under(nest, unrolled);
  FOR_EACH (reference, references) {
    branches |= reference.node->predicate || reference.node->constraints.count;
    stores |= reference.writes && !is_temporary(reference.access);
    collect_node_exprs(nest, reference.node, &set);
  }
  /* The back end makes branches of some selects and calls. */
  FOR_EACH (expr, set.exprs)
    branches |= expr->opcode == LLVMSelect || (expr->opcode == LLVMCall && !expr->detail);
  return nest->target.architecture == ARCHITECTURE_AARCH64 && branches && stores;
}

/* What cannot run as a vector is split off, and unrolled so that it takes its terms from registers.
 */
static void make_vector(Nest *nest, Node *loop, unsigned lanes) {
  Partition partition = {.count = 1};
  bool is_vector[MAX_PARTS] = {can_run_as_vector(nest, loop, lanes)};
  if (!is_vector[0]) {
    isolate_recurrences(nest, loop);
    partition = find_partition(nest, loop);
    for (unsigned part = 0; part < partition.count; part++) {
      is_vector[part] = part_can_run_as_vector(nest, loop, &partition, part, part, lanes);
      if (part > 0 && is_vector[part] == is_vector[part - 1] &&
          (!is_vector[part] ||
           part_can_run_as_vector(nest, loop, &partition, part - 1, part, lanes)))
        merge_with_next_part(&partition, --part);
    }
  }
  NodeList parts = distribute(nest, loop, &partition);
  FOR_EACH (part, parts) {
    if (is_vector[part_index])
      part->mode = LOOP_VECTOR;
    else if (partition.count > 1 && UNSAFE(misleads_back_end(nest, part)))
      part->planned = part->finished = true;
    else if (partition.count > 1 && is_whole(part))
      part->mode = LOOP_UNROLLED;
  }
}

/* Splits an inner loop whose bounds depend on the point into the range that all points share, and
   the ragged ends. */
static void split_ragged(Nest *nest, const Node *point, Node *inner) {
  if (!can_split_range(inner))
    return;
  for (int side = 1; side >= -1; side -= 2) {
    PolyList constraints = LIST_COPY(nest->arena, inner->constraints);
    FOR_EACH (constraint, constraints) {
      int64_t factor = poly_factor(constraint, point->iterator);
      if (!factor || poly_factor(constraint, inner->iterator) != side)
        continue;
      Poly worst = POLY(constant, nest, factor > 0 ? 0 : point->extent - 1);
      Node *end =
          split_range(nest, inner, POLY(substitute, nest, constraint, point->iterator, worst));
      end->most_trips = (point->extent - 1) * (unsigned)(factor > 0 ? factor : -factor);
      end->trips = end->most_trips / 2.0;
      simplify_constraints(nest, end);
      FOR_EACH (kept, inner->constraints)
        if (poly_equal(kept, constraint)) {
          LIST_REMOVE(inner->constraints, kept_index);
          break;
        }
    }
  }
}

static bool depends_on(const Node *inner, const Node *outer) {
  FOR_EACH (constraint, inner->constraints)
    if (poly_uses(constraint, outer->iterator))
      return true;
  return false;
}

static bool holds_tracked(const Node *node) {
  FOR_EACH (child, node->body)
    if (holds_tracked(child))
      return true;
  return node->tracked;
}

/* Vector loops must all end up innermost. Other loops that are not tracked get plans of their own.
 */
static bool is_passed(const Node *node, const Sinking *how) {
  return is_loop(node) && node->mode != LOOP_VECTOR && node->iterator != how->stop &&
         (how->mode == LOOP_VECTOR ||
          (holds_tracked(node) && (node->mode == LOOP_SEQUENTIAL || has_sequential_loop(node))));
}

static Partition partition_around_loops(Nest *nest, Node *loop, const Sinking *how) {
  Partition partition = find_partition(nest, loop);
  for (unsigned part = 0; part + 1 < partition.count;) {
    unsigned members[2] = {0}, passed[2] = {0}, loops[2] = {0};
    FOR_EACH (child, loop->body) {
      unsigned which = partition.part_of[child_index] - part;
      if (which < 2) {
        members[which]++;
        passed[which] += is_passed(child, how);
        loops[which] += is_loop(child);
      }
    }
    bool can_sink[2] = {members[0] == 1 && passed[0], members[1] == 1 && passed[1]};
    if (!can_sink[0] && !can_sink[1] && !passed[0] == !passed[1] &&
        (how->mode == LOOP_SEQUENTIAL || !loops[0] == !loops[1]))
      merge_with_next_part(&partition, part);
    else
      part++;
  }
  return partition;
}

static bool passes_a_loop(const Node *loop, const Sinking *how) {
  FOR_EACH (child, loop->body)
    if (is_passed(child, how))
      return true;
  return false;
}

static void settle(Nest *nest, Node *loop, const Sinking *how) {
  if (how->mode == LOOP_VECTOR && !has_loop(loop))
    make_vector(nest, loop, how->lanes);
  else if (how->mode == LOOP_UNROLLED && !has_sequential_loop(loop))
    loop->mode = LOOP_UNROLLED;
}

/* An inner loop that runs for some lanes only is run if it does for any, under a mask. Returns the
 * statement that finds out whether it does for any. */
static Node *mask_inner_loop(Nest *nest, Node *point, Node *inner) {
  Expr *any = new_temporary(nest, point->parent, inner->predicate->type);
  insert_before(
      nest, point,
      new_statement(nest, any, expr_value(nest, LLVMConstNull(any->type)), inner->location));
  Node *note = new_statement(nest, any, expr_or(nest, any, inner->predicate), inner->location);
  FOR_EACH (constraint, inner->constraints)
    if (!poly_uses(constraint, inner->iterator))
      add_constraint(nest, note, constraint);
  insert_before(nest, inner, note);
  FOR_EACH (statement, inner->body)
    PRECAUTION(statement->predicate = expr_and(nest, inner->predicate, statement->predicate));
  inner->predicate = NULL;
  return note;
}

/* More than one vector would run for too many lanes that have nothing to do. */
static bool can_mask(const Nest *nest, const Node *point, const Node *inner, const Sinking *how) {
  return how->mode == LOOP_VECTOR && point->extent == how->lanes && nest->target.masked_bytes &&
         is_loop(inner) && inner->predicate && !has_loop(inner) && !depends_on(inner, point) &&
         holds_tracked(inner);
}

void sink_loop(Nest *nest, Node *loop, const Sinking *how) {
  loop->lanes = how->lanes;
  if (!passes_a_loop(loop, how)) {
    settle(nest, loop, how);
    return;
  }
  NodeList children = LIST_COPY(nest->arena, loop->body);
  const Node *note = NULL;
  FOR_EACH (child, children) {
    if (can_mask(nest, loop, child, how))
      note = mask_inner_loop(nest, loop, child);
    if (is_passed(child, how) && child->iterator == how->skewed && can_split_range(child))
      shift_loop(nest, child, POLY(scale, nest, POLY(iterator, nest, loop->iterator), how->lag));
    if (is_passed(child, how) && how->mode != LOOP_SEQUENTIAL && child->mode == LOOP_SEQUENTIAL)
      split_ragged(nest, loop, child);
  }
  Partition partition = partition_around_loops(nest, loop, how);
  NodeList parts = distribute(nest, loop, &partition);
  Expr *any_lane = NULL;
  FOR_EACH (part, parts) {
    /* No dependence keeps the note ahead of the inner loop. */
    if (note && SAFE(is_under(note, part)))
      any_lane = note->target;
    if (!passes_a_loop(part, how)) {
      settle(nest, part, how);
      continue;
    }
    /* At a ragged end the points differ in their trips: masks can follow that, copies cannot. */
    bool can_follow =
        how->mode == LOOP_SEQUENTIAL ||
        (how->mode == LOOP_VECTOR && nest->target.masked_bytes && has_loop(part->body.items[0]));
    if ((can_follow || !depends_on(part->body.items[0], part)) && interchange(nest, part)) {
      if (any_lane && holds_tracked(part))
        part->predicate = expr_and(nest, part->predicate, any_lane);
      sink_loop(nest, part->body.items[0], how);
    }
  }
}
