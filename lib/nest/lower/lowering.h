/* The state that the parts of lowering share. */
#ifndef LOOPX_NEST_LOWER_LOWERING_H
#define LOOPX_NEST_LOWER_LOWERING_H

#include "emit/build.h"
#include "emit/widen.h"
#include "nest/assume.h"

/* A loop that is being lowered. */
typedef struct Frame {
  struct Frame *outer;
  const Node *loop;
  LLVMValueRef counter; /* Null in an unrolled or vector loop, */
  int64_t position;     /* which is at this iteration, or has it in lane 0. */
} Frame;

/* A value known to be in memory, since nothing has stored there since. */
typedef struct {
  const Array *array;
  LLVMTypeRef type; /* Null for a row pointer. */
  Poly row, offset; /* With unrolled iterators replaced by their positions. */
  Iterator vector;
  LLVMValueRef mask, value;
  LLVMValueRef unread_store; /* That put the value there, if nothing can have loaded it yet. */
  bool was_stored, stale;
} Known;

/* A strided vector store that waits for its neighbours, to be transposed with them. */
enum { MAX_TRANSPOSE_DEPTH = 16 };
typedef struct {
  const Expr *access;

  int64_t lane_zero;
  LLVMValueRef values[MAX_TRANSPOSE_DEPTH];
} Waiting;

typedef struct {
  Nest *nest;
  Context *context;
  LLVMBuilderRef builder;
  GuardValues *guarded;
  bool in_guard;

  Frame *frame;
  Frame *vector;          /* Null outside a vector loop. */
  LLVMValueRef loop_mask; /* The lanes within the vector loop's bounds, or null for all. */
  LLVMValueRef mask;      /* Those for which the statement runs, or null for all. */
  const Node *statement;
  Map values;   /* Of the statement's expressions. */
  Map slots;    /* Of temporaries. */
  Map counters; /* Where the last chained loop on each iterator stopped. */
  LIST(Known) known;
  LLVMValueRef last_access;
  LIST(Waiting) waiting;
  LLVMMetadataRef scopes[MAX_ARRAYS + 1]; /* By array; the last is for row pointers. */
} Lowering;

/* value.c. A result is a vector only where it differs between lanes. */
Poly bind_positions(Lowering *lowering, Poly poly);
LLVMValueRef lower_poly(Lowering *lowering, Poly poly, LLVMTypeRef type);

/* For lane 0, as 64 bits. */
LLVMValueRef lower_index(Lowering *lowering, Poly poly);
LLVMValueRef lower_expr(Lowering *lowering, const Expr *expr);
LLVMValueRef build_both(Lowering *lowering, LLVMValueRef a, LLVMValueRef b);

/* lanes.c */
LLVMValueRef lower_lanes(Lowering *lowering, const Expr *expr, LLVMValueRef *operands);

/* False unless the statement stores packed lanes or leading elements. */
bool lower_bulk_store(Lowering *lowering, const Node *statement);

/* memory.c */
void declare_scopes(Lowering *lowering);
LLVMValueRef lower_load(Lowering *lowering, const Expr *access);
void lower_store(Lowering *lowering, const Expr *access, LLVMValueRef value);

#endif
