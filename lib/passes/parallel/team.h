/* Hands a stretch of code to a team of OpenMP threads, through the entry points that libgomp and
   libomp both have. */
#ifndef LOOPX_PASSES_PARALLEL_TEAM_H
#define LOOPX_PASSES_PARALLEL_TEAM_H

#include "analysis/ir.h"

/* The name of an entry point that the module defines or declares in a way of its own, or null. */
const char *find_runtime_clash(Context *context);

bool knows_errno_location(const Context *context);

/* Whether a run-time library is linked and offers several threads, outside any parallel region.
   The builder is at an open end. */
LLVMValueRef build_team_is_available(Context *context);

typedef struct {
  LLVMValueRef branch;      /* Its first arm is the code, and its second where that ends. */
  LLVMValueRef low, high;   /* The whole range, inclusive. */
  LLVMValueRef first, last; /* Instructions that stand for one thread's part of it in the code. */
  bool is_uneven;
  bool sets_errno;      /* By calls, so each thread its own. */
  bool may_store_errno; /* The calling thread's, through a pointer. */
} Job;

/* Puts the code in a loop over each thread's parts of the range. Afterwards variables may be
   turned into registers, but no block may be removed before outline_job. */
typedef struct {
  LLVMBasicBlockRef worker, after_worker, chunk, after_chunk;
} JobBlocks;

JobBlocks divide_job(Context *context, const Job *job);
void outline_job(Context *context, const JobBlocks *blocks);

#endif
