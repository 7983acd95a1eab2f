// The objects behind the glue's handles.
#ifndef LOOPX_GLUE_HANDLES_H
#define LOOPX_GLUE_HANDLES_H

#include "loopx/glue/types.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopAnalysisManager.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>
#include <llvm/IR/ValueHandle.h>

#include <vector>

// A function pass has the manager; a loop pass has only the standard results.
struct LoopxOpaqueFunction {
  llvm::Function &Function;
  llvm::FunctionAnalysisManager *Manager;
  llvm::LoopStandardAnalysisResults *Standard = nullptr;
  std::vector<llvm::WeakVH> Watched = {};
  bool MayAddFunctions = false; // Known not to run inside a walk of the call graph.

  template <class Analysis> auto &get() { return Manager->getResult<Analysis>(Function); }
  llvm::LoopInfo &loops() { return Standard ? Standard->LI : get<llvm::LoopAnalysis>(); }
  llvm::AAResults &aliases() { return Standard ? Standard->AA : get<llvm::AAManager>(); }
  llvm::DominatorTree &dominators() {
    return Standard ? Standard->DT : get<llvm::DominatorTreeAnalysis>();
  }
  llvm::ScalarEvolution &evolution() {
    return Standard ? Standard->SE : get<llvm::ScalarEvolutionAnalysis>();
  }
  llvm::TargetTransformInfo &target() {
    return Standard ? Standard->TTI : get<llvm::TargetIRAnalysis>();
  }
  llvm::TargetLibraryInfo &library() {
    return Standard ? Standard->TLI : get<llvm::TargetLibraryAnalysis>();
  }
  llvm::AssumptionCache &assumptions() {
    return Standard ? Standard->AC : get<llvm::AssumptionAnalysis>();
  }
};

namespace llvm {
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(Loop, LoopxLoopRef)
} // namespace llvm

#endif
