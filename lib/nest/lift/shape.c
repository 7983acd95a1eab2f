/* Recovers the dimensions of a flat array from its accesses' strides. Any guess is sound: the
   subscripts always sum to the offset, and the guard checks that rows do not run into each other.
 */
#include "emit/build.h"
#include "nest/lift/lifter.h"

/* A smaller ratio is a field of a struct, or a step of 2, rather than a row. */
enum { LEAST_ROW_RATIO = 6, BORDER_BYTES = 64 };

static Poly offset_of(const Expr *access) { return access->subscripts[access->array->rank - 1]; }

static bool divides(Nest *nest, Monomial a, Monomial b) {
  Poly remainder;
  POLY(divide, nest, (Poly){&(Term){1, b, 0}, 1}, (Poly){&(Term){1, a, 0}, 1}, &remainder);
  return remainder.count == 0;
}

/* `b` comes from a loop further out. Where nothing else tells, that has the larger stride. */
static bool is_smaller_stride(Nest *nest, Poly a, Poly b) {
  Term x = poly_leading(a), y = poly_leading(b);
  if (x.monomial != y.monomial)
    return !divides(nest, y.monomial, x.monomial);
  return x.coefficient != y.coefficient ? x.coefficient < y.coefficient : a.count < b.count;
}

/* Ascending. */
static PolyList find_strides(Nest *nest, ReferenceList references, int64_t element) {
  PolyList candidates = {0}, strides = {0};
  for (Iterator iterator = MAX_NEST_DEPTH; iterator > 0; iterator--) {
    FOR_EACH (reference, references) {
      Poly stride = POLY(coefficient, nest, offset_of(reference.access), iterator);
      stride = POLY(scale, nest, stride, poly_leading(stride).coefficient < 0 ? -1 : 1);
      unsigned at = 0;
      while (at < candidates.count && is_smaller_stride(nest, candidates.items[at], stride))
        at++;
      if (stride.count)
        LIST_INSERT(nest->arena, candidates, at, stride);
    }
  }
  LIST_PUSH(nest->arena, strides, POLY(constant, nest, element));
  int64_t previous = element;
  FOR_EACH (stride, candidates) {
    Term leading = poly_leading(stride);
    Monomial last = poly_leading(strides.items[strides.count - 1]).monomial;
    bool is_row = leading.monomial ? leading.monomial != last
                                   : leading.coefficient >= LEAST_ROW_RATIO * previous;
    if (is_row && strides.count < MAX_RANK - 1) {
      LIST_PUSH(nest->arena, strides, stride);
      previous = leading.coefficient;
    }
  }
  return strides;
}

static Poly divide_rounding(Nest *nest, Poly offset, Poly stride, Poly *rest) {
  if (!poly_is_constant(stride))
    return POLY(divide, nest, offset, stride, rest);
  Poly rows = {0};
  int64_t size = poly_factor(stride, 0);
  FOR_EACH (term, offset) {
    Term part = {floor_divide(2 * term.coefficient + size, 2 * size), term.monomial, term.iterator};
    rows = POLY(add, nest, rows, POLY(term, nest, part));
  }
  *rest = POLY(add_scaled, nest, offset, rows, -size);
  return rows;
}

/* The whole rows to move into the rest, so that `a[i][n - 1 - j]` is not read as `a[i + 1][-1 -
 * j]`. */
static int64_t rows_borrowed(Nest *nest, const Node *where, Poly rest, Poly stride) {
  Poly low = bound_over(nest, where, rest, LEAST), high = bound_over(nest, where, rest, GREATEST);
  Term leading = poly_leading(stride);
  if (leading.monomial)
    return poly_is_constant(high) && poly_factor(high, 0) < 0 && poly_leading(low).monomial &&
           poly_leading(low).coefficient < 0;
  int64_t size = leading.coefficient, border = MIN(BORDER_BYTES, size / 4);
  if (poly_is_constant(low) && poly_is_constant(high))
    return -floor_divide(poly_factor(low, 0) + poly_factor(high, 0), 2 * size);
  if (poly_is_constant(low))
    return -floor_divide(poly_factor(low, 0) + border, size);
  return poly_is_constant(high) ? -floor_divide(poly_factor(high, 0), size) : 0;
}

/* Takes one dimension out of each offset, and notes when what is left fits in its stride. */
static bool take_dimension(Nest *nest, ReferenceList references, Poly *rests, Poly stride,
                           Poly *rows, PolyList *fits) {
  Extent row = {0};
  FOR_EACH (reference, references) {
    Poly *rest = &rests[reference_index];
    Poly subscript = divide_rounding(nest, *rest, stride, rest);
    int64_t borrowed = rows_borrowed(nest, reference.node, *rest, stride);
    *rest = POLY(add_scaled, nest, *rest, stride, borrowed);
    rows[reference_index] = POLY(plus, nest, subscript, -borrowed);
    if (!poly_is_affine(subscript))
      return false;
    Poly end = POLY(plus, nest, *rest, size_of(nest, reference.access->type));
    poly_list_merge(&nest->algebra, &row.lows, bound_over(nest, reference.node, *rest, LEAST),
                    LEAST);
    poly_list_merge(&nest->algebra, &row.highs, bound_over(nest, reference.node, end, GREATEST),
                    GREATEST);
  }
  FOR_EACH (low, row.lows)
    FOR_EACH (high, row.highs)
      LIST_PUSH(nest->arena, *fits, POLY(subtract, nest, POLY(add, nest, low, stride), high));
  return true;
}

static bool try_strides(Nest *nest, ReferenceList references, PolyList strides, Array *shaped,
                        Poly **subscripts, PolyList *fits) {
  unsigned first = shaped->kind == ARRAY_ROWS;
  shaped->rank = first + strides.count;
  Poly *rests = NEW_ARRAY(nest->arena, Poly, references.count);
  Poly *rows = NEW_ARRAY(nest->arena, Poly, references.count);
  FOR_EACH (reference, references) {
    rests[reference_index] = offset_of(reference.access);
    subscripts[reference_index] = NEW_ARRAY(nest->arena, Poly, shaped->rank);
    subscripts[reference_index][0] = reference.access->subscripts[0];
  }
  for (unsigned dimension = first; dimension < shaped->rank; dimension++) {
    Poly stride = shaped->strides[dimension] = strides.items[shaped->rank - 1 - dimension];
    if (dimension + 1 < shaped->rank &&
        !take_dimension(nest, references, rests, stride, rows, fits))
      return false;
    for (unsigned i = 0; i < references.count; i++) {
      if (dimension + 1 == shaped->rank)
        rows[i] = POLY(divide, nest, rests[i], stride, &rests[i]);
      if (!poly_is_affine(rows[i]))
        return false;
      subscripts[i][dimension] = rows[i];
    }
  }
  return !nest->algebra.failed;
}

static Expr *build_extreme(Nest *nest, const char *which, Expr *a, Expr *b) {
  return a ? expr_operation(nest, LLVMCall, intrinsic_named(which), b->type, a, b, NULL) : b;
}

static Expr *least_of(Nest *nest, PolyList polys) {
  Expr *least = NULL;
  FOR_EACH (poly, polys) {
    PRECAUTION(assume_no_wrap(nest, NULL, poly));
    least = build_extreme(nest, "llvm.smin", least, expr_poly(nest, index_type(nest), NULL, poly));
  }
  return least;
}

/* In `a[i * down + j * across]` either stride may be the larger. Both ways give the same
   subscripts, so it is enough that the rows fit in one of them. */
static PolyList allow_either_order(Lifter *lifter, ReferenceList references, PolyList strides,
                                   Array shaped, Poly **subscripts, PolyList fits) {
  Nest *nest = lifter->nest;
  unsigned at = 2;
  while (at < strides.count && divides(nest, poly_leading(strides.items[at - 1]).monomial,
                                       poly_leading(strides.items[at]).monomial))
    at++;
  if (at >= strides.count)
    return fits;
  PolyList swapped = LIST_COPY(nest->arena, strides), other_fits = {0}, either = {0};
  swapped.items[at] = strides.items[at - 1];
  swapped.items[at - 1] = strides.items[at];
  Poly **others = NEW_ARRAY(nest->arena, Poly *, references.count);
  if (!try_strides(nest, references, swapped, &shaped, others, &other_fits))
    return fits;
  unsigned outer = shaped.rank - 1 - at;
  for (unsigned i = 0; i < references.count; i++)
    for (unsigned d = 0; d < shaped.rank; d++)
      if (!SAFE(poly_equal(subscripts[i][d], others[i][d == outer       ? d + 1
                                                       : d == outer + 1 ? outer
                                                                        : d])))
        return fits;
  Expr *slack = least_of(nest, fits);
  slack = build_extreme(nest, "llvm.smax", slack, least_of(nest, other_fits));
  /* As a sign it cannot be too large for the guard. */
  slack = expr_operation(nest, LLVMAShr, 0, slack->type, slack,
                         expr_value(nest, constant_of(slack->type, 63)), NULL);
  LIST_PUSH(nest->arena, either, symbol_for(lifter, slack, false));
  return either;
}

static bool assume_all(Nest *nest, PolyList constraints) {
  FOR_EACH (constraint, constraints)
    if (!ASSUMED(assume_over(nest, NULL, constraint)))
      return false;
  return !nest->algebra.failed;
}

void find_shape(Lifter *lifter, ArrayList arrays, ReferenceList references) {
  Nest *nest = lifter->nest;
  int64_t element = size_of(nest, references.items[0].access->type);
  Array shaped = *arrays.items[0];
  FOR_EACH (reference, references)
    shaped.by_bytes |= UNSAFE(size_of(nest, reference.access->type) != element) ||
                       UNSAFE(poly_content(offset_of(reference.access)) % element);
  PolyList strides = find_strides(nest, references, element);
  if (shaped.by_bytes)
    strides.items[0] = POLY(constant, nest, 1);
  Poly **subscripts = NEW_ARRAY(nest->arena, Poly *, references.count);
  for (;;) {
    PolyList assumptions = LIST_COPY(nest->arena, nest->assumptions);
    bool failed = nest->algebra.failed;
    PolyList fits = {0};
    if (try_strides(nest, references, strides, &shaped, subscripts, &fits) &&
        assume_all(nest, allow_either_order(lifter, references, strides, shaped, subscripts, fits)))
      break;
    nest->assumptions = assumptions;
    nest->algebra.failed = failed;
    if (strides.count == 1)
      return;
    LIST_REMOVE(strides, 1);
  }
  FOR_EACH (reference, references)
    reference.access->subscripts = subscripts[reference_index];
  FOR_EACH (array, arrays) {
    array->rank = shaped.rank;
    array->by_bytes = shaped.by_bytes;
    array->unshaped = false;
    memcpy(array->strides, shaped.strides, sizeof shaped.strides);
  }
}
