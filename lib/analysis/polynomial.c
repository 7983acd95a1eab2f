#include "analysis/polynomial.h"

#include <stdlib.h>

/* Leaves room to sum any polynomial's constants in 64 bits. */
#define MAX_COEFFICIENT (INT64_C(1) << 52)

static Poly fail(Algebra *algebra) {
  algebra->failed = true;
  return (Poly){0};
}

/* The constant term sorts first. */
static int compare_terms(const Term *a, const Term *b) {
  if (a->iterator != b->iterator)
    return a->iterator < b->iterator ? -1 : 1;
  return (a->monomial > b->monomial) - (a->monomial < b->monomial);
}

static bool in_range(int64_t coefficient) {
  return coefficient >= -MAX_COEFFICIENT && coefficient <= MAX_COEFFICIENT;
}

Poly poly_term(Algebra *algebra, Term term) {
  if (!in_range(term.coefficient))
    return fail(algebra);
  return term.coefficient ? (Poly){arena_copy(algebra->arena, &term, sizeof term), 1} : (Poly){0};
}

Poly poly_constant(Algebra *algebra, int64_t value) {
  return poly_term(algebra, (Term){value, 0, 0});
}
Poly poly_symbol(Algebra *algebra, Symbol symbol) {
  return poly_term(algebra, (Term){1, symbol, 0});
}

Poly poly_iterator(Algebra *algebra, Iterator iterator) {
  return poly_term(algebra, (Term){1, 0, iterator});
}

Poly poly_add_scaled(Algebra *algebra, Poly a, Poly b, int64_t scale) {
  if (b.count == 0 || scale == 0)
    return a;
  Term sum[2 * MAX_TERMS];
  unsigned count = 0;
  for (unsigned i = 0, j = 0; i < a.count || j < b.count;) {
    int order = i == a.count ? 1 : j == b.count ? -1 : compare_terms(&a.items[i], &b.items[j]);
    Term term = order <= 0 ? a.items[i++] : (Term){0, b.items[j].monomial, b.items[j].iterator};
    int64_t scaled = 0;
    if (order >= 0 &&
        (__builtin_mul_overflow(b.items[j++].coefficient, scale, &scaled) || !in_range(scaled)))
      return fail(algebra);
    term.coefficient += scaled;
    if (!in_range(term.coefficient))
      return fail(algebra);
    if (term.coefficient)
      sum[count++] = term;
  }
  if (count > MAX_TERMS)
    return fail(algebra);
  return (Poly){arena_copy(algebra->arena, sum, count * sizeof *sum), count};
}

Poly poly_add(Algebra *algebra, Poly a, Poly b) { return poly_add_scaled(algebra, a, b, 1); }
Poly poly_subtract(Algebra *algebra, Poly a, Poly b) { return poly_add_scaled(algebra, a, b, -1); }

Poly poly_plus(Algebra *algebra, Poly a, int64_t constant) {
  return poly_add_scaled(algebra, a, (Poly){&(Term){1, 0, 0}, 1}, constant);
}

Poly poly_scale(Algebra *algebra, Poly a, int64_t scale) {
  return poly_add_scaled(algebra, (Poly){0}, a, scale);
}

Poly poly_complement(Algebra *algebra, Poly a) {
  return poly_plus(algebra, poly_scale(algebra, a, -1), -1);
}

unsigned monomial_degree(Monomial monomial) {
  unsigned degree = 0;
  for (; monomial; monomial >>= 8)
    degree++;
  return degree;
}

static Monomial multiply_monomials(Monomial a, Monomial b) {
  if (!a || !b)
    return a | b;
  return (Symbol)a >= (Symbol)b ? multiply_monomials(a >> 8, b) << 8 | (Symbol)a
                                : multiply_monomials(b, a);
}

static bool divide_monomials(Monomial a, Monomial b, Monomial *quotient) {
  *quotient = 0;
  for (; a; a >>= 8)
    if ((Symbol)a == (Symbol)b)
      b >>= 8;
    else
      *quotient = multiply_monomials(*quotient, (Symbol)a);
  return b == 0;
}

Poly poly_multiply(Algebra *algebra, Poly a, Poly b) {
  Poly product = {0};
  FOR_EACH (x, a) {
    FOR_EACH (y, b) {
      if ((x.iterator && y.iterator) ||
          monomial_degree(x.monomial) + monomial_degree(y.monomial) > MAX_DEGREE)
        return fail(algebra);
      Term term = {x.coefficient, multiply_monomials(x.monomial, y.monomial),
                   (Iterator)(x.iterator | y.iterator)};
      product = poly_add_scaled(algebra, product, (Poly){&term, 1}, y.coefficient);
    }
  }
  return product;
}

Poly poly_coefficient(Algebra *algebra, Poly a, Iterator iterator) {
  Term terms[MAX_TERMS];
  unsigned count = 0;
  FOR_EACH (term, a)
    if (term.iterator == iterator)
      terms[count++] = (Term){term.coefficient, term.monomial, 0};
  return (Poly){arena_copy(algebra->arena, terms, count * sizeof *terms), count};
}

Poly poly_substitute(Algebra *algebra, Poly a, Iterator iterator, Poly value) {
  if (!poly_uses(a, iterator))
    return a;
  Poly change = poly_subtract(algebra, value, (Poly){&(Term){1, 0, iterator}, 1});
  return poly_add(algebra, a,
                  poly_multiply(algebra, poly_coefficient(algebra, a, iterator), change));
}

Term poly_leading(Poly a) {
  Term leading = {0};
  FOR_EACH (term, a)
    if (term.monomial >= leading.monomial)
      leading = term;
  return leading;
}

Poly poly_divide(Algebra *algebra, Poly a, Poly divisor, Poly *remainder) {
  Term leading = poly_leading(divisor);
  Poly quotient = {0};
  for (unsigned i = 0, steps = 0; leading.coefficient && i < a.count && steps < 4 * MAX_TERMS;) {
    Term term = a.items[i++];
    if (term.coefficient % leading.coefficient ||
        !divide_monomials(term.monomial, leading.monomial, &term.monomial))
      continue;
    term.coefficient /= leading.coefficient;
    quotient = poly_add(algebra, quotient, (Poly){&term, 1});
    a = poly_subtract(algebra, a, poly_multiply(algebra, (Poly){&term, 1}, divisor));
    i = 0;
    steps++;
  }
  *remainder = a;
  return quotient;
}

int64_t poly_factor(Poly a, Iterator iterator) {
  FOR_EACH (term, a)
    if (term.iterator == iterator && !term.monomial)
      return term.coefficient;
  return 0;
}

int64_t greatest_common_divisor(int64_t a, int64_t b) {
  return b ? greatest_common_divisor(b, a % b) : llabs(a);
}

int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }

int64_t poly_content(Poly a) {
  int64_t content = 0;
  FOR_EACH (term, a)
    content = greatest_common_divisor(content, term.coefficient);
  return content;
}

static Poly without_constant(Poly a) {
  return a.count && !a.items[0].iterator && !a.items[0].monomial ? (Poly){a.items + 1, a.count - 1}
                                                                 : a;
}

bool poly_is_constant(Poly a) { return without_constant(a).count == 0; }
bool poly_is_invariant(Poly a) { return a.count == 0 || !a.items[a.count - 1].iterator; }

bool poly_is_affine(Poly a) {
  FOR_EACH (term, a)
    if (term.iterator && term.monomial)
      return false;
  return true;
}

bool poly_uses(Poly a, Iterator iterator) {
  for (unsigned i = 0; i < a.count; i++)
    if (a.items[i].iterator == iterator)
      return true;
  return false;
}

bool poly_uses_symbol(Poly a, Symbol symbol) {
  Monomial quotient;
  FOR_EACH (term, a)
    if (divide_monomials(term.monomial, symbol, &quotient))
      return true;
  return false;
}

bool poly_equal(Poly a, Poly b) {
  if (a.count != b.count)
    return false;
  for (unsigned i = 0; i < a.count; i++)
    if (a.items[i].coefficient != b.items[i].coefficient || compare_terms(&a.items[i], &b.items[i]))
      return false;
  return true;
}

bool poly_distance(Poly a, Poly b, int64_t *distance) {
  *distance = poly_factor(a, 0) - poly_factor(b, 0);
  return poly_equal(without_constant(a), without_constant(b));
}

void poly_list_merge(Algebra *algebra, PolyList *list, Poly a, int sign) {
  int64_t distance;
  for (unsigned i = 0; i < list->count; i++) {
    if (poly_distance(a, list->items[i], &distance)) {
      if (distance * sign < 0)
        list->items[i] = a;
      return;
    }
  }
  LIST_PUSH(algebra->arena, *list, a);
}
