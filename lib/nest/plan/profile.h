/* What an innermost loop does, in the terms that the cost model weighs. */
#ifndef LOOPX_NEST_PLAN_PROFILE_H
#define LOOPX_NEST_PLAN_PROFILE_H

#include "nest/plan/cost.h"

enum { MAX_LOOPS = 32, MAX_CHAINS = 12 };

#define UNKNOWN_STRIDE INT64_MAX

typedef uint32_t LoopSet;

typedef struct {
  Expr *expr;
  const Node *statement;
  bool stores;
  bool repeats_array; /* An earlier access brings in the same lines. */
  bool is_read;       /* It stores to an array that is read, other than by a chain. */
  LoopSet around;     /* The unrolled and vector loops that it is in. */
  LoopSet varies;     /* The loops along which its value or address changes. */
  int64_t strides[MAX_LOOPS];
  unsigned bytes;
  uint32_t chains; /* Those that it is a link of. */
} Operation;

/* A value that an iteration of some loop computes from the one before. */
typedef struct {
  LoopSet carried_by, indexed_by, around;
  double latency;
  int64_t distance;
  bool reorderable;
} Chain;

/* A load that follows a store through one array, this many iterations behind it along each loop. */
typedef struct {
  int64_t behind[MAX_LOOPS];
  bool is_conditional;
} Trail;

struct Profile {
  Nest *nest;
  Node *loop;
  Node *loops[MAX_LOOPS]; /* Outermost first, and then the unrolled and vector ones. */
  double trips[MAX_LOOPS];
  unsigned count, depth;
  double runs;
  LIST(Operation) operations;
  Map alike; /* The indices of the operations on each array, or else of each expression. */
  LIST(Chain) chains;
  LIST(Trail) trails;
};

/* The profile's count if the loop is not one of its own. */
unsigned loop_index(const Profile *profile, const Node *loop);
LoopSet loop_set(const Profile *profile, const Node *loop);

typedef struct {
  double throughput, latency;
} Timing;

Timing timing_of(const Nest *nest, const Expr *expr);

/* Calls and integer divisions are made lane by lane. */
bool stays_scalar(const Expr *expr);

/* Whether it accesses a scalar that lives only within one iteration. */
bool is_in_register(const Profile *profile, const Operation *operation);

/* With `by_llvm`, what may be reordered is no chain. */
double estimate_cycles(const Profile *profile, const Plan *plan, bool by_llvm);

#endif
