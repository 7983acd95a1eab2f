#include "loopx/glue/extract.h"

#include "Handles.h"
#include "Parts.h"
#include "loopx/glue/function.h"

#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using namespace llvm;

bool LoopxMayBeInCallGraphWalk(LoopxFunctionRef F) {
  return !F->MayAddFunctions &&
         F->get<ModuleAnalysisManagerFunctionProxy>().cachedResultExists<LazyCallGraphAnalysis>(
             *F->Function.getParent());
}

LLVMValueRef LoopxExtractBlocks(LoopxFunctionRef Original, LLVMBasicBlockRef *Blocks,
                                unsigned Count, bool Packed, const char *Suffix,
                                const char *Pipeline) {
  Function &Copy = *unwrap(Blocks[0])->getParent();
  CodeExtractor Extractor(ArrayRef(reinterpret_cast<BasicBlock **>(Blocks), Count), nullptr, Packed,
                          nullptr, nullptr, nullptr, false, /*AllowAlloca=*/true, nullptr, Suffix);
  // The working copy has no name to derive the new one from.
  Copy.setName(Original->Function.getName() + ".loopx");
  Function *Part = Extractor.extractCodeRegion(CodeExtractorAnalysisCache(Copy));
  Copy.setName("");
  describePart(*Part, Copy);
  LoopxOpaqueFunction Handle{*Part, Original->Manager};
  LoopxRunPasses(&Handle, Pipeline);
  return wrap(Part->user_back());
}
