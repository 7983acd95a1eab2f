/* The one list of passes, and the order of the default pipeline. */
#include "passes/pass.h"

extern const Pass accumulate_pass;
extern const Pass closed_form_pass;
extern const Pass enumerator_pass;
extern const Pass fission_pass;
extern const Pass fuse_pass;
extern const Pass interchange_pass;
extern const Pass licm_pass;
extern const Pass nest_pass;
extern const Pass parallel_pass;
extern const Pass rotate_pass;
extern const Pass search_pass;
extern const Pass specialize_pass;
extern const Pass split_pass;
extern const Pass strength_pass;
extern const Pass tailrec_pass;
extern const Pass tile_pass;
extern const Pass unroll_pass;
extern const Pass unroll_jam_pass;
extern const Pass unswitch_pass;
extern const Pass vectorize_pass;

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
    if (strlen(all_passes[i]->name) == length && memcmp(all_passes[i]->name, name, length) == 0)
      return all_passes[i];
  return NULL;
}
