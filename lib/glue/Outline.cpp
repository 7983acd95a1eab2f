#include "loopx/glue/outline.h"

#include "Handles.h"
#include "Parts.h"
#include "loopx/glue/function.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/FunctionComparator.h>

using namespace llvm;

bool LoopxMayAddFunctions(LoopxFunctionRef F) { return F->MayAddFunctions; }

static void describeReader(Function &Reader, const Function &Caller) {
  for (Attribute Inherited : Caller.getAttributes().getFnAttrs())
    if (Inherited.isStringAttribute() || Inherited.hasAttribute(Attribute::UWTable) ||
        Inherited.hasAttribute(Attribute::NoRedZone) ||
        Inherited.hasAttribute(Attribute::VScaleRange) ||
        Inherited.hasAttribute(Attribute::FnRetThunkExtern) ||
        Inherited.hasAttribute(Attribute::NullPointerIsValid) ||
        Inherited.hasAttribute(Attribute::SpeculativeLoadHardening))
      Reader.addFnAttr(Inherited);
  describePart(Reader, Caller);
  Reader.setDoesNotThrow();
  Reader.setMemoryEffects(MemoryEffects::argMemOnly(ModRefInfo::Ref));
  Reader.setCallingConv(CallingConv::PreserveMost);
}

static Function *shareEqual(Function *Reader, StringRef Name) {
  GlobalNumberState Numbers;
  for (Function &Other : reverse(*Reader->getParent()))
    if (&Other != Reader && Other.hasLocalLinkage() && Other.getName().starts_with(Name) &&
        FunctionComparator(&Other, Reader, &Numbers).compare() == 0) {
      Reader->eraseFromParent();
      return &Other;
    }
  return Reader;
}

LLVMValueRef LoopxOutlineReader(LoopxFunctionRef F, LLVMBuilderRef Builder, LLVMBasicBlockRef First,
                                LLVMTypeRef Result, const char *Name, const char *Pipeline) {
  Function &Caller = F->Function;
  auto Blocks = make_range(unwrap(First)->getIterator(), Caller.end());
  SmallPtrSet<const Value *, 32> Inside;
  for (BasicBlock &Block : Blocks)
    for (Instruction &I : Block)
      Inside.insert(&I);
  SetVector<Value *> Inputs, Slots;
  for (BasicBlock &Block : Blocks)
    for (Instruction &I : Block)
      for (Value *Used : I.operands())
        if (isa<AllocaInst>(Used))
          Slots.insert(Used);
        else if (isa<Instruction, Argument>(Used) && !Inside.contains(Used))
          Inputs.insert(Used);
  SmallVector<Type *> Types;
  for (Value *Input : Inputs)
    Types.push_back(Input->getType());
  Function *Reader = Function::Create(FunctionType::get(unwrap(Result), Types, false),
                                      GlobalValue::InternalLinkage, Name, Caller.getParent());
  describeReader(*Reader, Caller);
  Reader->splice(Reader->end(), &Caller, Blocks.begin(), Blocks.end());
  for (Value *Slot : Slots)
    cast<Instruction>(Slot)->moveBefore(Reader->front(), Reader->front().begin());
  for (auto [Input, Parameter] : zip(Inputs, Reader->args())) {
    Parameter.addAttr(Attribute::NoUndef);
    Input->replaceUsesWithIf(&Parameter, [&](Use &U) { return Inside.contains(U.getUser()); });
  }
  for (Instruction &I : instructions(Reader))
    I.setDebugLoc({});
  LoopxOpaqueFunction Handle{*Reader, F->Manager};
  LoopxRunPasses(&Handle, Pipeline);
  F->Manager->clear(*Reader, Name);
  CallInst *Call = unwrap(Builder)->CreateCall(shareEqual(Reader, Name), Inputs.getArrayRef());
  Call->setCallingConv(CallingConv::PreserveMost);
  return wrap(Call);
}
