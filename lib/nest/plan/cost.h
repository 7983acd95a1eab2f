/* The cost model: cycles from dependence chains, execution ports, registers and cache traffic. */
#ifndef LOOPX_NEST_PLAN_COST_H
#define LOOPX_NEST_PLAN_COST_H

#include "nest/plan.h"

/* What an innermost loop does, in the terms that all plans for it share. */
typedef struct Profile Profile;

/* The loop holds no sequential loop. */
Profile *profile_loop(Nest *nest, Node *loop);

/* Whether an iteration computes from the result of an earlier one. */
bool has_recurrence(const Profile *profile);

/* For all runs of the loop. An empty plan, with only `inner` set, leaves it as it is. */
double plan_cycles(const Profile *profile, const Plan *plan);

/* Whether some access would be strided along the plan's vectors and contiguous along its inner
   loop. Returns the depth to transpose at, or 0. */
unsigned depth_to_transpose(const Profile *profile, const Plan *plan);

/* The loops that are not finished are taken to be as fast as LLVM makes them. */
double tree_cycles(Nest *nest, Node *node);

/* What LLVM makes of the original code. */
double original_cycles(Nest *nest);

/* Guesses. Sizes that are unknown until run time are taken to be a few hundred. */
void guess_sizes(Nest *nest);
double expected_trips(Nest *nest, const Node *loop);
double expected_runs(Nest *nest, const Node *node);

#endif
