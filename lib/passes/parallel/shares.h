/* Finds the parts of a nest that threads can share out. */
#ifndef LOOPX_PASSES_PARALLEL_SHARES_H
#define LOOPX_PASSES_PARALLEL_SHARES_H

#include "nest/tree.h"

/* Each thread runs all of `whole`, but only its own range of `divided`, which is that loop or one
   inside it. No thread touches what another writes, so they meet only at the end. */
typedef struct {
  Node *whole, *divided;
  bool is_uneven; /* The work changes from one iteration to the next. */
  bool sets_errno;
  bool stores_once; /* To one place for all iterations, which might be errno. */
  bool by_fission;
} Share;

typedef LIST(Share) ShareList;

/* In program order. Splits a loop where that frees some of its statements. */
ShareList find_shares(Nest *nest);

/* An upper bound on the trips of the deepest loop in one run of the share. */
Poly share_trips(Nest *nest, const Share *share);

/* Roughly the arithmetic operations and accesses in one of those trips. */
unsigned operations_per_trip(Nest *nest, const Share *share);

#endif
