/* The ways of arranging the loops round an innermost loop. */
#ifndef LOOPX_NEST_PLAN_CANDIDATES_H
#define LOOPX_NEST_PLAN_CANDIDATES_H

#include "nest/plan/cost.h"

enum { LEAST_TRIPS = 8 };

typedef LIST(Plan) PlanList;

/* The best sizes for each choice of loops, cheapest first. They may still turn out illegal. */
PlanList find_plans(Nest *nest, Node *loop, Profile *profile);

#endif
