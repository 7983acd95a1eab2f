/* A nest often hangs on one run-time integer, its *root*, that is small in practice: the channels
   of a pixel, the order of a small matrix, the bytes between two samples. roots.c finds such
   integers, evidence.c guesses their values, and version.c copies the nest for each value.
   flatten.c needs no values: it joins two loops that together walk arrays without gaps. pack.c
   makes one vector statement of the channels, once they are written out. */
#ifndef LOOPX_PASSES_SPECIALIZE_SPECIALIZE_H
#define LOOPX_PASSES_SPECIALIZE_SPECIALIZE_H

#include "analysis/counted.h"
#include "version/guard.h"

/* In `llvm.loop`. Other passes may still take a loop that has it. */
#define SPECIALIZED_MARK "loopx.specialized"
enum { MARK_SEEN = 1, MARK_TO_UNROLL = 2, MARK_TO_PACK = 3 };

enum { GREATEST_VALUE = 16, MAX_VALUES = 4 };

typedef LIST(LoopxLoopRef) LoopList;

typedef enum { USE_COUNT, USE_STRIDE, USE_DISTANCE } RootUse;

typedef struct {
  LLVMValueRef value; /* Defined outside the nest. */
  RootUse use;
  LoopxLoopRef loop; /* The innermost loop that so uses it. */
} Root;

typedef LIST(Root) RootList;

typedef struct {
  int64_t values[MAX_VALUES]; /* The likeliest first. */
  unsigned count;
  const char *source; /* Reads after "going by". */
  bool is_guess;
  bool rules_out_large; /* So the original nest is not worth more code. */
} Evidence;

/* specialize.c. False, with a remark, if the nest is cold or a pragma forbids changing it. */
bool is_worth_code(Context *context, LoopxLoopRef nest);

/* pack.c. Returns whether it changed the IR. */
bool pack_stores(Context *context, LoopxLoopRef loop);

/* roots.c */

/* The nest's loops, outer ones first. A null nest is the function. */
LoopList loops_of_nest(Context *context, LoopxLoopRef nest);

/* The plain loads and stores of a loop. */
ValueList loop_accesses(Context *context, LoopxLoopRef loop);

/* Counts first. */
RootList find_roots(Context *context, LoopxLoopRef nest);

/* The one integer that the expression is computed from, or null. */
LLVMValueRef root_of(LoopxScevRef expression);

/* Whether the loop runs about `root` times, or fewer. */
bool is_counted_by(Context *context, LoopxLoopRef loop, LLVMValueRef root);

/* Whether the loop's count changes from one trip of an enclosing loop to the next. */
bool is_triangular(Context *context, LoopxLoopRef loop);

/* A count such as `n - 2` leaves out a border. */
bool skips_border(Context *context, LoopxLoopRef loop);

/* evidence.c */
Evidence find_evidence(Context *context, const Root *root);

/* version.c */

/* The copy of a nest for one value. */
typedef struct {
  Context *context;
  LLVMValueRef root;
  int64_t value;
  bool unroll_all; /* Every loop that the root counts, not only the innermost and short ones. */
} Version;

/* Of the metadata on the switch that chooses a version, which is no evidence for another nest. */
unsigned specialized_kind(Context *context);

/* 0 if the loop has none. */
int64_t mark_of(LoopxLoopRef loop);
bool unrolls(const Version *version, LoopxLoopRef loop);

/* Makes a version for each value. Unrolling stops once it has added `budget` instructions. */
void version_nest(Version version, LoopxLoopRef nest, const Evidence *evidence, unsigned budget);

/* A guard whose fallback runs the large counts, and so stays open to the other passes. */
Guard begin_specializing(Context *context, LoopxLoopRef nest);

/* flatten.c */
bool can_flatten(Context *context, LoopxLoopRef outer);

/* Returns whether it changed the IR. */
bool flatten_nest(Context *context, LoopxLoopRef outer);

#endif
