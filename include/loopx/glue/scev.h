/* Scalar evolution: reading expressions, building them, and turning them into code. */
#ifndef LOOPX_GLUE_SCEV_H
#define LOOPX_GLUE_SCEV_H

#include "loopx/glue/types.h"

LLVM_C_EXTERN_C_BEGIN

typedef enum {
  LoopxScevConstant,
  LoopxScevUnknown, /* An IR value that SCEV does not look into. */
  LoopxScevTruncate,
  LoopxScevZeroExtend,
  LoopxScevSignExtend,
  LoopxScevPtrToInt,
  LoopxScevAdd,
  LoopxScevMul,
  LoopxScevUDiv,
  LoopxScevAddRec, /* Operands: start, step, and any higher differences. */
  LoopxScevSMax,
  LoopxScevUMax,
  LoopxScevSMin,
  LoopxScevUMin,
  LoopxScevOther,
} LoopxScevKind;

/* Null unless the value is an integer or a pointer. Equal expressions are one pointer. */
LoopxScevRef LoopxGetScev(LoopxFunctionRef F, LLVMValueRef Value);

/* The expression as seen from Scope (null: outside all loops), with inner loops finished. */
LoopxScevRef LoopxGetScevAtScope(LoopxFunctionRef F, LoopxScevRef S, LoopxLoopRef Scope);

LoopxScevKind LoopxGetScevKind(LoopxScevRef S);
LLVMTypeRef LoopxGetScevType(LoopxScevRef S);
unsigned LoopxCountScevOperands(LoopxScevRef S);
LoopxScevRef LoopxGetScevOperand(LoopxScevRef S, unsigned Index);

/* Of a constant or an unknown; otherwise null. */
LLVMValueRef LoopxGetScevValue(LoopxScevRef S);

/* Of a recurrence; otherwise null. */
LoopxLoopRef LoopxGetScevLoop(LoopxScevRef S);
bool LoopxScevHasNoWrap(LoopxScevRef S, bool Signed);
bool LoopxIsScevInvariant(LoopxFunctionRef F, LoopxScevRef S, LoopxLoopRef Loop);

/* Whether the comparison provably holds: on entry to Loop, or everywhere if that is null. */
bool LoopxIsKnownPredicate(LoopxFunctionRef F, LLVMIntPredicate Predicate, LoopxScevRef A,
                           LoopxScevRef B, LoopxLoopRef Loop);

/* Saturated at 64 bits. With a Loop, the tests that lead to it are taken into account. */
uint64_t LoopxGetScevUnsignedMax(LoopxFunctionRef F, LoopxScevRef S, LoopxLoopRef Loop);

/* How often the back edge is taken before the loop leaves by Exiting, or by any exit if that is
   null. Null if unknown. A call that throws or never returns may end the loop sooner. */
LoopxScevRef LoopxGetExitCount(LoopxFunctionRef F, LoopxLoopRef Loop, LLVMBasicBlockRef Exiting);

/* UINT64_MAX if unknown. */
uint64_t LoopxGetMaxBackedgeCount(LoopxFunctionRef F, LoopxLoopRef Loop);

LoopxScevRef LoopxGetConstantScev(LoopxFunctionRef F, LLVMTypeRef Type, int64_t Value);

/* Kind is Add, Mul, UDiv, or a minimum or maximum. The operands have one width. */
LoopxScevRef LoopxGetBinaryScev(LoopxFunctionRef F, LoopxScevKind Kind, LoopxScevRef A,
                                LoopxScevRef B);

/* Null for pointers into different objects. */
LoopxScevRef LoopxGetMinusScev(LoopxFunctionRef F, LoopxScevRef A, LoopxScevRef B);

/* To an integer type of any width, from an integer or a pointer. Null if that cannot be done. */
LoopxScevRef LoopxGetCastScev(LoopxFunctionRef F, LoopxScevRef S, LLVMTypeRef Type, bool Signed);
LoopxScevRef LoopxGetScevPointerBase(LoopxFunctionRef F, LoopxScevRef Pointer);

/* A recurrence's value after that many back edges. */
LoopxScevRef LoopxGetScevAtIteration(LoopxFunctionRef F, LoopxScevRef Recurrence,
                                     LoopxScevRef Iteration);

/* Whether its values exist before that instruction, and computing it there cannot trap. */
bool LoopxIsSafeToExpand(LoopxFunctionRef F, LoopxScevRef S, LLVMValueRef Before);

/* Inserts code, and needs valid analyses: expand everything before changing any edge. The result
   is poison if one of its values is, so freeze it before branching where the program did not. */
LLVMValueRef LoopxExpandScev(LoopxFunctionRef F, LoopxScevRef S, LLVMValueRef Before);

LLVM_C_EXTERN_C_END

#endif
