/* The one list of passes, and the order of the default pipeline. */
#include "passes/pass.h"

extern const Pass accumulate_pass __attribute__((weak));
extern const Pass closed_form_pass __attribute__((weak));
extern const Pass enumerator_pass __attribute__((weak));
extern const Pass fission_pass __attribute__((weak));
extern const Pass fuse_pass __attribute__((weak));
extern const Pass interchange_pass __attribute__((weak));
extern const Pass licm_pass __attribute__((weak));
extern const Pass nest_pass __attribute__((weak));
extern const Pass parallel_pass __attribute__((weak));
extern const Pass rotate_pass __attribute__((weak));
extern const Pass search_pass __attribute__((weak));
extern const Pass specialize_pass __attribute__((weak));
extern const Pass split_pass __attribute__((weak));
extern const Pass strength_pass __attribute__((weak));
extern const Pass tailrec_pass __attribute__((weak));
extern const Pass tile_pass __attribute__((weak));
extern const Pass unroll_pass __attribute__((weak));
extern const Pass unroll_jam_pass __attribute__((weak));
extern const Pass unswitch_pass __attribute__((weak));
extern const Pass vectorize_pass __attribute__((weak));

const Pass *const all_passes[] = {
    &accumulate_pass,  &closed_form_pass, &enumerator_pass, &fission_pass,  &fuse_pass,
    &interchange_pass, &licm_pass,        &nest_pass,       &parallel_pass, &rotate_pass,
    &search_pass,      &specialize_pass,  &split_pass,      &strength_pass, &tailrec_pass,
    &tile_pass,        &unroll_pass,      &unroll_jam_pass, &unswitch_pass, &vectorize_pass,
};
const unsigned pass_count = COUNT_OF(all_passes);

/* First what turns other code into loops, then what removes loops, then whole nests, and last the
   single loops that are left. */
const Pass *const default_pipeline[] = {
    &tailrec_pass,  &enumerator_pass, &closed_form_pass, &specialize_pass, &parallel_pass,
    &nest_pass,     &split_pass,      &search_pass,      &unswitch_pass,   &licm_pass,
    &strength_pass, &vectorize_pass,  &accumulate_pass,  &unroll_pass,
};
const unsigned default_pipeline_length = COUNT_OF(default_pipeline);

const Pass *find_pass(const char *name, size_t length) {
  for (unsigned i = 0; i < pass_count; i++)
    if (all_passes[i] && strlen(all_passes[i]->name) == length &&
        memcmp(all_passes[i]->name, name, length) == 0)
      return all_passes[i];
  return NULL;
}
