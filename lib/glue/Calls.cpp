// Inlining and constant folding.
#include "loopx/glue/calls.h"
#include "Handles.h"
#include "loopx/glue/function.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

bool LoopxCanInline(LoopxFunctionRef F, LLVMValueRef Callee) {
  Function &Caller = F->Function, &Body = *unwrap<Function>(Callee);
  bool SamePersonality = !Caller.hasPersonalityFn() || !Body.hasPersonalityFn() ||
                         Caller.getPersonalityFn() == Body.getPersonalityFn();
  return !Body.isDeclaration() && !Body.isInterposable() && !Body.isVarArg() && !Body.hasGC() &&
         !Body.isPresplitCoroutine() && !Body.hasOptNone() && SamePersonality &&
         Caller.nullPointerIsDefined() == Body.nullPointerIsDefined() &&
         AttributeFuncs::areInlineCompatible(Caller, Body) &&
         F->target().areInlineCompatible(&Caller, &Body);
}

bool LoopxIsInlineViable(LLVMValueRef Callee) {
  return isInlineViable(*unwrap<Function>(Callee)).isSuccess();
}

bool LoopxInlineCall(LLVMValueRef Call) {
  InlineFunctionInfo Info;
  return InlineFunction(*unwrap<CallBase>(Call), Info, /*MergeAttributes=*/true).isSuccess();
}

LLVMValueRef LoopxPromoteCall(LLVMValueRef Call, LLVMValueRef Callee, LLVMValueRef Condition) {
  CallBase &Direct = promoteCallWithIfThenElse(*unwrap<CallBase>(Call), unwrap<Function>(Callee));
  LLVMSetCondition(wrap(Direct.getParent()->getSinglePredecessor()->getTerminator()), Condition);
  return wrap(&Direct);
}

bool LoopxHasFinalInitializer(LLVMValueRef Variable) {
  return unwrap<GlobalVariable>(Variable)->hasDefinitiveInitializer();
}

LoopxFunctionRef LoopxCopyCallee(LoopxFunctionRef F, LLVMValueRef Callee) {
  LoopxOpaqueFunction Handle{*unwrap<Function>(Callee), F->Manager};
  return LoopxCopyFunction(&Handle);
}

LLVMValueRef LoopxStripOffsets(LLVMTargetDataRef Layout, LLVMValueRef Pointer, int64_t *Offset) {
  APInt Bytes(unwrap(Layout)->getIndexTypeSizeInBits(unwrap(Pointer)->getType()), 0);
  Value *Base = unwrap(Pointer)->stripAndAccumulateConstantOffsets(*unwrap(Layout), Bytes, true);
  *Offset = Bytes.getSExtValue();
  return wrap(Base);
}

LLVMValueRef LoopxReadConstantPointer(LLVMTargetDataRef Layout, LLVMValueRef Aggregate,
                                      int64_t Offset) {
  auto *Table = unwrap<Constant>(Aggregate);
  return wrap(ConstantFoldLoadFromConst(Table, PointerType::getUnqual(Table->getContext()),
                                        APInt(64, Offset, true), *unwrap(Layout)));
}

LLVMValueRef LoopxFoldInstruction(LLVMValueRef I, LLVMValueRef *Operands) {
  auto *Model = unwrap<Instruction>(I);
  ArrayRef<Constant *> Constants(reinterpret_cast<Constant **>(Operands), Model->getNumOperands());
  return wrap(ConstantFoldInstOperands(Model, Constants, Model->getModule()->getDataLayout()));
}

LLVMBasicBlockRef LoopxGetSuccessorFor(LLVMValueRef Terminator, LLVMValueRef Condition) {
  auto *Known = unwrap<ConstantInt>(Condition);
  if (auto *Switch = dyn_cast<SwitchInst>(unwrap(Terminator)))
    return wrap(Switch->findCaseValue(Known)->getCaseSuccessor());
  return LLVMGetSuccessor(Terminator, Known->isZero());
}

unsigned LoopxGetWideCharacterSize(LoopxFunctionRef F) {
  return F->library().getWCharSize(*F->Function.getParent());
}
