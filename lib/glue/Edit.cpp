// Cloning and other mechanical edits.
#include "loopx/glue/edit.h"
#include "Handles.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

struct LoopxOpaqueValueMap : ValueToValueMapTy {};

LoopxValueMapRef LoopxCreateValueMap() { return new LoopxOpaqueValueMap; }
void LoopxDisposeValueMap(LoopxValueMapRef Map) { delete Map; }

void LoopxMapValue(LoopxValueMapRef Map, LLVMValueRef From, LLVMValueRef To) {
  (*Map)[unwrap(From)] = unwrap(To);
}

LLVMValueRef LoopxGetMappedValue(LoopxValueMapRef Map, LLVMValueRef Original) {
  Value *Mapped = Map->lookup(unwrap(Original));
  return Mapped ? wrap(Mapped) : Original;
}

void LoopxCloneBlocks(LLVMBasicBlockRef *Blocks, unsigned Count, LoopxValueMapRef Map) {
  ArrayRef<BasicBlock *> Originals(reinterpret_cast<BasicBlock **>(Blocks), Count);
  SmallVector<BasicBlock *> Copies;
  for (BasicBlock *Block : Originals)
    (*Map)[Block] = Copies.emplace_back(CloneBasicBlock(Block, *Map, "", Block->getParent()));
  remapInstructionsInBlocks(Copies, *Map);
  SmallVector<MDNode *> Scopes;
  identifyNoAliasScopesToClone(Originals, Scopes);
  cloneAndAdaptNoAliasScopes(Scopes, Copies, Originals.front()->getContext(), "copy");
}

LLVMBasicBlockRef LoopxSplitBlockBefore(LLVMValueRef I) {
  auto *First = unwrap<Instruction>(I);
  return wrap(First->getParent()->splitBasicBlock(First->getIterator()));
}

void LoopxMoveBefore(LLVMValueRef I, LLVMValueRef Position) {
  auto *Next = unwrap<Instruction>(Position);
  unwrap<Instruction>(I)->moveBefore(*Next->getParent(), Next->getIterator());
}

void LoopxSetIncomingBlock(LLVMValueRef Phi, unsigned Index, LLVMBasicBlockRef Block) {
  unwrap<PHINode>(Phi)->setIncomingBlock(Index, unwrap(Block));
}

void LoopxRemoveIncoming(LLVMValueRef Phi, unsigned Index) {
  unwrap<PHINode>(Phi)->removeIncomingValue(Index, /*DeletePHIIfEmpty=*/false);
}

void LoopxDropPoisonFlags(LLVMValueRef I) {
  unwrap<Instruction>(I)->dropPoisonGeneratingAnnotations();
}

void LoopxDropUndefinedBehaviourAnnotations(LLVMValueRef I) {
  unwrap<Instruction>(I)->dropUBImplyingAttrsAndMetadata();
}

void LoopxCopyFlags(LLVMValueRef From, LLVMValueRef To) {
  if (auto *Target = dyn_cast<Instruction>(unwrap(To)))
    Target->copyIRFlags(unwrap(From));
}

void LoopxDeleteUnreachableBlocks(LoopxFunctionRef F) {
  EliminateUnreachableBlocks(F->Function, nullptr, /*KeepOneInputPHIs=*/true);
}

void LoopxBuildLifetime(LLVMBuilderRef Builder, LLVMValueRef Alloca, bool Start) {
  if (Start)
    unwrap(Builder)->CreateLifetimeStart(unwrap(Alloca));
  else
    unwrap(Builder)->CreateLifetimeEnd(unwrap(Alloca));
}
