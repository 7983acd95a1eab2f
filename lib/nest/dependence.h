/* The one legality test. Every edit asks whether two references can touch the same bytes in
   iterations that it would reorder; isl answers exactly. Unknown always means "it may". */
#ifndef LOOPX_NEST_DEPENDENCE_H
#define LOOPX_NEST_DEPENDENCE_H

#include "nest/tree.h"

enum { MAX_QUERIES = 4000, MAX_ISL_OPERATIONS = 2000 };

/* Whether the node can run with this constraint holding too. */
bool is_possible(Nest *nest, const Node *node, Poly constraint);

/* Whether the constraint holds wherever the node runs. */
bool is_implied(Nest *nest, const Node *node, Poly constraint);

/* Which pairs of iterations a test is about. */
typedef struct {
  const Node *shared; /* They agree on this loop and those above it, */
  Poly relations[4];  /* and meet these constraints. Unused ones are 0. */
} Pairs;

/* The second reference's iterator less the first's, plus a constant: a term for relations. */
Poly iterator_gap(Nest *nest, Iterator first, Iterator second, int64_t constant);

/* In one run of the loop, the second is at least `distance` iterations after the first. */
Pairs pairs_apart(Nest *nest, const Node *loop, int64_t distance);

bool may_share_memory(const Nest *nest, const Array *a, const Array *b);
bool references_conflict(Nest *nest, Reference first, Reference second, const Pairs *pairs);
bool any_conflict(Nest *nest, ReferenceList first, ReferenceList second, const Pairs *pairs);

void release_dependences(Nest *nest);

#endif
