/* Replaces loops that only compute by the result: a division, a formula or a bit count.
     opt -passes='sroa,loopx-closed-form' */
#include "analysis/traits.h"
#include "passes/closed_form/forms.h"
#include "passes/mismatch.h"
#include "passes/pass.h"

enum { MAX_INSTRUCTIONS = 200 };

static bool run_on_loop(Context *context, LoopxLoopRef loop) {
  if (!is_effect_free_loop(context, loop))
    return close_bit_visitor(context, loop) || mismatch(context, loop, "it has side effects");
  if (loop_size(context, loop) > MAX_INSTRUCTIONS)
    return mismatch(context, loop, "it is too long to search for a formula");
  if (!SAFE(is_innermost(context, loop)))
    return close_shared_header(context, loop);
  return close_bit_scan(context, loop) || close_bit_reader(context, loop) ||
         close_bit_clearing(context, loop) || close_euclid(context, loop) ||
         close_stepping_loop(context, loop) || close_bit_visitor(context, loop);
}

const Pass closed_form_pass = {
    .name = "loopx-closed-form",
    .run_on_loop = run_on_loop,
    .wants_function = has_unrolled_bit_scan,
    .run_on_function = close_unrolled_bit_scans,
    .clean_up = "instcombine<no-verify-fixpoint>,simplifycfg,adce",
};
