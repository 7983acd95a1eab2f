// Working copies of functions, clean-up pipelines and remarks.
#include "loopx/glue/function.h"
#include "Handles.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

void *LoopxAllocate(size_t Size) { return safe_calloc(1, Size); }

LLVMValueRef LoopxGetFunctionValue(LoopxFunctionRef F) { return wrap(&F->Function); }

bool LoopxHasCycle(LoopxFunctionRef F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  FindFunctionBackedges(F->Function, Edges);
  return !Edges.empty();
}

bool LoopxHasAddressTakenBlock(LoopxFunctionRef F) {
  return any_of(F->Function, [](BasicBlock &Block) { return Block.hasAddressTaken(); });
}

bool LoopxUsesScalableVectors(LoopxFunctionRef F) {
  return any_of(instructions(F->Function), [](Instruction &I) {
    Type *Handled = isa<GetElementPtrInst>(I) ? cast<GetElementPtrInst>(I).getSourceElementType()
                    : isa<StoreInst>(I)       ? getLoadStoreType(&I)
                                              : I.getType();
    return Handled->isScalableTy();
  });
}

bool LoopxCallsReturnsTwice(LoopxFunctionRef F) {
  return F->Function.callsFunctionThatReturnsTwice();
}

// CloneFunctionInto would duplicate the debug scopes, which the body could then not take back.
LoopxFunctionRef LoopxCopyFunction(LoopxFunctionRef F) {
  Function &Original = F->Function;
  Function *Copy = Function::Create(Original.getFunctionType(), GlobalValue::ExternalLinkage,
                                    Original.getAddressSpace(), "", Original.getParent());
  Copy->copyAttributesFrom(&Original);
  Copy->copyMetadata(&Original, 0);
  ValueToValueMapTy Map;
  for (auto [From, To] : zip(Original.args(), Copy->args()))
    Map[&From] = &To;
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock &Block : Original)
    Map[&Block] = Blocks.emplace_back(CloneBasicBlock(&Block, Map, "", Copy));
  remapInstructionsInBlocks(Blocks, Map);
  DenseMap<DIAssignID *, DIAssignID *> Assignments;
  if (Original.getSubprogram())
    for (BasicBlock *Block : Blocks)
      for (Instruction &I : *Block)
        at::remapAssignID(Assignments, I);
  return new LoopxOpaqueFunction{*Copy, F->Manager};
}

void LoopxReplaceBodyWithCopy(LoopxFunctionRef F, LoopxFunctionRef Copy) {
  Function &Original = F->Function;
  LoopxInvalidateAnalyses(F);
  LoopxInvalidateAnalyses(Copy);
  for (BasicBlock &Block : Original)
    Block.dropAllReferences();
  Original.erase(Original.begin(), Original.end());
  Original.splice(Original.end(), &Copy->Function);
  for (auto [From, To] : zip(Copy->Function.args(), Original.args()))
    From.replaceAllUsesWith(&To);
  Original.setAttributes(Copy->Function.getAttributes());
  if (Copy->Function.hasPersonalityFn())
    Original.setPersonalityFn(Copy->Function.getPersonalityFn());
}

void LoopxDisposeCopy(LoopxFunctionRef Copy) {
  Copy->Manager->clear(Copy->Function, "");
  Copy->Function.eraseFromParent();
  delete Copy;
}

LoopxFunctionRef LoopxOpenFunction(LoopxFunctionRef F, LLVMValueRef Other) {
  return new LoopxOpaqueFunction{*unwrap<Function>(Other), F->Manager};
}

void LoopxCloseFunction(LoopxFunctionRef Other) {
  Other->Manager->clear(Other->Function, "");
  delete Other;
}

void LoopxInvalidateAnalyses(LoopxFunctionRef F) {
  if (F->Standard) {
    F->Standard->DT.recalculate(F->Function);
    F->Standard->SE.forgetAllLoops();
    return;
  }
  // The assumption cache outlives every invalidation, and would miss cloned assumptions.
  if (auto *Assumptions = F->Manager->getCachedResult<AssumptionAnalysis>(F->Function))
    Assumptions->clear();
  F->Manager->invalidate(F->Function, PreservedAnalyses::none());
}

void LoopxRunPasses(LoopxFunctionRef F, const char *Pipeline) {
  FunctionPassManager Passes;
  if (Error Failure = PassBuilder().parsePassPipeline(Passes, Pipeline))
    F->Function.getContext().emitError("loopx: " + toString(std::move(Failure)));
  else
    Passes.run(F->Function, *F->Manager);
}

bool LoopxVerifyFunction(LoopxFunctionRef F, const char *Pass) {
  std::string Faults;
  raw_string_ostream Stream(Faults);
  if (!verifyFunction(F->Function, &Stream))
    return true;
  F->Function.getContext().emitError(Twine(Pass) + " left invalid IR: " + Stream.str());
  return false;
}

unsigned LoopxWatchValue(LoopxFunctionRef F, LLVMValueRef Value) {
  F->Watched.emplace_back(unwrap(Value));
  return F->Watched.size() - 1;
}

LLVMValueRef LoopxGetWatchedValue(LoopxFunctionRef F, unsigned Watch) {
  return wrap(static_cast<Value *>(F->Watched[Watch]));
}

bool LoopxRemarksWanted(LoopxFunctionRef F) {
  LLVMContext &Context = F->Function.getContext();
  return Context.getLLVMRemarkStreamer() || Context.getDiagHandlerPtr()->isAnyRemarkEnabled();
}

int64_t LoopxGetBlockCount(LoopxFunctionRef F, LLVMBasicBlockRef Block) {
  if (!F->Manager || !F->Function.getEntryCount())
    return -1;
  auto Count = F->get<BlockFrequencyAnalysis>().getBlockProfileCount(unwrap(Block));
  return Count ? static_cast<int64_t>(std::min<uint64_t>(*Count, INT64_MAX)) : -1;
}

template <class Remark>
static void emit(Function &F, const char *Pass, const char *Name, LLVMMetadataRef Location,
                 int64_t Hotness, const char *Text, const char *Advice) {
  Remark R(Pass, Name, DebugLoc(cast_or_null<DILocation>(unwrap(Location))), &F.getEntryBlock());
  R << DiagnosticInfoOptimizationBase::Argument("Text", StringRef(Text));
  if (Advice)
    R << "; " << DiagnosticInfoOptimizationBase::Argument("Advice", StringRef(Advice));
  LLVMContext &Context = F.getContext();
  if (Hotness >= 0 && Context.getDiagnosticsHotnessRequested())
    R.setHotness(Hotness);
  if (R.getHotness().value_or(0) >= Context.getDiagnosticsHotnessThreshold())
    Context.diagnose(R);
}

void LoopxEmitRemark(LoopxFunctionRef F, LoopxRemarkKind Kind, const char *Pass,
                     LLVMMetadataRef Location, int64_t Hotness, const char *Text,
                     const char *Advice) {
  if (Kind == LoopxRemarkPassed)
    emit<OptimizationRemark>(F->Function, Pass, "Transformed", Location, Hotness, Text, Advice);
  else
    emit<OptimizationRemarkMissed>(F->Function, Pass, "Declined", Location, Hotness, Text, Advice);
}
