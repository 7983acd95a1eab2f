#include "nest/dependence.h"
#include "nest/lift/lifter.h"
#include "nest/simplify.h"
#include "support/decision.h"

enum { MAX_ATTEMPTS = 6 };

void release_nest(Nest *nest) { release_dependences(nest); }

static void note_deepest_trips(Nest *nest) {
  for (const Node *deepest = deepest_loop(nest, nest->root); is_loop(deepest);
       deepest = deepest->parent)
    LIST_PUSH(nest->arena, nest->deepest_trips, most_trips(nest, deepest));
}

/* The library's memset and memcpy are as fast as any loop that we could make of them. */
static bool only_fills(Nest *nest) {
  NodeList nodes = nodes_under(nest, nest->root);
  bool fills = false;
  FOR_EACH (node, nodes) {
    if (node->target && (!is_loop(node->parent) || node->parent->source))
      return false;
    fills |= node->target != NULL;
  }
  return fills;
}

static bool attempt(Lifter *lifter, LoopxLoopRef loop, unsigned adjacent) {
  if (!find_region(lifter, loop, adjacent))
    return false;
  assume_branches(lifter);
  if (!lift_control(lifter))
    return false;
  rule_out_unscheduled(lifter);
  return !lifter->retry && resolve_arrays(lifter) && !lifter->retry &&
         (SAFE(!lifter->nest->algebra.failed) ||
          refuse(lifter, NULL, "its subscripts are too complicated"));
}

/* An attempt takes every fixed load to be invariant. Those that turn out unsafe to hoist are ruled
   out for the next. Rows are taken to be equally long only if nothing else helps. */
Nest *lift_nest(Context *context, LoopxLoopRef loop, unsigned adjacent) {
  if (LLVMPointerSize(context->layout) != 8) {
    decline(context, loop, REASON_UNSUPPORTED, NULL, "the target's pointers are not 64 bits wide");
    return NULL;
  }
  Map varying = {0};
  bool equal_rows = false;
  for (unsigned i = 0; i < MAX_ATTEMPTS; i++) {
    Nest *nest = NEW(context->arena, Nest);
    *nest = (Nest){.context = context, .arena = context->arena, .algebra.arena = context->arena};
    nest->target = describe_target(context);
    nest->root = NEW(context->arena, Node);
    nest->root->location = LoopxGetLoopLocation(loop);
    nest->iterators = MAX_NEST_DEPTH;
    Lifter lifter = {.nest = nest,
                     .context = context,
                     .arena = context->arena,
                     .varying = &varying,
                     .equal_rows = equal_rows};
    if (attempt(&lifter, loop, adjacent)) {
      simplify_nest(nest);
      note_deepest_trips(nest);
      if (!context->weigh_cost || !only_fills(nest))
        return nest;
      release_nest(nest);
      decline(context, loop, REASON_NO_GAIN, NULL, "it does nothing but call memset or memcpy");
      return NULL;
    }
    release_nest(nest);
    if (!lifter.retry && (equal_rows || !lifter.has_row_lengths))
      return NULL;
    equal_rows |= !lifter.retry;
  }
  decline(context, loop, REASON_UNSUPPORTED, "copy them to variables before the loop",
          "its bounds or pointers are loaded from memory that it may change");
  return NULL;
}
