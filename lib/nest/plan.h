/* The planner. It takes the innermost loops in order of cost, scores the ways of arranging the
   loops round each, and applies the best that is legal. What an edit leaves over is planned in
   turn, so short trips and ragged ends get smaller tiles of their own. */
#ifndef LOOPX_NEST_PLAN_H
#define LOOPX_NEST_PLAN_H

#include "nest/tree.h"

/* An arrangement of the loops at and above an innermost loop. What is not used is null or 0. */
typedef struct {
  Node *innermost;
  Node *inner; /* The loop that is to be innermost. */

  Node *vector;
  unsigned lanes, vectors;
  bool masked;   /* Partial vectors, rather than whole ones. */
  bool overlaps; /* One last vector, which repeats some iterations. */

  Node *jam;
  unsigned rows;
  int64_t lag; /* Of each row, or else of each lane, behind the one before. */

  unsigned depth; /* Copies of the inner loop, to transpose strided accesses. */
  bool pack;      /* Tile for the cache, and copy what the rows share to a dense buffer. */
  double cycles;

  /* Set by apply_plan if it fails: the loop that could not be moved, if that was the cause. */
  enum { OBSTACLE_OTHER, OBSTACLE_INNER, OBSTACLE_VECTOR, OBSTACLE_JAM } obstacle;
} Plan;

/* Lifts that many adjacent loops and hands them to `transform`, which ends with commit_nest. */
bool with_nest(Context *context, LoopxLoopRef loop, unsigned adjacent,
               bool (*transform)(Nest *nest));

/* Lifts, plans and lowers. False, with a remark, if nothing is both legal and worth doing. */
bool optimize_nest(Context *context, LoopxLoopRef loop, unsigned adjacent);

/* Edits replace nodes, so loops are found again by their iterators, above a tracked statement. */
void track_busiest(Nest *nest, Node *loop);
Node *tracked_loop(Nest *nest, Iterator iterator);

/* Carries out one plan. If that fails the tree still computes the same, but should be dropped. */
bool apply_plan(Nest *nest, Plan *plan);

/* Sinks the loop towards the tracked statement, until it is directly round the loop on `stop`, or
   innermost if that is 0. */
bool move_inwards(Nest *nest, Node *loop, Iterator stop);

/* The lanes that suit the types that the loop works on, or 0 without vectors. */
unsigned natural_lanes(Nest *nest, Node *loop);

/* Whether the pragmas on the loop and on those inside it allow the changes. */
bool may_change(Nest *nest, Node *loop, unsigned changes);

/* Reports the transformation and lowers the nest, if the limits allow. */
bool commit_nest(Nest *nest, const char *description);

#endif
