/* What the parts of loopx-tailrec share: recursive calls, and the loop round a function's body. */
#ifndef LOOPX_PASSES_TAILREC_RECURSION_H
#define LOOPX_PASSES_TAILREC_RECURSION_H

#include "analysis/function.h"

/* The straight way from a call to a return, and what is computed on it. */
typedef struct {
  LLVMValueRef call;
  LLVMValueRef result; /* Null for a function without one. */
  ValueList steps;     /* In order, without phis, branches and annotations. */
  Map resolved;        /* From each phi on the way to the value that it takes. */
} Return;

/* False if a condition lies between the call and the return. */
bool follow_to_return(Context *context, LLVMValueRef call, Return *way);
LLVMValueRef resolve(const Return *way, LLVMValueRef value);
bool is_tail_call(const Return *way);

/* Plain calls, of that function or (if null) of any, whose arguments can be held in phis. */
ValueList direct_calls(Context *context, LLVMValueRef function, LLVMValueRef callee);

/* Whether all frames of the function could share one set of stack slots. */
bool frames_can_be_shared(LLVMValueRef function);

/* Whether the function writes nothing, and ends unless it recurses for ever. Then a load after the
   recursive call reads what it would have read before it. */
bool only_reads(Context *context);

/* Ends the call's block just before it with a jump, and gives the target's first phis those
   values. The call is left unreachable. */
void jump_instead(Context *context, LLVMValueRef call, LLVMBasicBlockRef target, ValueList values);
ValueList call_arguments(Context *context, LLVMValueRef call);
ValueList returns_of(Context *context);

/* A copy where the builder is, with all its operands replaced: a callee is one too. */
LLVMValueRef build_copy(Context *context, LLVMValueRef model, const LLVMValueRef *operands);
bool is_recursive_call(Context *context, LLVMValueRef instruction);
bool has_parameter_attribute(LLVMValueRef function, unsigned index, const char *name);

/* Splits the entry block after its stack slots. The new header has a phi for each argument, which
   takes its place, and then one for each of the `extra` initial values. */
LLVMBasicBlockRef make_header(Context *context, ValueList extra, ValueList *phis);

/* mutual.c: the other functions that tail calls lead to and back from, as cleaned-up copies. */
typedef struct {
  LLVMValueRef function;
  LoopxFunctionRef copy;
} Partner;

typedef LIST(Partner) PartnerList;

PartnerList find_partners(Context *context);
void merge_partners(Context *context, PartnerList partners);
void dispose_partners(PartnerList partners);

/* forward.c: tail calls, and calls whose result r becomes `r * m + a`, or `r op a` for one
   associative operation. The pending steps are composed on the way down. */
typedef struct {
  LIST(Return) calls;
  LLVMValueRef operation; /* An example of `op`, or null if the steps are affine. */
  bool has_steps, has_factor;
} Descent;

Descent find_descent(Context *context, ValueList calls);
void emit_descent(Context *context, const Descent *descent);

/* backward.c: one call with any work after it, whose arguments can be stepped back. A first loop
   finds the base case and a second does that work, from the deepest call outwards. */
typedef struct {
  LLVMValueRef call;
  BlockList after;   /* The blocks that the call's own leads to. */
  ValueList earlier; /* What they use from before the call, operands first. */
  ValueList stepped; /* The arguments among those that change from call to call. */
  bool is_countable; /* The way down depends on no memory. */
} Ascent;

bool find_ascent(Context *context, LLVMValueRef call, Ascent *ascent);
void emit_ascent(Context *context, const Ascent *ascent);

#endif
