/* Steady stretches of a loop. For many trips on end an iterator stays in one segment, a ring
   buffer does not wrap, and a test of the counter comes out the same way. Over such a stretch the
   loop takes one path, and its state moves by constant steps.

   A Stretch is a hypothesis of that kind, with the limits under which it holds. Each limit is a
   condition on values of the form start + k * step, so the number of trips for which all hold can
   be computed at the start of any trip. The arithmetic is modular: no wrap flag is relied on. */
#ifndef LOOPX_ANALYSIS_STRETCH_H
#define LOOPX_ANALYSIS_STRETCH_H

#include "analysis/ir.h"

enum { MAX_PERIOD = 16 };

typedef enum {
  FORM_LINEAR,   /* start + k * step, where the start can be computed ahead of the trip. */
  FORM_PERIODIC, /* Computed from linear values and from values that repeat every few trips. */
  FORM_OPAQUE,
} FormKind;

/* How a value behaves during a stretch. */
typedef struct {
  FormKind kind;
  int64_t step;
  LLVMValueRef constant; /* The value, where it is known outright. */
  LLVMValueRef same_as;  /* The value that a phi, select, minimum or reload comes down to. */

  /* The value is origin + offset, where the origin is a header's phi or a load of state. */
  LLVMValueRef origin;
  int64_t offset;
  bool is_inexact; /* ... but only in fewer bits than the origin has, or unless that is poison. */

  bool of_state;     /* Computed from the loop's state. */
  bool straightened; /* Linear or periodic only thanks to a limit. */
  int64_t accessed;  /* The bytes that every trip reads or writes at this address. */

  /* The value in trip k is cycle[k % count]; a quotient has that added to its linear part. */
  ValueList cycle;
  bool is_quotient;
} Form;

typedef enum {
  LIMIT_COMPARE,    /* left `predicate` right. */
  LIMIT_EXIT,       /* The same, where the loop ends otherwise. */
  LIMIT_NO_WRAP,    /* The same, against the end of the type's range. */
  LIMIT_STATE,      /* The phi or load `left` starts as the constant `right`. */
  LIMIT_FOLLOWS,    /* The phi `left` starts one step behind `right`, its next value. */
  LIMIT_DIVISOR,    /* `left` is positive. */
  LIMIT_MASK,       /* `left` is one less than a power of two. */
  LIMIT_ROW,        /* left / right does not change. */
  LIMIT_MASKED_ROW, /* left & ~right does not change. */
  LIMIT_PHASE,      /* left % right starts as `phase`. */
  LIMIT_APART,      /* The access `left` misses the bytes of `right`, an access or a string. */
} LimitKind;

typedef struct {
  LimitKind kind;
  LLVMValueRef at; /* The instruction that needs it. */
  LLVMIntPredicate predicate;
  LLVMValueRef left, right;
  int64_t phase;
  bool has_twin; /* The opposite outcome was tried too. */
} Limit;

/* A place that the stretch keeps in a register. */
typedef struct {
  enum {
    TALLY_ALWAYS_STORED,
    TALLY_ALWAYS_LOADED, /* Stored back if it has changed. */
    TALLY_SHADOWED,      /* The same, where LLVM has already put a phi in place of the loads. */
    TALLY_OF_CHANGES,    /* Not even read until the end, when the changes are applied, if any. */
  } kind;
  LLVMOpcode opcode; /* Of the changes. */
  LLVMValueRef shadow;
  ValueList accesses;
} Tally;

typedef struct {
  Map forms;
  LIST(Limit) limits; /* Each may rely on those before it. */
  BlockList path;     /* The blocks that can run, in reverse post-order. */
  BlockList certain;  /* Those that every completed trip runs. */
  Map successors;     /* From a block to its one successor, where that is known. */
  LIST(Tally) tallies;
  unsigned period;
  bool follows_a_trip; /* It can start only once a trip has set its state, or ended its string. */
  bool may_leave;      /* A trip may leave the loop for a reason that no limit foresees. */
} Stretch;

typedef LIST(Stretch *) StretchList;

typedef struct {
  StretchList stretches; /* The one that is likely to be longest comes first. */
  bool is_complete;      /* No outcome that was tried was left without a stretch. */
} Stretches;

/* For the outcomes of the loop's conditions, as far as a fixed number of attempts reaches. */
Stretches find_stretches(Context *context, LoopxLoopRef loop);

/* The one stretch that assumes only that the loop goes on and that its loads are steady, or null.
 `known`, which may be null, gives constants to suppose for some values. */
Stretch *find_whole_stretch(Context *context, LoopxLoopRef loop, const Map *known);

/* A value from outside the loop is linear; one that the stretch has no use for gives null. */
const Form *form_in(const Stretch *stretch, LLVMValueRef value);
bool is_linear_in(const Stretch *stretch, LLVMValueRef value);
bool is_certain_in(const Stretch *stretch, LLVMValueRef instruction);
bool is_on_path(const Stretch *stretch, LLVMBasicBlockRef block);

/* The step of a header's phi that every trip advances by a constant, or 0. */
int64_t counter_step(Context *context, LoopxLoopRef loop, LLVMValueRef phi);

#endif
