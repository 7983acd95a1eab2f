/* Structured building of new code: branches and loops, with variables in place of phis.
   The driver's clean-up turns the variables into registers. */
#ifndef LOOPX_EMIT_BUILD_H
#define LOOPX_EMIT_BUILD_H

#include "support/context.h"

LLVMValueRef constant_of(LLVMTypeRef type, int64_t value); /* A splat for a vector type. */
LLVMValueRef constant_i64(Context *context, int64_t value);

/* Positions the builder, and takes the instruction's debug location. */
void build_before(Context *context, LLVMValueRef instruction);
void build_at_end(Context *context, LLVMBasicBlockRef block);
LLVMBasicBlockRef new_block(Context *context, const char *name);

/* A call whose result has the type of its first argument, such as "llvm.smin". */
LLVMValueRef build_binary_intrinsic(Context *context, const char *name, LLVMValueRef a,
                                    LLVMValueRef b);

/* `pointer + offset` in bytes, with no promise of staying in bounds. */
LLVMValueRef build_offset(Context *context, LLVMValueRef pointer, LLVMValueRef offset);

/* A stack slot in the entry block. `initial` may be null, and is stored where the builder is. */
LLVMValueRef build_variable(Context *context, LLVMTypeRef type, LLVMValueRef initial);
LLVMValueRef build_get(Context *context, LLVMValueRef variable);
void build_set(Context *context, LLVMValueRef variable, LLVMValueRef value);

typedef enum { ODDS_UNKNOWN, ODDS_LIKELY, ODDS_UNLIKELY } Odds;

LLVMValueRef build_branch(Context *context, LLVMValueRef condition, Odds odds,
                          LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false);

/* These need the builder at the end of an unterminated block, and leave it at the end of one. */
typedef struct {
  LLVMBasicBlockRef next; /* Where control goes when the open arm ends. */
} Branch;

Branch begin_if(Context *context, LLVMValueRef condition, Odds odds);
void begin_else(Context *context, Branch *branch);
void end_if(Context *context, const Branch *branch);

/* for (counter = first; counter <= last; counter += step), signed; last + step must not wrap. */
typedef struct {
  LLVMValueRef counter, last;
  int64_t step;
  LLVMBasicBlockRef body, after;
} CountedLoop;

CountedLoop begin_counted_loop(Context *context, LLVMValueRef first, LLVMValueRef last,
                               int64_t step);

/* Returns the latch's branch, for marking. */
LLVMValueRef end_counted_loop(Context *context, const CountedLoop *loop);

/* No loopx pass takes the loop again; LLVM's passes still may. */
void mark_done(LLVMValueRef latch_branch);

/* LLVM does not vectorise the loop. */
void mark_vectorized(LLVMValueRef latch_branch);

/* As mark_done, and LLVM neither vectorises nor unrolls it. */
void mark_finished(LLVMValueRef latch_branch);

#endif
