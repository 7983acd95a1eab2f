// Target facts, and the intrinsics whose signatures differ between LLVM versions.
#include "loopx/glue/target.h"
#include "Handles.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

using namespace llvm;

unsigned LoopxGetVectorBits(LoopxFunctionRef F) {
  if (LoopxCountVectorRegisters(F) == 0)
    return 0;
  return F->target().getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector).getFixedValue();
}

unsigned LoopxCountVectorRegisters(LoopxFunctionRef F) {
  return F->target().getNumberOfRegisters(F->target().getRegisterClassForType(/*Vector=*/true));
}

// Front ends list every feature that the CPU implies, and the last mention wins.
bool LoopxHasTargetFeature(LoopxFunctionRef F, const char *Feature) {
  bool Present = false;
  for (StringRef Listed :
       split(F->Function.getFnAttribute("target-features").getValueAsString(), ','))
    if (Listed.substr(1) == Feature + 1)
      Present = Listed.front() == '+';
  return Present;
}

bool LoopxWritesIntelSyntax(LLVMModuleRef M) {
  const auto &Name = unwrap(M)->getTargetTriple();
  std::string Error;
  const Target *Found = TargetRegistry::lookupTarget(Name, Error);
  if (!Found)
    return false;
  std::unique_ptr<MCRegisterInfo> Registers(Found->createMCRegInfo(Name));
  std::unique_ptr<MCAsmInfo> Assembly(Found->createMCAsmInfo(*Registers, Name, MCTargetOptions()));
  return Assembly->getAssemblerDialect() == 1;
}

bool LoopxIsLanewiseIntrinsic(unsigned Intrinsic) { return isTriviallyVectorizable(Intrinsic); }

bool LoopxIsScalarOperand(unsigned Intrinsic, unsigned Index) {
#if LLVM_VERSION_MAJOR >= 20
  return isVectorIntrinsicWithScalarOpAtArg(Intrinsic, Index, nullptr);
#else
  return isVectorIntrinsicWithScalarOpAtArg(Intrinsic, Index);
#endif
}

LLVMValueRef LoopxBuildIntrinsic(LLVMBuilderRef Builder, unsigned Intrinsic, LLVMTypeRef Result,
                                 LLVMValueRef *Arguments, unsigned Count) {
  return wrap(unwrap(Builder)->CreateIntrinsic(unwrap(Result), Intrinsic,
                                               ArrayRef<Value *>(unwrap(Arguments), Count)));
}

LLVMValueRef LoopxBuildMaskedLoad(LLVMBuilderRef Builder, LLVMTypeRef Vector, LLVMValueRef Pointer,
                                  unsigned Alignment, LLVMValueRef Mask) {
  Type *Result = unwrap(Vector);
  Value *From = unwrap(Pointer), *Zero = Constant::getNullValue(Result);
  IRBuilder<> &B = *unwrap(Builder);
  return wrap(From->getType()->isVectorTy()
                  ? B.CreateMaskedGather(Result, From, Align(Alignment), unwrap(Mask), Zero)
                  : B.CreateMaskedLoad(Result, From, Align(Alignment), unwrap(Mask), Zero));
}

LLVMValueRef LoopxBuildMaskedStore(LLVMBuilderRef Builder, LLVMValueRef Stored,
                                   LLVMValueRef Pointer, unsigned Alignment, LLVMValueRef Mask) {
  Value *To = unwrap(Pointer);
  IRBuilder<> &B = *unwrap(Builder);
  return wrap(To->getType()->isVectorTy()
                  ? B.CreateMaskedScatter(unwrap(Stored), To, Align(Alignment), unwrap(Mask))
                  : B.CreateMaskedStore(unwrap(Stored), To, Align(Alignment), unwrap(Mask)));
}
