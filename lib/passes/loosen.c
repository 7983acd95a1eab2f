#include "passes/loosen.h"

#include "nest/plan.h"
#include "support/decision.h"

/* The guard then sends a call in place to the original loops. */
static bool forget_twins(Nest *nest) {
  bool changed = false;
  FOR_EACH (array, nest->arrays) {
    changed |= array->twin != NULL;
    array->twin = NULL;
  }
  return changed;
}

static bool sink_conditions(Nest *nest) {
  bool changed = false;
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (loop, nodes) {
    if (!is_loop(loop) || !loop->predicate)
      continue;
    FOR_EACH (child, loop->body)
      child->predicate = expr_and(nest, loop->predicate, child->predicate);
    loop->predicate = NULL;
    changed = true;
  }
  return changed;
}

/* A scalar that the nest only folds values into, all with one associative operation. */
typedef struct {
  Nest *nest;
  Expr *total, *stand_in;
  LLVMOpcode opcode;
  unsigned intrinsic;
  Map has_total; /* By expression. */
} Reduction;

static bool is_associative(const Expr *expr) {
  return expr->opcode == LLVMAdd || expr->opcode == LLVMSub || expr->opcode == LLVMMul ||
         expr->opcode == LLVMAnd || expr->opcode == LLVMOr || expr->opcode == LLVMXor ||
         is_intrinsic(expr->value, "llvm.smin") || is_intrinsic(expr->value, "llvm.smax") ||
         is_intrinsic(expr->value, "llvm.umin") || is_intrinsic(expr->value, "llvm.umax");
}

static bool reads_total(const Reduction *reduction, Expr *expr) {
  ExprSet set = {0};
  collect_exprs(reduction->nest, expr, &set);
  FOR_EACH (part, set.exprs)
    if (part->array == reduction->total->array)
      return true;
  return false;
}

static bool is_update(Reduction *reduction, Expr *expr) {
  if (expr->array == reduction->total->array || map_get(&reduction->has_total, expr))
    return true;
  Expr **operands = expr->operands.items;
  bool is_fold = false;
  if (expr->opcode == LLVMSelect) {
    is_fold = SAFE(!reads_total(reduction, operands[0])) && is_update(reduction, operands[1]) &&
              is_update(reduction, operands[2]);
  } else if (expr->kind == EXPR_INSTRUCTION && SAFE(is_associative(expr))) {
    LLVMOpcode opcode = expr->opcode == LLVMSub ? LLVMAdd : expr->opcode;
    if (UNSAFE(reduction->opcode &&
               (reduction->opcode != opcode || reduction->intrinsic != expr->detail)))
      return false;
    reduction->opcode = opcode;
    reduction->intrinsic = expr->detail;
    bool is_second = SAFE(expr->opcode != LLVMSub) && reads_total(reduction, operands[1]);
    is_fold = SAFE(!reads_total(reduction, operands[!is_second])) &&
              is_update(reduction, operands[is_second]);
  }
  if (is_fold)
    map_put(reduction->nest->arena, &reduction->has_total, expr, expr);
  return is_fold;
}

static bool is_reduction(Reduction *reduction, ReferenceList references) {
  const Array *total = reduction->total->array;
  if (!is_temporary(reduction->total) || !integer_bits(total->type) ||
      scope_of(outermost_loop(reduction->nest), total) != reduction->nest->root)
    return false;
  FOR_EACH (reference, references) {
    const Node *node = reference.node;
    if (reference.access->array == total &&
        (is_loop(node) || UNSAFE(node->target->array != total) ||
         reads_total(reduction, node->predicate) || !is_update(reduction, node->value)))
      return false;
  }
  return true;
}

/* In another order a partial result may overflow. */
static Expr *use_stand_in(const Rewriter *rewriter, Expr *expr) {
  Reduction *reduction = rewriter->data;
  bool on_path = false;
  FOR_EACH (operand, expr->operands)
    on_path |= map_get(&reduction->has_total, operand) != NULL;
  if (!on_path && expr->array != reduction->total->array)
    return expr;
  Expr *changed = on_path ? expr_copy(reduction->nest, expr) : reduction->stand_in;
  PRECAUTION(changed->drop_flags = on_path);
  map_put(reduction->nest->arena, &reduction->has_total, changed, changed);
  return expr_finish(changed);
}

/* Gives each update a scalar of its own, new in each iteration, so that it seems to depend on
   nothing. That scalar's twin is the real one. */
static bool hide_reductions(Nest *nest) {
  bool changed = false;
  ReferenceList references = references_under(nest, outermost_loop(nest));
  FOR_EACH (write, references) {
    Reduction reduction = {.nest = nest, .total = write.access};
    if (!write.writes || write.node->target != write.access ||
        !is_reduction(&reduction, references))
      continue;
    FOR_EACH (update, references) {
      if (!update.writes || update.access->array != write.access->array)
        continue;
      reduction.stand_in = new_temporary(nest, update.node->parent, write.access->type);
      reduction.stand_in->array->twin = write.access->array;
      reduction.has_total = (Map){0};
      rewrite_tree(&(Rewriter){nest, use_stand_in, &reduction, {0}}, update.node);
    }
    changed = true;
  }
  return changed;
}

static Expr *use_total(const Rewriter *rewriter, Expr *expr) {
  if (!is_temporary(expr) || !expr->array->twin)
    return expr;
  Expr *total = expr_copy(rewriter->nest, expr);
  total->array = (Array *)expr->array->twin;
  return total;
}

bool commit_edit(Nest *nest, Edit edit, const char *reason, const char *advice) {
  Node *lifted = nest->root;
  nest->root = copy_tree(nest, lifted);
  const char *description = edit(nest);
  if (!description) {
    nest->root = lifted;
    nest->algebra.failed = false;
    bool loosened = forget_twins(nest);
    loosened |= sink_conditions(nest);
    loosened |= nest->loops.count == 1 && hide_reductions(nest);
    description = loosened ? edit(nest) : NULL;
    rewrite_tree(&(Rewriter){nest, use_total, NULL, {0}}, nest->root);
  }
  return description
             ? commit_nest(nest, description)
             : decline(nest->context, nest->loops.items[0], REASON_ILLEGAL, advice, "%s", reason);
}

bool is_inside_loops(LoopxLoopRef loop, long count) {
  for (; loop && count > 0; count--)
    loop = LoopxGetParentLoop(loop);
  return loop != NULL;
}
