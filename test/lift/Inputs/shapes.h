/* For the `paths` script: kernels that differ only in their bodies. */
#include "paths.h"

/* The body runs for each j below the parameter n. */
#define LOOP(name, parameters, ...)                                                                \
  KERNEL void name parameters {                                                                    \
    for (int j = 0; j < n; j++) {                                                                  \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  }

/* And for each i. */
#define NEST(name, parameters, ...)                                                                \
  LOOP(name, parameters, for (int i = 0; i < n; i++) { __VA_ARGS__; })

#define ARRAYS float *y, const float *a
