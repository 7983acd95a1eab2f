#include "loopx/glue/names.h"

#include <llvm/Demangle/Demangle.h>

char *LoopxDemangleFunctionName(const char *Symbol) {
  llvm::ItaniumPartialDemangler Demangler;
  return Demangler.partialDemangle(Symbol) ? nullptr : Demangler.getFunctionName(nullptr, nullptr);
}
