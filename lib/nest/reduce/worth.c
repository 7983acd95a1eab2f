/* Where lanes start to pay. Merging them takes some tens of cycles, which the cost model spreads
   over a typical loop; these figures are from timing short ones. */
#include "loopx/glue/target.h"
#include "nest/reduce/carried.h"

enum { SHORT = 16, MEDIUM = 32, LONG = 64, LONGER = 96, LONGEST = 256 };

static bool lacks(const Nest *nest, const char *feature) {
  return nest->target.architecture == ARCHITECTURE_X86 &&
         !LoopxHasTargetFeature(nest->context->function, feature);
}

static unsigned least_for_extreme(const Nest *nest, const Carried *leader) {
  unsigned bytes = size_of(nest, leader->scalar->type);
  bool is_real = is_floating(leader->scalar->type);
  if (lacks(nest, "+sse4.1"))
    return is_real ? LONGER : LONGEST;
  if (!leader->tracks_position)
    return leader->order & ORDER_NAN ? MEDIUM + SHORT : MEDIUM;
  return is_real ? MEDIUM : bytes == 4 ? LONG : LONGER;
}

static unsigned least_for(const Nest *nest, const Carried *carried) {
  switch (carried->kind) {
  case CARRIED_EXTREME:
    return least_for_extreme(nest, carried);
  case CARRIED_LAST:
    return lacks(nest, "+sse4.1") ? LONGEST : MEDIUM;
  case CARRIED_CURSOR:
    return size_of(nest, carried->stores.items[0]->target->type) == 4 ? MEDIUM : LONG;
  case CARRIED_SUM:
    if (carried->most_steps)
      return carried->is_count ? LONGER : LONGEST;
    if (carried->factor && integer_bits(carried->scalar->type) > 32)
      return MEDIUM + SHORT;
    return lacks(nest, "+sse4.1") ? MEDIUM : SHORT;
  default:
    return SHORT;
  }
}

/* Whether the target lacks an instruction that the lanes would lean on. */
static bool is_slow_in_lanes(const CarriedLoop *body, const Carried *carried) {
  const Nest *nest = body->nest;
  bool is_long = integer_bits(carried->scalar->type) > 32;
  if (carried->kind == CARRIED_SUM)
    return carried->factor && is_long && nest->target.vector_bytes <= 16;
  if (carried->kind != CARRIED_EXTREME && carried->kind != CARRIED_LAST)
    return false;
  FOR_EACH (statement, body->work)
    if (statement->predicate && !nest->target.masked_bytes)
      return true;
  return carried->order && is_long && lacks(nest, "+sse4.2");
}

unsigned least_trips_for_lanes(const CarriedLoop *body) {
  unsigned least = 0;
  FOR_EACH (carried, body->carried) {
    if (is_slow_in_lanes(body, carried))
      return 0;
    least = MAX(least, least_for(body->nest, carried));
  }
  return least;
}
