/* The handles that the glue adds to LLVM-C's. */
#ifndef LOOPX_GLUE_TYPES_H
#define LOOPX_GLUE_TYPES_H

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A function together with its analyses, which are computed when first asked for. */
typedef struct LoopxOpaqueFunction *LoopxFunctionRef;

/* These two are valid until LoopxInvalidateAnalyses or LoopxRunPasses. */
typedef struct LoopxOpaqueLoop *LoopxLoopRef;
typedef const struct LoopxOpaqueScev *LoopxScevRef;

#endif
