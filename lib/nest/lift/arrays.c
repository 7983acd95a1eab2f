/* Sorts the accesses into arrays, and settles for each pair how they are told apart: by alias
   analysis, by subscripts, by the guard, or not at all. At this point each access is in one
   statement only, so it can be changed in place. */
#include "nest/lift/lifter.h"
#include "support/decision.h"

enum { MAX_OVERLAP_CHECKS = 96, ERRNO_BYTES = 4 };

typedef struct {
  Lifter *lifter;
  Nest *nest;
  ReferenceList references[MAX_ARRAYS]; /* By the array's number. */
  Poly keys[MAX_ARRAYS];
  const Array *origins[MAX_ARRAYS];
  Hoisted *hoisted[MAX_ARRAYS];
  bool checked[MAX_ARRAYS];
} Sorter;

static Poly offset_of(const Expr *access) { return access->subscripts[access->array->rank - 1]; }

static Array *add_array(Sorter *sorter, const Array *model) {
  Nest *nest = sorter->nest;
  if (nest->arrays.count == MAX_ARRAYS)
    return NULL;
  Array *array = arena_copy(nest->arena, model, sizeof *model);
  array->number = nest->arrays.count;
  LIST_PUSH(nest->arena, nest->arrays, array);
  return array;
}

/* The part of an offset that no bound or stride explains, like k in `a[i + k]`. isl could say
   nothing of it, so accesses that differ in it count as different arrays, for the guard to check.
 */
static Poly unexplained_offset(Nest *nest, const Expr *access, const bool *explained) {
  Poly key = {0};
  if (access->array->kind != ARRAY_FLAT)
    return key;
  FOR_EACH (term, offset_of(access))
    for (Monomial rest = term.iterator ? 0 : term.monomial; rest; rest >>= 8)
      if (!explained[(Symbol)rest]) {
        key = POLY(add, nest, key, POLY(term, nest, term));
        break;
      }
  return key;
}

/* Whether it moves along only some of the other's loops, as a row or column of it would. */
static bool is_slice_of(Nest *nest, const Expr *slice, const Expr *whole) {
  bool shares = false, lacks = false;
  for (Iterator iterator = MAX_NEST_DEPTH; iterator > 0; iterator--) {
    Poly own = POLY(coefficient, nest, offset_of(slice), iterator);
    Poly other = POLY(coefficient, nest, offset_of(whole), iterator);
    if (own.count && !poly_equal(own, other))
      return false;
    shares |= own.count != 0;
    lacks |= own.count < other.count;
  }
  return shares && lacks;
}

/* A slice would always fail an overlap check against the whole, so it takes the same key. */
static Poly find_key(Nest *nest, ReferenceList references, const Expr *access,
                     const bool *explained) {
  Poly key = unexplained_offset(nest, access, explained);
  if (key.count)
    FOR_EACH (whole, references)
      if (whole.writes && whole.access->array == access->array &&
          is_slice_of(nest, access, whole.access))
        return unexplained_offset(nest, whole.access, explained);
  return key;
}

static void explain(Poly poly, bool only_strides, bool *explained) {
  FOR_EACH (term, poly)
    for (Monomial rest = only_strides && !term.iterator ? 0 : term.monomial; rest; rest >>= 8)
      explained[(Symbol)rest] = true;
}

static bool sort_references(Sorter *sorter) {
  Nest *nest = sorter->nest;
  ReferenceList references = references_under(nest, nest->root);
  bool explained[MAX_SYMBOLS + 1] = {false};
  NodeList nodes = nodes_under(nest, nest->root);
  FOR_EACH (node, nodes)
    FOR_EACH (constraint, node->constraints)
      explain(constraint, false, explained);
  FOR_EACH (reference, references)
    if (reference.access->array->kind == ARRAY_FLAT)
      explain(offset_of(reference.access), true, explained);
  PolyList keys = {0};
  FOR_EACH (reference, references)
    LIST_PUSH(nest->arena, keys, find_key(nest, references, reference.access, explained));
  FOR_EACH (reference, references) {
    const Array *origin = reference.access->array;
    if (origin->kind == ARRAY_TEMPORARY)
      continue;
    Poly key = keys.items[reference_index];
    Array *array = NULL;
    FOR_EACH (known, nest->arrays)
      if (sorter->origins[known->number] == origin && poly_equal(sorter->keys[known->number], key))
        array = known;
    if (!array && !(array = add_array(sorter, origin)))
      return false;
    sorter->origins[array->number] = origin;
    sorter->keys[array->number] = key;
    array->written |= reference.writes;
    reference.access->array = array;
    LIST_PUSH(nest->arena, sorter->references[array->number], reference);
  }
  return true;
}

static bool may_touch(Sorter *sorter, LLVMValueRef a, LLVMValueRef b) {
  LoopxFunctionRef function = sorter->nest->context->function;
  return is_plain_access(b)   ? LoopxMayTouch(function, a, b)
         : is_plain_access(a) ? LoopxMayTouch(function, b, a)
                              : true;
}

static bool may_alias(Sorter *sorter, const Array *a, const Array *b) {
  FOR_EACH (x, sorter->references[a->number])
    FOR_EACH (y, sorter->references[b->number])
      if ((x.writes || y.writes) && may_touch(sorter, x.access->value, y.access->value))
        return true;
  return false;
}

/* A load that is assumed invariant is an array of one element, which no store may reach. */
static bool add_hoisted_loads(Sorter *sorter) {
  Lifter *lifter = sorter->lifter;
  Nest *nest = sorter->nest;
  FOR_EACH (hoisted, lifter->hoisted) {
    bool at_risk = false;
    if (hoisted->scheduled && hoisted->expr->opcode == LLVMLoad)
      FOR_EACH (load, hoisted->instructions)
        FOR_EACH (writer, lifter->writers)
          at_risk = at_risk || UNSAFE(LoopxMayModify(nest->context->function, writer, load));
    if (!at_risk)
      continue;
    Array *array =
        add_array(sorter, &(Array){.kind = ARRAY_FLAT, .base = hoisted->expr->operands.items[0]});
    if (!array)
      return false;
    sorter->hoisted[array->number] = hoisted;
    nest->reloads = true;
    FOR_EACH (load, hoisted->instructions) {
      LoopxLoopRef loop = loop_in_region(lifter, LLVMGetInstructionParent(load));
      nest->reloads_innermost |= loop && is_innermost(nest->context, loop);
    }
    LIST_PUSH(nest->arena, array->extent.lows, (Poly){0});
    LIST_PUSH(nest->arena, array->extent.highs,
              POLY(constant, nest, size_of(nest, hoisted->expr->type)));
    FOR_EACH (load, hoisted->instructions)
      LIST_PUSH(nest->arena, sorter->references[array->number],
                (Reference){NULL, expr_value(nest, load), false});
  }
  return true;
}

static void find_extent(Sorter *sorter, Array *array) {
  Nest *nest = sorter->nest;
  if (array->extent.lows.count || array->kind == ARRAY_OPAQUE)
    return;
  FOR_EACH (reference, sorter->references[array->number]) {
    Poly begin = offset_of(reference.access);
    Poly end = POLY(plus, nest, begin, size_of(nest, reference.access->type));
    PRECAUTION(assume_no_wrap(nest, reference.node, begin));
    poly_list_merge(&nest->algebra, &array->extent.lows,
                    bound_over(nest, reference.node, begin, LEAST), LEAST);
    poly_list_merge(&nest->algebra, &array->extent.highs,
                    bound_over(nest, reference.node, end, GREATEST), GREATEST);
  }
}

/* A field, to judge by its offset or by the one beside it. */
static bool is_part_of_object(Sorter *sorter, const Hoisted *load) {
  bool found = is_readable(sorter->lifter, load->address, 2 * ERRNO_BYTES);
  FOR_EACH (other, sorter->lifter->hoisted)
    found |= other->scheduled && load->address.base && same_base(other->address, load->address) &&
             poly_is_constant(other->address.poly) && poly_factor(other->address.poly, 0) > 0;
  return found;
}

static bool is_other_variable(LLVMValueRef access) {
  LLVMValueRef root = is_plain_access(access) ? pointer_root(access_pointer(access)) : NULL;
  size_t length;
  return LLVMIsAGlobalVariable(root) && !strstr(LLVMGetValueName2(root, &length), "errno");
}

/* errno is an int on its own: nothing larger can be it, nor a variable of another name. */
static bool cannot_be_errno(Sorter *sorter, const Array *array) {
  Nest *nest = sorter->nest;
  Reference first = sorter->references[array->number].items[0];
  const Hoisted *hoisted = sorter->hoisted[array->number];
  bool is_larger = true;
  FOR_EACH (reference, sorter->references[array->number])
    is_larger &= size_of(nest, reference.access->type) > ERRNO_BYTES;
  if (is_larger || is_other_variable(first.access->value) ||
      (hoisted && is_part_of_object(sorter, hoisted)))
    return true;
  if (!first.node || array->kind == ARRAY_OPAQUE)
    return false;
  Poly low, high, offset = offset_of(first.access);
  return attained_bound_over(nest, first.node, offset, LEAST, &low) &&
         attained_bound_over(nest, first.node, offset, GREATEST, &high) &&
         ASSUMED(assume_over(nest, NULL,
                             POLY(plus, nest, POLY(subtract, nest, high, low), -ERRNO_BYTES)));
}

/* Each iteration has its own element, and it is the same one in both arrays. */
static bool may_be_in_place(Sorter *sorter, const Array *a, const Array *b) {
  const Array *both[] = {a, b};
  const Expr *model = sorter->references[a->number].items[0].access;
  for (unsigned i = 0; i < 2; i++)
    if (both[i]->kind != ARRAY_FLAT || sorter->hoisted[both[i]->number])
      return false;
  for (unsigned i = 0; i < 2; i++) {
    FOR_EACH (reference, sorter->references[both[i]->number]) {
      if (reference.access->type != model->type ||
          !poly_equal(offset_of(reference.access), offset_of(model)))
        return false;
      for (const Node *loop = reference.node->parent; is_loop(loop); loop = loop->parent)
        if (!access_uses(reference.access, loop->iterator))
          return false;
    }
  }
  return true;
}

static void make_twins(Nest *nest, Array *a, Array *b) {
  const Array *twin = a->twin ? a->twin : a, *old = b->twin;
  FOR_EACH (array, nest->arrays)
    if (array == a || array == b || (old && array->twin == old))
      array->twin = twin;
}

static bool has_extent(const Array *array) {
  return array->kind != ARRAY_OPAQUE || array->extent.lows.count;
}

static void relate(Sorter *sorter, Array *a, Array *b) {
  Nest *nest = sorter->nest;
  if (!(a->written || b->written) ||
      (a == b ? SAFE(a->kind != ARRAY_ROWS) : !UNSAFE(may_alias(sorter, a, b))))
    return;
  bool with_errno = a->kind == ARRAY_ERRNO || b->kind == ARRAY_ERRNO;
  if (with_errno && SAFE(cannot_be_errno(sorter, a->kind == ARRAY_ERRNO ? b : a)))
    return;
  /* Parts of one array that is indexed by data would always fail the check. */
  bool same_table = a->base == b->base && (a->kind == ARRAY_OPAQUE || b->kind == ARRAY_OPAQUE);
  if (with_errno || !has_extent(a) || !has_extent(b) || same_table) {
    a->may_overlap |= UINT64_C(1) << b->number;
    b->may_overlap |= UINT64_C(1) << a->number;
    return;
  }
  if (may_be_in_place(sorter, a, b))
    make_twins(nest, a, b);
  find_extent(sorter, a);
  find_extent(sorter, b);
  sorter->checked[a->number] = sorter->checked[b->number] = true;
  LIST_PUSH(nest->arena, nest->disjoint, (ArrayPair){a, b});
}

static bool writes_other_rows(const Nest *nest, const Array *rows) {
  FOR_EACH (array, nest->arrays)
    if (array != rows && array->kind == ARRAY_ROWS && array->written)
      return true;
  return false;
}

/* The load or row length in the array that the guard takes to be fixed, or null. */
static const Hoisted *hoisted_in(Sorter *sorter, const Array *array) {
  const Hoisted *hoisted = sorter->hoisted[array->number];
  if (!hoisted)
    PRECAUTION(hoisted = length_in_table(sorter->lifter, array));
  return hoisted;
}

static bool may_be_overwritten(Sorter *sorter, const Expr *expr) {
  ExprList parts = hoisted_under(sorter->nest, expr);
  FOR_EACH (array, sorter->nest->arrays) {
    const Hoisted *hoisted = sorter->checked[array->number] ? hoisted_in(sorter, array) : NULL;
    FOR_EACH (part, parts)
      if (map_get(&sorter->lifter->hoisted_of, part) == hoisted)
        return true;
  }
  return false;
}

/* Whether a store might change which row lengths the nest reads. It cannot by moving another array,
   as it may seem to where LLVM has dropped the type from the load of a vector's base. */
static bool may_change_course(Sorter *sorter) {
  bool may = false;
  FOR_EACH (symbol, sorter->nest->symbols)
    may = may || UNSAFE(may_be_overwritten(sorter, symbol.value));
  FOR_EACH (step, sorter->nest->steps)
    may = may || (step.condition && UNSAFE(may_be_overwritten(sorter, step.condition)));
  FOR_EACH (rows, sorter->nest->row_lengths)
    may = may || UNSAFE(may_be_overwritten(sorter, rows.length));
  return may;
}

/* A store into a row may change a bound or a row's length and end the nest early, so its tables
   need not be as long as the bounds say. The guard can look for that row, but not in two tables:
   either may be the short one. And it reads the rows' lengths first, so it needs other proof that
   those exist. */
static void find_rows_over_hoisted(Sorter *sorter) {
  FOR_EACH (pair, sorter->nest->disjoint) {
    Array *rows = pair.a->kind == ARRAY_ROWS ? pair.a : pair.b;
    const Array *other = rows == pair.a ? pair.b : pair.a;
    const Hoisted *hoisted = hoisted_in(sorter, other);
    if (!hoisted || rows->kind != ARRAY_ROWS)
      continue;
    PRECAUTION(rows->may_hold_hoisted = true);
    if (UNSAFE(writes_other_rows(sorter->nest, rows)) ||
        (sorter->lifter->has_unsized_lengths && may_change_course(sorter)))
      rule_out_hoisted(sorter->lifter, hoisted);
  }
}

static void rule_out_unsafe(Sorter *sorter, Array *array) {
  Lifter *lifter = sorter->lifter;
  if (UNSAFE(sorter->hoisted[array->number] && array->may_overlap))
    rule_out_hoisted(lifter, sorter->hoisted[array->number]);
  ValueList loads = {0};
  FOR_EACH (load, lifter->row_loads)
    if (map_get(&lifter->rows_of, load) == sorter->origins[array->number])
      LIST_PUSH(lifter->arena, loads, load);
  if (loads.count && !find_table(lifter, loads, array, sorter->checked[array->number]))
    FOR_EACH (load, loads)
      rule_out(lifter, row_key(load));
}

static void shape_with_twins(Sorter *sorter, Array *array) {
  Nest *nest = sorter->nest;
  ArrayList group = {0};
  ReferenceList references = {0};
  FOR_EACH (other, nest->arrays) {
    if (other != array && (!array->twin || other->twin != array->twin))
      continue;
    LIST_PUSH(nest->arena, group, other);
    FOR_EACH (reference, sorter->references[other->number])
      LIST_PUSH(nest->arena, references, reference);
  }
  FOR_EACH (reference, references) {
    PRECAUTION(assume_no_wrap(nest, reference.node, offset_of(reference.access)));
    if (array->kind == ARRAY_ROWS && !poly_is_affine(reference.access->subscripts[0]))
      return;
  }
  find_shape(sorter->lifter, group, references);
}

bool resolve_arrays(Lifter *lifter) {
  Nest *nest = lifter->nest;
  Sorter *sorter = NEW(nest->arena, Sorter);
  sorter->lifter = lifter;
  sorter->nest = nest;
  if (!sort_references(sorter) || !add_hoisted_loads(sorter))
    return decline(nest->context, nest->loops.items[0], REASON_LIMIT, NULL,
                   "the nest is past the limit of %d arrays", MAX_ARRAYS);
  FOR_EACH (a, nest->arrays)
    for (unsigned i = a_index; i < nest->arrays.count; i++)
      relate(sorter, a, nest->arrays.items[i]);
  if (nest->disjoint.count > MAX_OVERLAP_CHECKS)
    return decline(nest->context, nest->loops.items[0], REASON_LIMIT,
                   "declare the pointers restrict",
                   "the guard is past the limit of %d overlap checks", MAX_OVERLAP_CHECKS);
  FOR_EACH (array, nest->arrays)
    rule_out_unsafe(sorter, array);
  require_equal_rows(lifter);
  find_rows_over_hoisted(sorter);
  FOR_EACH (array, nest->arrays)
    if ((array->kind == ARRAY_FLAT || array->kind == ARRAY_ROWS) &&
        (array->twin ? array->twin == array : array->written))
      shape_with_twins(sorter, array);
  return true;
}
