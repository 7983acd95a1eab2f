#include "nest/dependence.h"

#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>

#include <stdlib.h>

enum { SECOND = 1 << 15, MAX_COLUMNS = 40, MAX_ROWS = 128, MAX_ENTRY = 1 << 30 };
enum { MAX_COEFFICIENT_BITS = 64, MAX_SPENT_QUOTAS = 4 };

/* Linear constraints. Column 0 is the constant; each iterator and each monomial has another.
   A row that does not fit is left out, which only makes the system easier to satisfy. */
typedef struct {
  Term columns[MAX_COLUMNS];
  int64_t rows[MAX_ROWS][MAX_COLUMNS];
  bool is_equality[MAX_ROWS];
  unsigned column_count, row_count;
  const Node *shared;
} System;

static void begin_system(System *system, const Node *shared) {
  system->columns[0] = (Term){0};
  system->column_count = 1;
  system->row_count = 0;
  system->shared = shared;
}

static bool is_shared(const System *system, Iterator iterator) {
  for (const Node *loop = system->shared; loop; loop = loop->parent)
    if (loop->iterator == iterator)
      return true;
  return false;
}

static unsigned find_column(const System *system, Term term) {
  unsigned column = 0;
  while (column < system->column_count && (system->columns[column].iterator != term.iterator ||
                                           system->columns[column].monomial != term.monomial))
    column++;
  return column;
}

static bool accumulate(System *system, int64_t *row, Poly poly, int sign, bool is_second) {
  for (unsigned i = 0; i < poly.count; i++) {
    Term term = poly.items[i];
    if (is_second && term.iterator && !is_shared(system, term.iterator))
      term.iterator |= SECOND;
    unsigned column = find_column(system, term);
    if (column == MAX_COLUMNS || UNSAFE(llabs(term.coefficient) > MAX_ENTRY / 4))
      return false;
    system->columns[column] = term;
    system->column_count = MAX(system->column_count, column + 1);
    row[column] += sign * term.coefficient;
  }
  return true;
}

/* sign * (first - second) + constant, where `second` is of the second reference. */
static void add_row(System *system, Poly first, Poly second, int sign, int64_t constant,
                    bool is_equality) {
  if (system->row_count == MAX_ROWS)
    return;
  int64_t *row = memset(system->rows[system->row_count], 0, sizeof *system->rows);
  row[0] = constant;
  system->is_equality[system->row_count] = is_equality;
  system->row_count +=
      accumulate(system, row, first, sign, false) && accumulate(system, row, second, -sign, true);
}

static void add_inequality(System *system, Poly poly) {
  if (poly.count)
    add_row(system, poly, (Poly){0}, 1, 0, false);
}

static void add_domain(System *system, const Node *node, bool is_second) {
  for (; node && !(is_second && node == system->shared); node = node->parent)
    FOR_EACH (constraint, node->constraints)
      if (is_second)
        add_row(system, (Poly){0}, constraint, -1, 0, false);
      else
        add_inequality(system, constraint);
}

/* Only what is known of the symbols that the system already has. */
static void add_knowledge(Nest *nest, System *system) {
  const PolyList *lists[] = {&nest->assumptions, &nest->worthwhile};
  for (unsigned i = 0; i < COUNT_OF(lists); i++) {
    FOR_EACH (fact, *lists[i]) {
      bool relevant = true;
      FOR_EACH (term, fact)
        relevant &= find_column(system, term) < system->column_count;
      if (relevant)
        add_inequality(system, fact);
    }
  }
}

/* Most tests end here, without isl: substitutes the equalities that have a unit coefficient, and
   looks for a row that has become a false statement about constants. */
static bool is_plainly_empty(System *system) {
  for (unsigned pivot = 0; pivot < system->row_count; pivot++) {
    int64_t source[MAX_COLUMNS];
    memcpy(source, system->rows[pivot], sizeof source);
    unsigned column = system->is_equality[pivot] ? system->column_count - 1 : 0;
    while (column && llabs(source[column]) != 1)
      column--;
    for (unsigned r = 0; column && r < system->row_count; r++) {
      int64_t *row = system->rows[r], scale = row[column] * source[column], largest = 0;
      for (unsigned c = 0; scale && c < system->column_count; c++) {
        row[c] -= scale * source[c];
        largest = MAX(largest, llabs(row[c]));
      }
      if (UNSAFE(largest > MAX_ENTRY))
        memset(row, 0, sizeof *system->rows);
    }
  }
  for (unsigned r = 0; r < system->row_count; r++) {
    int64_t content = 0, constant = system->rows[r][0];
    for (unsigned c = 1; c < system->column_count && content != 1; c++)
      content = greatest_common_divisor(system->rows[r][c], content);
    if (system->is_equality[r] ? (content ? constant % content : constant) != 0
                               : !content && constant < 0)
      return true;
  }
  return false;
}

static isl_mat *make_matrix(isl_ctx *isl, const System *system, bool equalities,
                            const unsigned *columns, unsigned width) {
  unsigned rows[MAX_ROWS], height = 0;
  for (unsigned r = 0; r < system->row_count; r++) {
    bool has_variable = false;
    for (unsigned c = 1; c < width; c++)
      has_variable |= system->rows[r][columns[c]] != 0;
    if (has_variable && system->is_equality[r] == equalities)
      rows[height++] = r;
  }
  isl_mat *matrix = isl_mat_alloc(isl, height, width);
  for (unsigned r = 0; r < height; r++)
    for (unsigned c = 0; c < width; c++)
      matrix =
          isl_mat_set_element_si(matrix, (int)r, (int)c, (int)system->rows[rows[r]][columns[c]]);
  return matrix;
}

/* isl counts its operations, but not the length of its numbers, which grow as the product of the
   rows' coefficients. */
static void drop_steep_rows(System *system) {
  unsigned total = 0;
  for (unsigned r = 0; r < system->row_count; r++) {
    uint64_t largest = 1;
    for (unsigned c = 1; c < system->column_count; c++)
      largest |= (uint64_t)llabs(system->rows[r][c]);
    unsigned bits = 63 - (unsigned)__builtin_clzll(largest);
    if (total + bits > MAX_COEFFICIENT_BITS)
      memset(system->rows[r], 0, sizeof *system->rows);
    else
      total += bits;
  }
}

/* A variable that is bounded from one side only can satisfy all of its rows. Returns the columns
   that are left. */
static unsigned drop_free_variables(System *system, unsigned *columns) {
  unsigned width = 1;
  columns[0] = 0;
  for (bool dropped = true; dropped;) {
    dropped = false;
    width = 1;
    for (unsigned c = 1; c < system->column_count; c++) {
      bool below = false, above = false;
      for (unsigned r = 0; r < system->row_count; r++) {
        int64_t entry = system->rows[r][c];
        below |= entry > 0 || (entry && system->is_equality[r]);
        above |= entry < 0 || (entry && system->is_equality[r]);
      }
      if (below && above)
        columns[width++] = c;
      for (unsigned r = 0; below != above && r < system->row_count; r++)
        if (system->rows[r][c])
          memset(system->rows[r], 0, sizeof *system->rows);
      dropped |= below != above;
    }
  }
  return width;
}

static bool is_satisfiable(Nest *nest, System *system) {
  add_knowledge(nest, system);
  if (is_plainly_empty(system))
    return false;
  drop_steep_rows(system);
  unsigned columns[MAX_COLUMNS], width = drop_free_variables(system, columns);
  if (width == 1)
    return true;
  if (nest->queries++ >= MAX_QUERIES)
    return UNSAFE(true);
  if (!nest->isl) {
    nest->isl = isl_ctx_alloc();
    isl_options_set_on_error(nest->isl, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(nest->isl, MAX_ISL_OPERATIONS);
  }
  isl_ctx_reset_operations(nest->isl);
  isl_basic_set *set =
      isl_basic_set_from_constraint_matrices(isl_space_set_alloc(nest->isl, 0, width - 1),
                                             make_matrix(nest->isl, system, true, columns, width),
                                             make_matrix(nest->isl, system, false, columns, width),
                                             isl_dim_cst, isl_dim_set, isl_dim_param, isl_dim_div);
  isl_bool empty = isl_basic_set_is_empty(set);
  isl_basic_set_free(set);
  /* A nest that has one hard system tends to have many. */
  nest->queries += empty == isl_bool_error ? MAX_QUERIES / MAX_SPENT_QUOTAS : 0;
  return empty == isl_bool_false || UNSAFE(empty == isl_bool_error);
}

void release_dependences(Nest *nest) {
  isl_ctx_free(nest->isl);
  nest->isl = NULL;
}

bool is_possible(Nest *nest, const Node *node, Poly constraint) {
  System system;
  begin_system(&system, NULL);
  add_inequality(&system, constraint);
  add_domain(&system, node, false);
  return is_satisfiable(nest, &system);
}

bool is_implied(Nest *nest, const Node *node, Poly constraint) {
  int64_t distance;
  for (const Node *each = node; each; each = each->parent)
    FOR_EACH (known, each->constraints)
      if (poly_distance(constraint, known, &distance) && distance >= 0)
        return true;
  return !is_possible(nest, node, POLY(complement, nest, constraint));
}

Poly iterator_gap(Nest *nest, Iterator first, Iterator second, int64_t constant) {
  Poly gap =
      POLY(subtract, nest, POLY(iterator, nest, second | SECOND), POLY(iterator, nest, first));
  return POLY(plus, nest, gap, constant);
}

Pairs pairs_apart(Nest *nest, const Node *loop, int64_t distance) {
  return (Pairs){loop->parent,
                 {iterator_gap(nest, loop->iterator, loop->iterator, -distance * loop->step)}};
}

static bool share_subscripts(const Array *a, const Array *b) {
  return a == b || UNSAFE(a->twin && a->twin == b->twin);
}

bool may_share_memory(const Nest *nest, const Array *a, const Array *b) {
  if (a->kind == ARRAY_ERRNO && a == b)
    return UNSAFE(nest->errno_order_matters);
  if (a->kind == ARRAY_TEMPORARY || b->kind == ARRAY_TEMPORARY)
    return a == b;
  return share_subscripts(a, b) || UNSAFE(a->may_overlap >> b->number & 1);
}

static void add_same_bytes(Nest *nest, System *system, const Expr *a, const Expr *b) {
  unsigned rank = a->array->rank;
  bool by_bytes = UNSAFE(a->array->by_bytes);
  for (unsigned i = 0; i + by_bytes < rank; i++)
    add_row(system, a->subscripts[i], b->subscripts[i], 1, 0, true);
  if (!by_bytes)
    return;
  Poly first = a->subscripts[rank - 1], second = b->subscripts[rank - 1];
  add_row(system, first, second, 1, size_of(nest, a->type) - 1, false);
  add_row(system, first, second, -1, size_of(nest, b->type) - 1, false);
}

/* A loop's predicate is read before its iterations, so its bounds say nothing about that. */
static const Node *domain_of(Reference reference) {
  return is_loop(reference.node) ? reference.node->parent : reference.node;
}

bool references_conflict(Nest *nest, Reference first, Reference second, const Pairs *pairs) {
  const Array *array = first.access->array;
  if (!(first.writes || second.writes) || !may_share_memory(nest, array, second.access->array))
    return false;
  System system;
  begin_system(&system, pairs->shared);
  if (array->kind == ARRAY_TEMPORARY) {
    const Node *scope = scope_of(first.node, array);
    if (scope != scope_of(second.node, array))
      return false;
    for (; scope && is_loop(scope) && !is_shared(&system, scope->iterator); scope = scope->parent) {
      Poly iterator = POLY(iterator, nest, scope->iterator);
      add_row(&system, iterator, iterator, 1, 0, true);
    }
  }
  if (share_subscripts(array, second.access->array) && SAFE(!array->unshaped))
    add_same_bytes(nest, &system, first.access, second.access);
  for (unsigned i = 0; i < COUNT_OF(pairs->relations); i++)
    add_inequality(&system, pairs->relations[i]);
  add_domain(&system, domain_of(first), false);
  add_domain(&system, domain_of(second), true);
  return is_satisfiable(nest, &system);
}

bool any_conflict(Nest *nest, ReferenceList first, ReferenceList second, const Pairs *pairs) {
  FOR_EACH (a, first)
    FOR_EACH (b, second)
      if (references_conflict(nest, a, b, pairs))
        return true;
  return false;
}
