#include "passes/parallel/shares.h"

#include "analysis/pragma.h"
#include "nest/dependence.h"
#include "nest/edit.h"
#include "nest/plan.h"
#include "nest/range.h"
#include "passes/parallel/team.h"

#include <stdlib.h>

enum { CALL_OPERATIONS = 64, DIVISION_OPERATIONS = 8, SELF_SUFFICIENT_HEIGHT = 3, LINE_BYTES = 64 };

static unsigned height_of(const Node *node) {
  unsigned height = 0;
  FOR_EACH (child, node->body) {
    unsigned below = height_of(child);
    height = MAX(height, below);
  }
  return height + is_loop(node);
}

/* A const function such as __errno_location or pthread_self answers for the calling thread. */
static bool asks_about_thread(Nest *nest, Node *loop) {
  NodeList nodes = nodes_under(nest, loop);
  ExprSet set = {0};
  FOR_EACH (node, nodes) {
    collect_node_exprs(nest, node, &set);
    collect_exprs(nest, node->target, &set);
  }
  FOR_EACH (expr, set.exprs)
    if (expr->opcode == LLVMCall && !expr->detail &&
        (expr->operands.count == 0 || LLVMGetTypeKind(expr->type) == LLVMPointerTypeKind))
      return true;
  return false;
}

/* Each thread has its own scalars and its own errno. The last error in the order of the divided
   loop is handed back, which is the program's last only if no loop is round that one. */
static bool is_private(const Nest *nest, const Share *share, Reference write) {
  const Array *array = write.access->array;
  if (array->kind == ARRAY_ERRNO)
    return SAFE(knows_errno_location(nest->context)) && SAFE(!array->may_overlap) &&
           SAFE(share->whole == share->divided || !nest->errno_order_matters);
  const Node *owner = is_under(write.node, share->divided) ? share->divided : share->whole;
  return SAFE(is_under(scope_of(write.node, array), owner));
}

static bool can_share(Nest *nest, Share *share) {
  ReferenceList references = references_under(nest, share->whole), inside = {0}, outside = {0};
  FOR_EACH (reference, references) {
    ArrayKind kind = reference.access->array->kind;
    share->sets_errno |= kind == ARRAY_ERRNO;
    if (kind == ARRAY_TEMPORARY || kind == ARRAY_ERRNO) {
      if (reference.writes && !is_private(nest, share, reference))
        return false;
    } else if (reference.node != share->divided && is_under(reference.node, share->divided)) {
      LIST_PUSH(nest->arena, inside, reference);
      share->stores_once |=
          UNSAFE(reference.writes && !access_uses(reference.access, share->divided->iterator));
    } else if (UNSAFE(reference.writes)) {
      return false;
    } else {
      LIST_PUSH(nest->arena, outside, reference);
    }
  }
  Pairs any = {.shared = share->whole->parent}, apart = pairs_apart(nest, share->divided, 1);
  PRECAUTION(apart.shared = any.shared);
  return SAFE(!any_conflict(nest, inside, inside, &apart)) &&
         SAFE(!any_conflict(nest, outside, inside, &any)) &&
         SAFE(!asks_about_thread(nest, share->whole));
}

static bool is_uneven(Nest *nest, const Share *share) {
  NodeList nodes = nodes_under(nest, share->whole);
  Iterator iterator = share->divided->iterator;
  FOR_EACH (node, nodes) {
    FOR_EACH (constraint, node->constraints) {
      Poly rest = POLY(substitute, nest, constraint, iterator, (Poly){0});
      if (poly_uses(constraint, iterator) && !poly_is_invariant(rest))
        return true;
    }
  }
  return false;
}

/* Whether some subscript follows the loop, as none follows a time loop. */
static bool moves_over_data(Nest *nest, Node *loop) {
  ReferenceList references = references_under(nest, loop);
  FOR_EACH (reference, references)
    if (!is_temporary(reference.access) && access_uses(reference.access, loop->iterator))
      return true;
  return false;
}

/* Threads that divide the columns of a matrix, and write its rows again and again, keep taking
   cache lines from each other. */
static bool contends_for_lines(Nest *nest, const Share *share) {
  ReferenceList references = references_under(nest, share->divided);
  FOR_EACH (write, references) {
    int64_t stride;
    if (!write.writes || write.access->kind != EXPR_ACCESS || is_temporary(write.access) ||
        !access_stride(nest, write.access, share->divided->iterator, &stride) || !stride ||
        llabs(stride) >= LINE_BYTES)
      continue;
    bool has_rows = false, repeats = false;
    for (Node *loop = write.node->parent; is_loop(loop); loop = loop->parent) {
      bool moves = access_uses(write.access, loop->iterator);
      has_rows |= moves && loop != share->divided && is_under(loop, share->whole);
      repeats |= !moves && moves_over_data(nest, loop);
    }
    if (has_rows && repeats)
      return true;
  }
  return false;
}

/* The outermost loop that can be divided, on the way to the deepest. */
static bool find_division(Nest *nest, Node *whole, Share *share) {
  NodeList path = {0};
  for (Node *loop = deepest_loop(nest, whole); loop != whole->parent; loop = loop->parent)
    LIST_INSERT(nest->arena, path, 0, loop);
  FOR_EACH (loop, path) {
    *share = (Share){.whole = whole, .divided = loop};
    if (!(nest->context->weigh_cost && contends_for_lines(nest, share)) && can_share(nest, share)) {
      share->is_uneven = is_uneven(nest, share);
      return true;
    }
  }
  return false;
}

/* Puts a copy in place of the nest's tree, for a trial, and returns the node's twin there. */
static Node *begin_trial(Nest *nest, const Node *node) {
  NodeList before = nodes_under(nest, nest->root);
  unsigned at = 0;
  while (before.items[at] != node)
    at++;
  nest->root = copy_tree(nest, nest->root);
  return nodes_under(nest, nest->root).items[at];
}

/* Whether each part, as a loop of its own, could be shared. The nest's tree is not changed. */
static uint64_t find_free_parts(Nest *nest, Node *loop, const Partition *partition) {
  Node *root = nest->root;
  NodeList parts = distribute(nest, begin_trial(nest, loop), partition);
  uint64_t free_parts = 0;
  Share share;
  FOR_EACH (part, parts)
    free_parts |= (uint64_t)find_division(nest, part, &share) << part_index;
  nest->root = root;
  return free_parts;
}

/* As few loops as keep the free statements free. Empty if there are none. */
static NodeList split_off_free_parts(Nest *nest, Node *loop) {
  if (!may_change(nest, loop, CHANGE_DISTRIBUTE))
    return (NodeList){0};
  /* A scalar that is expanded over the loop would be shared between the threads. */
  unsigned extent = loop->extent;
  loop->extent = 0;
  Partition partition = find_partition(nest, loop);
  loop->extent = extent;
  uint64_t free_parts = partition.count > 1 ? find_free_parts(nest, loop, &partition) : 0;
  if (!free_parts)
    return (NodeList){0};
  for (unsigned part = partition.count - 1; part-- > 0;) {
    bool is_free = free_parts >> part & 1;
    if (is_free != (free_parts >> (part + 1) & 1))
      continue;
    Partition coarser = partition;
    merge_with_next_part(&coarser, part);
    if (!is_free || find_free_parts(nest, loop, &coarser) >> part & 1)
      partition = coarser;
  }
  return distribute(nest, loop, &partition);
}

/* If `swapped`, with the two innermost loops the other way round. */
static bool can_run_side_by_side(Nest *nest, const Node *loop, bool as_vector, bool swapped) {
  Node *root = nest->root, *twin = begin_trial(nest, loop);
  Plan plan =
      as_vector ? (Plan){.vector = twin, .lanes = 2, .vectors = 1} : (Plan){.jam = twin, .rows = 2};
  plan.inner = plan.innermost = deepest_loop(nest, twin);
  if (swapped)
    plan.inner = plan.inner->parent;
  bool is_legal = apply_plan(nest, &plan);
  nest->root = root;
  nest->algebra.failed = false;
  return is_legal;
}

/* Where its iterations can be jammed or vectorised, the planner gains more from a loop than threads
   would gain inside it. */
static bool planner_needs(Nest *nest, const Node *loop) {
  unsigned height = height_of(loop);
  return height <= SELF_SUFFICIENT_HEIGHT &&
         (can_run_side_by_side(nest, loop, false, false) ||
          can_run_side_by_side(nest, loop, true, false) ||
          (height > 2 && can_run_side_by_side(nest, loop, false, true)));
}

static void add_shares_inside(Nest *nest, Node *parent, ShareList *shares);

static void add_shares(Nest *nest, Node *loop, bool by_fission, ShareList *shares) {
  Share share;
  if (find_division(nest, loop, &share)) {
    share.by_fission = by_fission;
    LIST_PUSH(nest->arena, *shares, share);
    return;
  }
  NodeList parts = by_fission ? (NodeList){0} : split_off_free_parts(nest, loop);
  FOR_EACH (part, parts)
    add_shares(nest, part, true, shares);
  if (!parts.count && has_loop(loop) && !(nest->context->weigh_cost && planner_needs(nest, loop)))
    add_shares_inside(nest, loop, shares);
}

static void add_shares_inside(Nest *nest, Node *parent, ShareList *shares) {
  NodeList children = LIST_COPY(nest->arena, parent->body);
  FOR_EACH (child, children)
    if (is_loop(child))
      add_shares(nest, child, false, shares);
}

ShareList find_shares(Nest *nest) {
  ShareList shares = {0};
  add_shares_inside(nest, nest->root, &shares);
  return shares;
}

Poly share_trips(Nest *nest, const Share *share) {
  Poly trips = POLY(constant, nest, 1);
  for (const Node *loop = deepest_loop(nest, share->whole); loop != share->whole->parent;
       loop = loop->parent)
    trips = POLY(multiply, nest, trips, most_trips(nest, loop));
  return trips;
}

unsigned operations_per_trip(Nest *nest, const Share *share) {
  ExprSet set = {0};
  FOR_EACH (statement, deepest_loop(nest, share->whole)->body)
    collect_node_exprs(nest, statement, &set);
  unsigned operations = 1;
  FOR_EACH (expr, set.exprs)
    operations += expr->opcode == LLVMCall && !expr->detail && !expr->is_square_root
                      ? CALL_OPERATIONS
                  : expr->opcode == LLVMFDiv || expr->is_square_root || division_may_trap(expr)
                      ? DIVISION_OPERATIONS
                      : !is_temporary(expr);
  return operations;
}
