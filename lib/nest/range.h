/* Bounds on a polynomial over the iterations of a node, as polynomials that the guard can compute.
 */
#ifndef LOOPX_NEST_RANGE_H
#define LOOPX_NEST_RANGE_H

#include "nest/tree.h"

typedef enum { LEAST = 1, GREATEST = -1 } Side;

/* May assume the sign of a stride. */
Poly bound_over(Nest *nest, const Node *node, Poly poly, Side side);

/* As bound_over, and assumes that the node does run at that point. False if it cannot. */
bool attained_bound_over(Nest *nest, const Node *node, Poly poly, Side side, Poly *bound);

/* The least or greatest value that the symbols' types and ranges allow. It saturates. */
double static_bound(const Nest *nest, Poly invariant, Side side);

/* Has the guard ensure `constraint >= 0` wherever the node runs. False if it never could. */
bool assume_over(Nest *nest, const Node *node, Poly constraint);

/* Has the guard ensure that the polynomial is far from wrapping wherever the node runs. */
void assume_no_wrap(Nest *nest, const Node *node, Poly poly);

/* An upper bound on a loop's trips in one run. */
Poly most_trips(Nest *nest, const Node *loop);

/* What the guard must have run before it can compute the expression. */
ExprList hoisted_under(Nest *nest, const Expr *expr);

#endif
