/* However its branches and selects are nested, a truth table over their tests tells when a scalar
   takes a new value. */
#ifndef LOOPX_NEST_REDUCE_TRUTHS_H
#define LOOPX_NEST_REDUCE_TRUTHS_H

#include "nest/reduce/carried.h"

enum { MAX_TESTS = 6 };

typedef uint64_t Truths; /* Bit n: the outcome when the tests go as the bits of n say. */

extern const Truths truths_of_test[MAX_TESTS];

typedef struct {
  CarriedLoop *body;
  bool scalar_is_term; /* The new value may be computed from the old. */
  ExprList tests;
  unsigned visits;
  bool failed;
} Table;

Truths truths_of(Table *table, Expr *test);

/* Sets `taken` and `term`, if the scalar either stays or takes one new value. */
bool read_changes(Table *table, Carried *carried, Truths *truths);

/* 0 for anything but a test for less or greater. */
unsigned order_of(const Expr *test);
unsigned opposite_order(const Expr *test, unsigned order);

/* How `a` relates to `b` where the test holds, or 0 if it is not about them. */
unsigned order_between(const Expr *test, const Expr *a, const Expr *b);

#endif
