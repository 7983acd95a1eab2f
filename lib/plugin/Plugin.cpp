// Registers the passes, the extension point and the options with LLVM.
#include "glue/Handles.h"
#include "loopx/driver.h"
#include "plugin/entry.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

namespace {

using Option = cl::opt<std::string>;

const Option *findOption(unsigned Index) {
  return static_cast<Option *>(cl::getRegisteredOptions().lookup(loopx_option_name(Index)));
}

// Another copy of the plugin may be loaded already, and LLVM aborts if a name is taken.
std::vector<std::unique_ptr<Option>> registerOptions() {
  std::vector<std::unique_ptr<Option>> Result;
  for (unsigned I = 0; loopx_suits_host() && loopx_option_name(I); I++)
    if (!findOption(I))
      Result.push_back(std::make_unique<Option>(
          StringRef(loopx_option_name(I)), cl::desc(loopx_option_summary(I)),
          loopx_option_is_flag(I) ? cl::ValueOptional : cl::ValueRequired));
  return Result;
}

const std::vector<std::unique_ptr<Option>> Options = registerOptions();

// Shared by the passes of one pipeline. Options are read at the first run, when LLVM has them.
class SharedState {
  std::unique_ptr<LoopxPipeline, void (*)(LoopxPipeline *)> State{nullptr, loopx_dispose_pipeline};
  bool Started = false;

public:
  LoopxPipeline *get(LLVMContext &Context) {
    if (std::exchange(Started, true))
      return State.get();
    std::vector<const char *> Given;
    for (unsigned I = 0; loopx_option_name(I); I++)
      Given.push_back(findOption(I)->getNumOccurrences() ? findOption(I)->c_str() : nullptr);
    LoopxError Error;
    State.reset(loopx_create_pipeline(Given.data(), &Error));
    if (!State)
      Context.emitError(Twine("loopx: ") + Error.text);
    return State.get();
  }
};

struct LoopxFunctionPass : PassInfoMixin<LoopxFunctionPass> {
  std::shared_ptr<SharedState> Shared;
  LoopxRequest Request;
  bool MayAddFunctions = false;

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Manager) {
    LoopxPipeline *State = Shared->get(F.getContext());
    LoopxOpaqueFunction Handle{F, &Manager};
    Handle.MayAddFunctions = MayAddFunctions;
    return State && loopx_run_on_function(State, &Request, &Handle) ? PreservedAnalyses::none()
                                                                    : PreservedAnalyses::all();
  }
  // So that skipping an optnone function is ours to do and to report.
  static bool isRequired() { return true; }
};

struct LoopxExclusionPass : PassInfoMixin<LoopxExclusionPass> {
  std::shared_ptr<SharedState> Shared;

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Manager) {
    LoopxPipeline *State = Shared->get(F.getContext());
    LoopxOpaqueFunction Handle{F, &Manager};
    return State && loopx_mark_excluded_loops(State, &Handle) ? PreservedAnalyses::none()
                                                              : PreservedAnalyses::all();
  }
};

struct LoopxLoopPass : PassInfoMixin<LoopxLoopPass> {
  std::shared_ptr<SharedState> Shared;
  LoopxRequest Request;

  PreservedAnalyses run(Loop &L, LoopAnalysisManager &, LoopStandardAnalysisResults &Standard,
                        LPMUpdater &) {
    Function &F = *L.getHeader()->getParent();
    if (Standard.MSSA) {
      F.getContext().emitError("loopx: its passes do not update MemorySSA, so they run in "
                               "loop(...) and not in loop-mssa(...)");
      return PreservedAnalyses::all();
    }
    LoopxPipeline *State = Shared->get(F.getContext());
    LoopxOpaqueFunction Handle{F, nullptr, &Standard};
    return State && loopx_run_on_loop(State, &Request, &Handle, wrap(&L))
               ? getLoopPassPreservedAnalyses()
               : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

template <class Pass, class Manager>
void registerNames(PassBuilder &Builder, std::shared_ptr<SharedState> Shared) {
  Builder.registerPipelineParsingCallback(
      [Shared](StringRef Name, Manager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
        LoopxRequest Request;
        LoopxError Error;
        LoopxParseResult Result = loopx_parse_request(
            Name.str().c_str(), std::is_same_v<Pass, LoopxLoopPass>, &Request, &Error);
        if (Result == LOOPX_INVALID)
          errs() << "loopx: " << Error.text << "\n";
        if (Result == LOOPX_PARSED)
          Passes.addPass(Pass{{}, Shared, Request});
        return Result == LOOPX_PARSED;
      });
}

bool isForSpeed(OptimizationLevel Level) {
  return Level == OptimizationLevel::O2 || Level == OptimizationLevel::O3;
}

// The link step of full LTO has no OptimizerEarly, and its own early point is before inlining.
// The points after inlining are in the other pipelines too, so the early one arms them.
void registerInFullLink(PassBuilder &Builder, std::shared_ptr<SharedState> Shared) {
  auto PointsLeft = std::make_shared<int>(0);
  auto AtPoint = [=](FunctionPassManager &Passes, OptimizationLevel Level) {
    if (--*PointsLeft == 0 && isForSpeed(Level))
      Passes.addPass(LoopxFunctionPass{{}, Shared, {}, /*MayAddFunctions=*/true});
  };
#if LLVM_VERSION_MAJOR >= 22
  constexpr int Point = 1;
  Builder.registerVectorizerStartEPCallback(AtPoint);
#else
  constexpr int Point = 2;
  Builder.registerPeepholeEPCallback(AtPoint);
#endif
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [=](ModulePassManager &, OptimizationLevel) { *PointsLeft = Point; });
}

void registerCallbacks(PassBuilder &Builder) {
  auto Shared = std::make_shared<SharedState>();
  registerNames<LoopxFunctionPass, FunctionPassManager>(Builder, Shared);
  registerNames<LoopxLoopPass, LoopPassManager>(Builder, Shared);
  auto Adding = [](auto Pass) {
    return [Pass](ModulePassManager &Passes, OptimizationLevel Level, auto... /*Phase*/) {
      if (isForSpeed(Level))
        Passes.addPass(createModuleToFunctionPassAdaptor(decltype(Pass)(Pass)));
    };
  };
  Builder.registerPipelineStartEPCallback(Adding(LoopxExclusionPass{{}, Shared}));
  Builder.registerOptimizerEarlyEPCallback(
      Adding(LoopxFunctionPass{{}, Shared, {}, /*MayAddFunctions=*/true}));
  registerInFullLink(Builder, Shared);
}

} // namespace

// For entry.c. The label stands in for `extern "C"`, which clang warns of with this return type.
PassPluginLibraryInfo describePlugin() asm("loopx_describe_plugin");

PassPluginLibraryInfo describePlugin() {
  PassPluginLibraryInfo Info{};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "loopx";
  Info.PluginVersion = LOOPX_VERSION;
  Info.RegisterPassBuilderCallbacks = registerCallbacks;
  return Info;
}
