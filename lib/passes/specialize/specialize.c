/* loopx-specialize: versions a nest on a small run-time count, stride or distance.

     opt -load-pass-plugin=libloopx.so -passes='sroa,loopx-specialize<value=3>' */
#include "passes/specialize/specialize.h"

#include "analysis/cold.h"
#include "analysis/pragma.h"

#include "emit/stretch.h"
#include "passes/pass.h"
#include "support/decision.h"

enum { VALUE, BUDGET };

/* A guess gets this share of the budget. No larger nest is looked at as a whole. */
enum { GUESS_SHARE = 20, MAX_NEST_SIZE = 400, MAX_STRIDED_SIZE = 50 };

/* The instructions of a loop's own blocks that remain once its counters are constants. */
static unsigned lasting_size(Context *context, LoopxLoopRef loop) {
  unsigned size = 0;
  ValueList instructions = loop_instructions(context, loop);
  FOR_EACH (instruction, instructions)
    size += LoopxGetLoopFor(context->function, LLVMGetInstructionParent(instruction)) == loop &&
            !is_annotation(instruction) && !LLVMIsAPHINode(instruction) &&
            !LLVMIsAGetElementPtrInst(instruction);
  enum { COUNTING = 3 };
  return size > COUNTING ? size - COUNTING : 1;
}

/* Of the iterations of d nested triangular loops, one in (d + 1)! runs. */
static uint64_t version_size(const Version *version, LoopxLoopRef loop, unsigned triangles) {
  Context *context = version->context;
  bool is_unrolled = unrolls(version, loop);
  bool is_triangle = is_unrolled && is_triangular(context, loop);
  triangles += is_triangle;
  uint64_t size = lasting_size(context, loop);
  for (unsigned i = 0; i < LoopxCountSubLoops(context->function, loop); i++)
    size += version_size(version, LoopxGetSubLoop(context->function, loop, i), triangles);
  return is_unrolled ? size * (uint64_t)version->value / (is_triangle ? triangles + 1 : 1)
                     : size + 4;
}

/* Drops the least likely values until the copies fit. Returns their size. */
static unsigned fit_budget(Version version, LoopxLoopRef nest, Evidence *evidence,
                           unsigned budget) {
  uint64_t total = 0;
  for (unsigned i = 0; i < evidence->count; i++) {
    version.value = evidence->values[i];
    uint64_t size = version_size(&version, nest, 0);
    if (total + size > budget)
      evidence->count = i;
    else
      total += size;
  }
  return (unsigned)total;
}

static const char *describe_values(Context *context, const Evidence *evidence) {
  const char *text = "";
  for (unsigned i = 0; i < evidence->count; i++)
    text = arena_format(context->arena, "%s%s%d", text,
                        i == 0                     ? ""
                        : i + 1 == evidence->count ? " or "
                                                   : ", ",
                        (int)evidence->values[i]);
  return text;
}

static bool specialize_on(Context *context, LoopxLoopRef nest, const Root *root) {
  static const char *const uses[] = {"an inner count", "a stride", "a distance"};
  long given = context->parameters[VALUE];
  /* A known stride or distance pays by letting a small loop vectorise. */
  if (context->weigh_cost && root->use != USE_COUNT &&
      loop_size(context, root->loop) > MAX_STRIDED_SIZE)
    return decline(context, nest, REASON_NO_MATCH, NULL, "it is too large to specialise");
  Evidence all = given ? (Evidence){{given}, 1, .source = "the pass's parameter"}
                       : find_evidence(context, root);
  if (!all.count)
    return decline(context, nest, REASON_NO_MATCH, NULL, "nothing says that %s is small",
                   uses[root->use]);
  unsigned budget = (unsigned)context->parameters[BUDGET];
  budget /= all.is_guess && context->weigh_cost ? GUESS_SHARE : 1;
  /* Only unrolling makes the counts of triangular loops constant. */
  Version version = {context, root->value, .unroll_all = !context->weigh_cost};
  LoopList loops = loops_of_nest(context, nest);
  FOR_EACH (loop, loops)
    version.unroll_all |= is_counted_by(context, loop, root->value) && is_triangular(context, loop);
  Evidence evidence = all;
  unsigned growth = fit_budget(version, nest, &evidence, budget);
  if (evidence.count < all.count) {
    version.unroll_all = false;
    evidence = all;
    growth = fit_budget(version, nest, &evidence, budget);
  }
  /* One guess alone is mostly wrong. */
  if (evidence.count < 1U + evidence.is_guess)
    return decline(context, nest, all.is_guess ? REASON_NO_MATCH : REASON_LIMIT,
                   "raise the budget of loopx-specialize",
                   "its copies for %s of %s would take more than %u instructions", uses[root->use],
                   describe_values(context, &all), budget);
  if (!decide(context, nest, growth, "specialised for %s of %s, going by %s", uses[root->use],
              describe_values(context, &evidence), evidence.source))
    return false;
  enum { UNFOLDED = 4 }; /* How much larger a copy is before its constants are folded. */
  version_nest(version, nest, &evidence, UNFOLDED * budget);
  return true;
}

static bool may_specialize(Context *context, LoopxLoopRef nest, LoopList loops) {
  int64_t unused = 0;
  FOR_EACH (loop, loops)
    if (is_done(loop) || mark_of(loop) || LoopxGetLoopOption(loop, STRETCHED_MARK, &unused))
      return false;
  if (loop_size(context, nest) > MAX_NEST_SIZE)
    return decline(context, nest, REASON_NO_MATCH, NULL, "it is too large to specialise");
  return true;
}

bool is_worth_code(Context *context, LoopxLoopRef nest) {
  LoopList loops = loops_of_nest(context, nest);
  FOR_EACH (loop, loops)
    if (!pragmas_allow(context, loop, CHANGE_UNROLL | CHANGE_VECTORIZE))
      return false;
  return !context->weigh_cost || !is_cold(context, nest) ||
         decline(context, nest, REASON_NO_MATCH, NULL, "it is on a cold path");
}

static bool run_on_loop(Context *context, LoopxLoopRef nest) {
  LoopList loops = loops_of_nest(context, nest);
  if (!may_specialize(context, nest, loops))
    return false;
  if (pack_stores(context, nest))
    return true;
  RootList roots = find_roots(context, nest);
  if (!roots.count)
    return decline(context, nest, REASON_NO_MATCH, NULL,
                   "no inner count, stride or distance is a run-time integer");
  if (!is_worth_code(context, nest))
    return false;
  bool may_flatten = !context->parameters[VALUE];
  if (may_flatten && flatten_nest(context, nest))
    return true;
  FOR_EACH (root, roots) {
    /* The flat loop is faster than the copies, and smaller. It is offered later. */
    LoopxLoopRef outer = LoopxGetParentLoop(root.loop);
    if (may_flatten && root.use == USE_COUNT && outer != nest && can_flatten(context, outer))
      continue;
    if (specialize_on(context, nest, &root))
      return true;
  }
  return false;
}

const Pass specialize_pass = {
    .name = "loopx-specialize",
    .parameters = {[VALUE] = {"value", 0, GREATEST_VALUE, 0},
                   [BUDGET] = {"budget", 0, 100000, 5000}},
    .run_on_loop = run_on_loop,
    .order = OUTER_FIRST,
    .clean_up = "instcombine<no-verify-fixpoint>,gvn,simplifycfg,loop-mssa(licm)",
};
