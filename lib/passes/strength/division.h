/* The divisions of a loop, and the cheaper form that each can take. */
#ifndef LOOPX_PASSES_STRENGTH_DIVISION_H
#define LOOPX_PASSES_STRENGTH_DIVISION_H

#include "analysis/counted.h"
#include "emit/divide.h"

typedef enum {
  FORM_WRAP,       /* `(p + 1) % n`: a comparison, with the division kept for the rare case. */
  FORM_COUNTER,    /* `i / w` and `i % w`: two counters. */
  FORM_RECIPROCAL, /* A multiplication. */
  FORM_ROUGH,      /* Likewise, and what feeds the next remainder is not corrected first. */
} Form;

typedef struct {
  LLVMValueRef instruction;
  bool is_signed, is_remainder;
  bool top_bit;       /* The dividend may have its highest bit set. */
  bool is_recurrence; /* The next trip's dividend waits for it. */
  Form form;
  DivisionMethod method;
  LoopxScevRef divisor;
  Induction counter;
} Division;

/* Remainders by one divisor that feed each other through sums and products. If the divisor and the
   `inputs` are below a half word, values up to twice the divisor overflow nothing, and serve as
   well as the remainders themselves. */
typedef struct {
  LoopxScevRef divisor; /* Null if there is no such chain. */
  unsigned bits;        /* Each carried value is below 2^bits. */
  ValueList inputs;     /* Invariants that a guard must check. */
  Map inner;            /* The instructions between the remainders. */
  Map same_as;          /* Casts and masks that leave such small values as they are. */
} RoughChain;

typedef struct {
  LIST(Division) divisions;
  RoughChain rough;
  LoopxScevRef length; /* If not null, the set-up pays only where this reaches `least_length`. */
  uint64_t least_length;
} DivisionPlan;

/* The mark on a division that is kept for a rare case. */
unsigned kept_division_kind(Context *context);

DivisionPlan plan_divisions(Context *context, LoopxLoopRef loop, unsigned word_bits);

/* Makes some of the plan's reciprocals FORM_ROUGH. */
void find_rough_chain(Context *context, LoopxLoopRef loop, DivisionPlan *plan);

/* The outermost loop, from this one, before which the divisor is known. */
LoopxLoopRef outermost_for(Context *context, LoopxLoopRef loop, LoopxScevRef divisor);

bool needs_guard(const DivisionPlan *plan);

/* Changes edges, so it comes last. */
void rewrite_divisions(Context *context, LoopxLoopRef loop, const DivisionPlan *plan);

#endif
