// Loop info, dominators, and what instructions do to memory.
#include "loopx/glue/loops.h"
#include "Handles.h"
#include "loopx/glue/effects.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

static const std::vector<Loop *> &subLoops(LoopxFunctionRef F, LoopxLoopRef Parent) {
  return Parent ? unwrap(Parent)->getSubLoops() : F->loops().getTopLevelLoops();
}

unsigned LoopxCountSubLoops(LoopxFunctionRef F, LoopxLoopRef Parent) {
  return subLoops(F, Parent).size();
}

// LLVM keeps top-level loops in reverse program order, and the others in program order.
LoopxLoopRef LoopxGetSubLoop(LoopxFunctionRef F, LoopxLoopRef Parent, unsigned Index) {
  const auto &Loops = subLoops(F, Parent);
  return wrap(Loops[Parent ? Index : Loops.size() - 1 - Index]);
}

LoopxLoopRef LoopxGetParentLoop(LoopxLoopRef L) { return wrap(unwrap(L)->getParentLoop()); }

LoopxLoopRef LoopxGetLoopFor(LoopxFunctionRef F, LLVMBasicBlockRef Block) {
  return wrap(F->loops().getLoopFor(unwrap(Block)));
}

LLVMBasicBlockRef LoopxGetLoopHeader(LoopxLoopRef L) { return wrap(unwrap(L)->getHeader()); }
LLVMBasicBlockRef LoopxGetLoopLatch(LoopxLoopRef L) { return wrap(unwrap(L)->getLoopLatch()); }
LLVMBasicBlockRef LoopxGetLoopExiting(LoopxLoopRef L) { return wrap(unwrap(L)->getExitingBlock()); }

LLVMBasicBlockRef LoopxGetLoopPreheader(LoopxLoopRef L) {
  return wrap(unwrap(L)->getLoopPreheader());
}

LLVMBasicBlockRef LoopxGetLoopExit(LoopxLoopRef L) { return wrap(unwrap(L)->getUniqueExitBlock()); }

bool LoopxLoopContainsBlock(LoopxLoopRef L, LLVMBasicBlockRef Block) {
  return unwrap(L)->contains(unwrap(Block));
}

bool LoopxIsLoopSimplified(LoopxLoopRef L) { return unwrap(L)->isLoopSimplifyForm(); }
bool LoopxIsLoopSafeToClone(LoopxLoopRef L) { return unwrap(L)->isSafeToClone(); }
unsigned LoopxCountLoopBlocks(LoopxLoopRef L) { return unwrap(L)->getNumBlocks(); }

bool LoopxIsLoopIrreducibleInside(LoopxFunctionRef F, LoopxLoopRef L) {
  LoopBlocksRPO Order(unwrap(L));
  Order.perform(&F->loops());
  return containsIrreducibleCFG<const BasicBlock *>(Order, F->loops());
}

void LoopxGetLoopBlocks(LoopxFunctionRef F, LoopxLoopRef L, LLVMBasicBlockRef *Blocks) {
  LoopBlocksRPO Order(unwrap(L));
  Order.perform(&F->loops());
  for (BasicBlock *Block : Order)
    *Blocks++ = wrap(Block);
}

LLVMMetadataRef LoopxGetLoopLocation(LoopxLoopRef L) {
  return wrap(unwrap(L)->getStartLoc().get());
}

bool LoopxGetLoopOption(LoopxLoopRef L, const char *Name, int64_t *Value) {
  MDNode *Option = findOptionMDForLoop(unwrap(L), Name);
  if (!Option)
    return false;
  auto *Number = Option->getNumOperands() > 1
                     ? mdconst::dyn_extract<ConstantInt>(Option->getOperand(1))
                     : nullptr;
  *Value = Number ? static_cast<int64_t>(Number->getZExtValue()) : 1;
  return true;
}

void LoopxAddLoopOption(LLVMValueRef Branch, const char *Name, int Value) {
  auto *Latch = unwrap<Instruction>(Branch);
  LLVMContext &Context = Latch->getContext();
  SmallVector<Metadata *> Option{MDString::get(Context, Name)};
  if (Value >= 0)
    Option.push_back(ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Context), Value)));
  Latch->setMetadata(LLVMContext::MD_loop, makePostTransformationMetadata(
                                               Context, Latch->getMetadata(LLVMContext::MD_loop),
                                               {Name}, {MDNode::get(Context, Option)}));
}

bool LoopxBlockDominates(LoopxFunctionRef F, LLVMBasicBlockRef A, LLVMBasicBlockRef B) {
  return F->dominators().dominates(unwrap(A), unwrap(B));
}

LLVMBasicBlockRef LoopxGetImmediateDominator(LoopxFunctionRef F, LLVMBasicBlockRef Block) {
  DomTreeNode *Node = F->dominators().getNode(unwrap(Block));
  return Node && Node->getIDom() ? wrap(Node->getIDom()->getBlock()) : nullptr;
}

unsigned LoopxGetPredecessors(LLVMBasicBlockRef Block, LLVMBasicBlockRef *Predecessors) {
  if (Predecessors)
    for (BasicBlock *Predecessor : predecessors(unwrap(Block)))
      *Predecessors++ = wrap(Predecessor);
  return pred_size(unwrap(Block));
}

bool LoopxMayReadMemory(LLVMValueRef I) { return unwrap<Instruction>(I)->mayReadFromMemory(); }
bool LoopxMayWriteMemory(LLVMValueRef I) { return unwrap<Instruction>(I)->mayWriteToMemory(); }

bool LoopxAlwaysContinues(LLVMValueRef I) {
  return isGuaranteedToTransferExecutionToSuccessor(unwrap<Instruction>(I));
}

bool LoopxIsSafeToSpeculate(LoopxFunctionRef F, LLVMValueRef I, LLVMValueRef At) {
  return isSafeToSpeculativelyExecute(unwrap<Instruction>(I), cast_or_null<Instruction>(unwrap(At)),
                                      &F->assumptions(), &F->dominators(), &F->library());
}

bool LoopxIsDereferenceable(LoopxFunctionRef F, LLVMValueRef Pointer, uint64_t Size,
                            LLVMValueRef At) {
  const DataLayout &Layout = F->Function.getParent()->getDataLayout();
  APInt Bytes(Layout.getIndexTypeSizeInBits(unwrap(Pointer)->getType()), Size);
  return isDereferenceableAndAlignedPointer(unwrap(Pointer), Align(1), Bytes, Layout,
                                            cast_or_null<Instruction>(unwrap(At)),
                                            &F->assumptions(), &F->dominators(), &F->library());
}

static MemoryLocation anyIteration(Instruction *Access) {
  AAMDNodes Tags = Access->getAAMetadata();
  Tags.Scope = Tags.NoAlias = nullptr;
  return MemoryLocation::getBeforeOrAfter(getLoadStorePointerOperand(Access), Tags);
}

static ModRefInfo effectOn(LoopxFunctionRef F, Instruction *Other, Instruction *Access) {
  BatchAAResults Aliases(F->aliases());
  Aliases.enableCrossIterationMode();
  if (!isa<LoadInst, StoreInst>(Other) || Other->isAtomic() || Other->isVolatile())
    return Aliases.getModRefInfo(Other, anyIteration(Access));
  if (Aliases.alias(anyIteration(Other), anyIteration(Access)) == AliasResult::NoAlias)
    return ModRefInfo::NoModRef;
  return isa<LoadInst>(Other) ? ModRefInfo::Ref : ModRefInfo::Mod;
}

bool LoopxMayTouch(LoopxFunctionRef F, LLVMValueRef Other, LLVMValueRef Access) {
  return isModOrRefSet(effectOn(F, unwrap<Instruction>(Other), unwrap<Instruction>(Access)));
}

bool LoopxMayModify(LoopxFunctionRef F, LLVMValueRef Other, LLVMValueRef Access) {
  return isModSet(effectOn(F, unwrap<Instruction>(Other), unwrap<Instruction>(Access)));
}

const char *LoopxGetLibraryCallName(LoopxFunctionRef F, LLVMValueRef Call, size_t *Length) {
  LibFunc Known;
  if (!F->library().getLibFunc(*unwrap<CallBase>(Call), Known) || !F->library().has(Known))
    return nullptr;
  StringRef Name = F->library().getName(Known);
  *Length = Name.size();
  return Name.data();
}

bool LoopxHasLibraryFunction(LoopxFunctionRef F, const char *Name) {
  LibFunc Known;
  return F->library().getLibFunc(Name, Known) && F->library().has(Known);
}

void LoopxGetSignedRange(LoopxFunctionRef F, LLVMValueRef Value, int64_t *Least,
                         int64_t *Greatest) {
  ConstantRange Range = F->evolution().getSignedRange(F->evolution().getSCEV(unwrap(Value)));
  *Least = Range.getSignedMin().getSExtValue();
  *Greatest = Range.getSignedMax().getSExtValue();
}

bool LoopxMayBePoison(LoopxFunctionRef F, LLVMValueRef Value, LLVMValueRef At) {
  return !isGuaranteedNotToBePoison(unwrap(Value), &F->assumptions(), unwrap<Instruction>(At),
                                    &F->dominators());
}
