// Scalar evolution and its expander.
#include "loopx/glue/scev.h"
#include "Handles.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

static const SCEV *unwrap(LoopxScevRef S) { return reinterpret_cast<const SCEV *>(S); }

static LoopxScevRef known(const SCEV *S) {
  return isa<SCEVCouldNotCompute>(S) ? nullptr : reinterpret_cast<LoopxScevRef>(S);
}

// In the order of LoopxScevKind.
static constexpr SCEVTypes Kinds[] = {
    scConstant, scUnknown,  scTruncate,   scZeroExtend, scSignExtend, scPtrToInt, scAddExpr,
    scMulExpr,  scUDivExpr, scAddRecExpr, scSMaxExpr,   scUMaxExpr,   scSMinExpr, scUMinExpr};

LoopxScevRef LoopxGetScev(LoopxFunctionRef F, LLVMValueRef V) {
  ScalarEvolution &SE = F->evolution();
  return SE.isSCEVable(unwrap(V)->getType()) ? known(SE.getSCEV(unwrap(V))) : nullptr;
}

LoopxScevRef LoopxGetScevAtScope(LoopxFunctionRef F, LoopxScevRef S, LoopxLoopRef Scope) {
  return known(F->evolution().getSCEVAtScope(unwrap(S), unwrap(Scope)));
}

LoopxScevKind LoopxGetScevKind(LoopxScevRef S) {
  return static_cast<LoopxScevKind>(find(Kinds, unwrap(S)->getSCEVType()) - Kinds);
}

LLVMTypeRef LoopxGetScevType(LoopxScevRef S) { return wrap(unwrap(S)->getType()); }
unsigned LoopxCountScevOperands(LoopxScevRef S) { return unwrap(S)->operands().size(); }

LoopxScevRef LoopxGetScevOperand(LoopxScevRef S, unsigned Index) {
  return known(unwrap(S)->operands()[Index]);
}

LLVMValueRef LoopxGetScevValue(LoopxScevRef S) {
  if (const auto *Number = dyn_cast<SCEVConstant>(unwrap(S)))
    return wrap(Number->getValue());
  const auto *Unknown = dyn_cast<SCEVUnknown>(unwrap(S));
  return Unknown ? wrap(Unknown->getValue()) : nullptr;
}

LoopxLoopRef LoopxGetScevLoop(LoopxScevRef S) {
  const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(unwrap(S));
  return Recurrence ? wrap(Recurrence->getLoop()) : nullptr;
}

bool LoopxScevHasNoWrap(LoopxScevRef S, bool Signed) {
  const auto *Operation = dyn_cast<SCEVNAryExpr>(unwrap(S));
  return Operation && (Signed ? Operation->hasNoSignedWrap() : Operation->hasNoUnsignedWrap());
}

bool LoopxIsScevInvariant(LoopxFunctionRef F, LoopxScevRef S, LoopxLoopRef L) {
  return F->evolution().isLoopInvariant(unwrap(S), unwrap(L));
}

bool LoopxIsKnownPredicate(LoopxFunctionRef F, LLVMIntPredicate Predicate, LoopxScevRef A,
                           LoopxScevRef B, LoopxLoopRef L) {
  ScalarEvolution &SE = F->evolution();
  auto Test = static_cast<CmpInst::Predicate>(Predicate);
  return SE.isKnownPredicate(Test, unwrap(A), unwrap(B)) ||
         (L && SE.isAvailableAtLoopEntry(unwrap(A), unwrap(L)) &&
          SE.isAvailableAtLoopEntry(unwrap(B), unwrap(L)) &&
          SE.isLoopEntryGuardedByCond(unwrap(L), Test, unwrap(A), unwrap(B)));
}

uint64_t LoopxGetScevUnsignedMax(LoopxFunctionRef F, LoopxScevRef S, LoopxLoopRef L) {
  ScalarEvolution &SE = F->evolution();
  return SE.getUnsignedRangeMax(L ? SE.applyLoopGuards(unwrap(S), unwrap(L)) : unwrap(S))
      .getLimitedValue();
}

LoopxScevRef LoopxGetExitCount(LoopxFunctionRef F, LoopxLoopRef L, LLVMBasicBlockRef Exiting) {
  return known(Exiting ? F->evolution().getExitCount(unwrap(L), unwrap(Exiting))
                       : F->evolution().getBackedgeTakenCount(unwrap(L)));
}

uint64_t LoopxGetMaxBackedgeCount(LoopxFunctionRef F, LoopxLoopRef L) {
  const auto *Most =
      dyn_cast<SCEVConstant>(F->evolution().getConstantMaxBackedgeTakenCount(unwrap(L)));
  return Most ? Most->getAPInt().getLimitedValue() : UINT64_MAX;
}

LoopxScevRef LoopxGetConstantScev(LoopxFunctionRef F, LLVMTypeRef T, int64_t Number) {
  ScalarEvolution &SE = F->evolution();
  return known(SE.getConstant(
      APInt(64, Number, /*isSigned=*/true).sextOrTrunc(SE.getTypeSizeInBits(unwrap(T)))));
}

LoopxScevRef LoopxGetBinaryScev(LoopxFunctionRef F, LoopxScevKind Kind, LoopxScevRef A,
                                LoopxScevRef B) {
  ScalarEvolution &SE = F->evolution();
  SmallVector<const SCEV *> Operands{unwrap(A), unwrap(B)};
  return known(Kind == LoopxScevAdd    ? SE.getAddExpr(Operands)
               : Kind == LoopxScevMul  ? SE.getMulExpr(Operands)
               : Kind == LoopxScevUDiv ? SE.getUDivExpr(unwrap(A), unwrap(B))
                                       : SE.getMinMaxExpr(Kinds[Kind], Operands));
}

LoopxScevRef LoopxGetMinusScev(LoopxFunctionRef F, LoopxScevRef A, LoopxScevRef B) {
  return known(F->evolution().getMinusSCEV(unwrap(A), unwrap(B)));
}

LoopxScevRef LoopxGetCastScev(LoopxFunctionRef F, LoopxScevRef S, LLVMTypeRef T, bool Signed) {
  ScalarEvolution &SE = F->evolution();
  if (unwrap(S)->getType()->isPointerTy())
    return known(SE.getPtrToIntExpr(unwrap(S), unwrap(T)));
  return known(Signed ? SE.getTruncateOrSignExtend(unwrap(S), unwrap(T))
                      : SE.getTruncateOrZeroExtend(unwrap(S), unwrap(T)));
}

LoopxScevRef LoopxGetScevPointerBase(LoopxFunctionRef F, LoopxScevRef Pointer) {
  return known(F->evolution().getPointerBase(unwrap(Pointer)));
}

LoopxScevRef LoopxGetScevAtIteration(LoopxFunctionRef F, LoopxScevRef Recurrence,
                                     LoopxScevRef Iteration) {
  return known(cast<SCEVAddRecExpr>(unwrap(Recurrence))
                   ->evaluateAtIteration(unwrap(Iteration), F->evolution()));
}

static SCEVExpander makeExpander(LoopxFunctionRef F) {
#if LLVM_VERSION_MAJOR >= 22
  return SCEVExpander(F->evolution(), "loopx");
#else
  return SCEVExpander(F->evolution(), F->Function.getParent()->getDataLayout(), "loopx");
#endif
}

bool LoopxIsSafeToExpand(LoopxFunctionRef F, LoopxScevRef S, LLVMValueRef Before) {
  return makeExpander(F).isSafeToExpandAt(unwrap(S), unwrap<Instruction>(Before));
}

LLVMValueRef LoopxExpandScev(LoopxFunctionRef F, LoopxScevRef S, LLVMValueRef Before) {
  return wrap(
      makeExpander(F).expandCodeFor(unwrap(S), unwrap(S)->getType(), unwrap<Instruction>(Before)));
}
