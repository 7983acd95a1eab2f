/* Proves that, taken once every `period` trips, each value that a loop carries is a polynomial in
   the number of periods, under wrapping arithmetic. A few samples then determine it. */
#ifndef LOOPX_PASSES_CLOSED_FORM_PERIODIC_H
#define LOOPX_PASSES_CLOSED_FORM_PERIODIC_H

#include "analysis/counted.h"

enum { MAX_DEGREE = 4, MAX_PERIOD = 1 << 20, MAX_MODULI = 2 };

typedef enum { RANGE_SIGNED, RANGE_UNSIGNED, RANGE_NOT_NEGATIVE } Range;

/* The induction must stay within that range in all the trips that are skipped. */
typedef struct {
  Induction induction;
  Range range;
} RangeAssumption;

/* The period has the magnitude of this invariant as a factor. */
typedef struct {
  LoopxScevRef value;
  bool is_signed;
} Modulus;

typedef struct {
  uint64_t period; /* The constant factor. */
  LIST(Modulus) moduli;
  LIST(RangeAssumption) assumptions;
  LIST(unsigned) degrees; /* For each phi of the header; 0 for an induction. */
  unsigned degree;        /* The greatest of those. */
} Periodic;

bool find_periodic(Context *context, LoopxLoopRef loop, Periodic *periodic);

#endif
