/* Integer polynomials over symbols, which are fixed for a whole nest, and iterators, which are not.
   A term has at most one iterator, so `i * n + j` is a polynomial and `i * j` is not.
   Polynomials are immutable, and a zeroed one is 0. */
#ifndef LOOPX_ANALYSIS_POLYNOMIAL_H
#define LOOPX_ANALYSIS_POLYNOMIAL_H

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum { MAX_SYMBOLS = 255, MAX_DEGREE = 6, MAX_TERMS = 32 };

/* Both are numbered from 1. */
typedef uint8_t Symbol;
typedef uint16_t Iterator;

/* A product of symbols, one to a byte, with the greatest in the lowest byte. */
typedef uint64_t Monomial;

typedef struct {
  int64_t coefficient;
  Monomial monomial;
  Iterator iterator;
} Term;

typedef struct {
  const Term *items;
  unsigned count;
} Poly;

typedef LIST(Poly) PolyList;

/* A result that is too large, or is no polynomial, reads as 0 and sets `failed`. */
typedef struct {
  Arena *arena;
  bool failed;
} Algebra;

Poly poly_term(Algebra *algebra, Term term);
Poly poly_constant(Algebra *algebra, int64_t value);
Poly poly_symbol(Algebra *algebra, Symbol symbol);
Poly poly_iterator(Algebra *algebra, Iterator iterator);

/* a + scale * b */
Poly poly_add_scaled(Algebra *algebra, Poly a, Poly b, int64_t scale);
Poly poly_add(Algebra *algebra, Poly a, Poly b);
Poly poly_subtract(Algebra *algebra, Poly a, Poly b);
Poly poly_plus(Algebra *algebra, Poly a, int64_t constant);
Poly poly_scale(Algebra *algebra, Poly a, int64_t scale);
Poly poly_multiply(Algebra *algebra, Poly a, Poly b);
Poly poly_substitute(Algebra *algebra, Poly a, Iterator iterator, Poly value);

/* For a constraint `a >= 0`, the constraint that holds exactly when it does not. */
Poly poly_complement(Algebra *algebra, Poly a);

/* Takes out of `a` every term that the divisor's leading term divides. */
Poly poly_divide(Algebra *algebra, Poly a, Poly divisor, Poly *remainder);

/* What multiplies the iterator; for iterator 0, the part that has none. */
Poly poly_coefficient(Algebra *algebra, Poly a, Iterator iterator);

/* The constant that multiplies the iterator alone; for iterator 0, the constant term. */
int64_t poly_factor(Poly a, Iterator iterator);

/* The term of the highest degree in symbols. Zeroed if there is none. */
Term poly_leading(Poly a);
unsigned monomial_degree(Monomial monomial);

/* The greatest common divisor of the coefficients. */
int64_t poly_content(Poly a);
int64_t greatest_common_divisor(int64_t a, int64_t b);
int64_t floor_divide(int64_t a, int64_t b);

bool poly_is_constant(Poly a);
bool poly_is_invariant(Poly a);

/* No iterator is multiplied by a symbol. */
bool poly_is_affine(Poly a);
bool poly_uses(Poly a, Iterator iterator);
bool poly_uses_symbol(Poly a, Symbol symbol);
bool poly_equal(Poly a, Poly b);

/* Whether a - b is a constant. */
bool poly_distance(Poly a, Poly b, int64_t *distance);

/* Of polynomials that differ by a constant, keeps only the least (sign 1) or greatest (-1). */
void poly_list_merge(Algebra *algebra, PolyList *list, Poly a, int sign);

#endif
