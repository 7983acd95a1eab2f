/* The machine, as the cost models see it. */
#ifndef LOOPX_ANALYSIS_TARGET_H
#define LOOPX_ANALYSIS_TARGET_H

#include "support/context.h"

typedef enum { ARCHITECTURE_OTHER, ARCHITECTURE_X86, ARCHITECTURE_AARCH64 } Architecture;

typedef struct {
  Architecture architecture;
  unsigned vector_bytes; /* 0 where vectors may not be used. */
  unsigned vector_registers;
  unsigned masked_bytes; /* The smallest element with masked loads and stores, or 0. */
  bool fused_multiply_add;
  unsigned l1_bytes, l2_bytes;
} Target;

Target describe_target(Context *context);

#endif
