/* A scalar that hands an element or a subscript to the next iteration ties the two together, and
   LLVM makes such scalars in stencils. What is cheap to compute again needs none. */
#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/range.h"
#include "nest/reduce.h"
#include "nest/reduce/carried.h"
#include "nest/reduce/trial.h"
#include "nest/simplify.h"

enum { MAX_PEELS = 3 };

bool is_final_update(const CarriedLoop *body, const Node *statement) {
  Nest *nest = body->nest;
  const Expr *scalar = statement->target;
  if (!is_temporary(scalar) || scalar->array->rank ||
      UNSAFE(statement->predicate || statement->constraints.count) ||
      scope_of(statement, scalar->array) == body->loop)
    return false;
  ReferenceList references = references_under(nest, body->loop);
  FOR_EACH (other, references)
    if (other.access->array == scalar->array && other.node != statement &&
        (UNSAFE(other.writes) || UNSAFE(child_index_of(other.node) > child_index_of(statement))))
      return false;
  return true;
}

/* The statement sets a carried scalar to an element or a counter. */
static bool hands_on(const CarriedLoop *body, const Node *statement) {
  const Expr *value = statement->value;
  return (value->kind == EXPR_POLY ||
          (value->kind == EXPR_ACCESS && !is_temporary(value) && !value->operands.count &&
           SAFE(!is_overwritten(body, value)))) &&
         is_final_update(body, statement);
}

static Expr *value_before(const CarriedLoop *body, const Node *statement, Poly iteration) {
  return expr_substitute(body->nest, statement->value, body->iterator,
                         POLY(plus, body->nest, iteration, -1));
}

void recompute(const CarriedLoop *body, Node *statement) {
  Nest *nest = body->nest;
  Node *loop = body->loop;
  remove_node(statement);
  replace_access(nest, loop, statement->target,
                 value_before(body, statement, POLY(iterator, nest, body->iterator)));
  statement->value = expr_substitute(nest, statement->value, body->iterator, body->last);
  statement->constraints = project_out(nest, loop->constraints, body->iterator);
  insert_after(nest, loop, statement);
}

/* The scalar starts as the element that an iteration before the first would have loaded. No store
   comes between: a loop's scalars are set just ahead of it. */
static bool starts_in_step(const CarriedLoop *body, const Node *statement) {
  Node *loop = body->loop;
  for (unsigned i = child_index_of(loop); i-- > 0;) {
    const Node *before = loop->parent->body.items[i];
    if (!before->target)
      return false;
    if (before->target->array != statement->target->array)
      continue;
    FOR_EACH (constraint, before->constraints)
      if (!is_implied(body->nest, loop, constraint))
        return false;
    return !before->predicate &&
           SAFE(same_access(before->value, value_before(body, statement, body->first))) &&
           SAFE(before->value->alignment >= statement->value->alignment);
  }
  return false;
}

typedef enum { WANT_IN_STEP, WANT_COUNTER, WANT_ANY } Wanted;

static Node *find_handing_on(const CarriedLoop *body, Wanted wanted) {
  FOR_EACH (statement, body->loop->body)
    if (hands_on(body, statement) &&
        (wanted == WANT_IN_STEP ? starts_in_step(body, statement)
                                : wanted == WANT_ANY || statement->value->kind == EXPR_POLY))
      return statement;
  return NULL;
}

void reload_previous(Nest *nest, Node *loop) {
  CarriedLoop body;
  for (Node *statement;
       read_range(nest, loop, &body) && (statement = find_handing_on(&body, WANT_IN_STEP));) {
    recompute(&body, statement);
    simplify_temporaries(nest);
  }
}

static const Expr *base_of(const Expr *access) {
  const Expr *pointer = access->operands.items[0];
  while (is_operation(pointer, LLVMGetElementPtr))
    pointer = pointer->operands.items[0];
  return pointer;
}

typedef struct {
  const CarriedLoop *body;
  int64_t lag;
  unsigned found;
} Lagging;

/* Guesses that a load at a handed-on subscript trails another load of that array. */
static Expr *follow_model(const Rewriter *rewriter, Expr *expr) {
  Nest *nest = rewriter->nest;
  Lagging *lagging = rewriter->data;
  const CarriedLoop *body = lagging->body;
  if (expr->kind != EXPR_ACCESS || expr->array->kind != ARRAY_OPAQUE)
    return expr;
  /* The guard has checked only the model's own elements against the nest's stores. */
  if (UNSAFE(expr->array->written || expr->array->may_overlap))
    return expr;
  ReferenceList references = references_under(nest, body->loop);
  FOR_EACH (other, references) {
    Expr *model = other.access;
    if (model->array->kind != ARRAY_FLAT || model->type != expr->type || model->array->written ||
        !same_expr(model->array->base, base_of(expr)))
      continue;
    model = expr_substitute(nest, model, body->iterator,
                            POLY(plus, nest, POLY(iterator, nest, body->iterator), -lagging->lag));
    if (!assume_same_address(body, expr->operands.items[0], model))
      break;
    lagging->found++;
    PRECAUTION(model = aligned_as(nest, model, expr));
    return model;
  }
  return expr;
}

bool peel_wrap_around(Nest *nest, Node *loop) {
  CarriedLoop body;
  if (loop->parent != nest->root || !read_range(nest, loop, &body) ||
      !find_handing_on(&body, WANT_COUNTER))
    return false;
  Trial trial = begin_trial(nest, loop);
  loop = trial.loop;
  Lagging lagging = {.body = &body};
  for (Node *statement;
       lagging.lag < MAX_PEELS && read_range(nest, loop, &body) &&
       (statement = find_handing_on(&body, lagging.found ? WANT_ANY : WANT_COUNTER));) {
    Poly later = POLY(subtract, nest, POLY(iterator, nest, loop->iterator), body.first);
    Node *first = split_range(nest, loop, POLY(plus, nest, later, -1));
    first->trips = first->most_trips = 1;
    first->planned = true;
    recompute(&body, statement);
    simplify_temporaries(nest);
    lagging.lag++;
    if (read_range(nest, loop, &body))
      rewrite_tree(&(Rewriter){nest, follow_model, &lagging, {0}}, loop);
  }
  if (!lagging.found)
    undo_trial(&trial);
  return lagging.found;
}
