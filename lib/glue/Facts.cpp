#include "loopx/glue/facts.h"

#include "Handles.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

LLVMValueRef LoopxGetReadableObject(LoopxFunctionRef F, LLVMValueRef Pointer, uint64_t *Size) {
  Value *Object = getUnderlyingObject(unwrap(Pointer));
  bool MayBeNull = false, MayBeFreed = false;
  uint64_t Bytes = Object->getPointerDereferenceableBytes(F->Function.getParent()->getDataLayout(),
                                                          MayBeNull, MayBeFreed);
  *Size = MayBeNull || MayBeFreed ? 0 : Bytes;
  return wrap(Object);
}

LLVMValueRef LoopxGetCaseValue(LLVMValueRef Switch, unsigned Successor) {
  return wrap((unwrap<SwitchInst>(Switch)->case_begin() + (Successor - 1))->getCaseValue());
}

double LoopxGetBlockFrequency(LoopxFunctionRef F, LLVMBasicBlockRef Block) {
  auto &Frequencies = F->get<BlockFrequencyAnalysis>();
  return static_cast<double>(Frequencies.getBlockFreq(unwrap(Block)).getFrequency()) /
         static_cast<double>(Frequencies.getEntryFreq().getFrequency());
}
