/* Vector loads and stores, and work that has to be done lane by lane. */
#ifndef LOOPX_EMIT_VECTOR_H
#define LOOPX_EMIT_VECTOR_H

#include "support/context.h"

/* Consecutive elements in memory, from lane 0's address. */
typedef struct {
  LLVMTypeRef element;
  unsigned lanes;
  LLVMValueRef pointer;
  unsigned alignment;
  bool reversed;
  LLVMValueRef mask; /* May be null. */
  bool has_masked_instructions;
  void (*annotate)(void *data, LLVMValueRef access); /* Sees each load or store made. */
  void *data;
} Run;

LLVMValueRef build_run_load(Context *context, const Run *run);
void build_run_store(Context *context, const Run *run, LLVMValueRef value);

/* Never faults, whatever the address. */
void build_prefetch(Context *context, LLVMValueRef pointer);

/* A scalar is returned as it is. */
LLVMValueRef build_lane(Context *context, LLVMValueRef value, unsigned lane);

/* Calls `build` for each lane in order, under a branch if there is a mask, and gathers the results
   of type `element`. With a null `element` there are none. */
LLVMValueRef build_each_lane(Context *context, LLVMTypeRef element, unsigned lanes,
                             LLVMValueRef mask, LLVMValueRef (*build)(void *data, unsigned lane),
                             void *data);

/* From one short vector of `depth` elements for each lane, makes `depth` vectors of all lanes, in
   place. Shuffles stay within 128 bits where `depth` elements fill that much. */
void build_transpose(Context *context, LLVMValueRef *vectors, unsigned lanes, unsigned depth);

/* The inverse. */
void build_untranspose(Context *context, LLVMValueRef *vectors, unsigned lanes, unsigned depth);

#endif
