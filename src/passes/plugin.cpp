// The passes that clang is given.

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>

#include "passes/kernel.h"

namespace belay::passes {
namespace {

using namespace llvm;

// The arguments of belay_simt_run_threads.
constexpr unsigned kThreadArgument = 2, kClosureBytesArgument = 4;

// Runs before clang's own optimisations, and gives each start of SIMT threads a simt::Program to run.
struct CompileThreads : PassInfoMixin<CompileThreads> {
  explicit CompileThreads(PassBuilder& builder) : builder(builder) {}

  // Also where nothing is optimised.
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module& module, ModuleAnalysisManager& analyses) {
    Function* const run_threads = module.getFunction("belay_simt_run_threads");
    if (!run_threads) return PreservedAnalyses::all();
    auto& of_functions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    const auto optimise = [&](Function& function, StringRef passes) {
      FunctionPassManager pipeline;
      cantFail(builder.parsePassPipeline(pipeline, passes));
      pipeline.run(function, of_functions);
      of_functions.clear(function, function.getName());
    };
    for (User* user : to_vector(run_threads->users())) {
      auto& call = cast<CallBase>(*user);
      const uint64_t closure_bytes =
          cast<ConstantInt>(call.getArgOperand(kClosureBytesArgument))->getZExtValue();
      Constant* program =
          compile_program(*cast<Function>(call.getArgOperand(kThreadArgument)), closure_bytes, optimise);
      if (!program) continue;
      call.setArgOperand(kThreadArgument, program);
      call.setCalledFunction(module.getOrInsertFunction(kRunProgram, call.getFunctionType()));
    }
    return PreservedAnalyses::none();
  }

  PassBuilder& builder;
};

// Runs when calls have been inlined, and before a loop's first test is moved out of it.
struct AnnouncePolling : PassInfoMixin<AnnouncePolling> {
  PreservedAnalyses run(Function& function, FunctionAnalysisManager&) {
    return announce_polling(function) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

// Runs when calls have been inlined and loops simplified, and before the last clean-ups.
struct SpeedUpRegisterCode : PassInfoMixin<SpeedUpRegisterCode> {
  PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
    if (!function.getParent()->getFunction(kLocate)) return PreservedAnalyses::all();
    speed_up_register_code(function, analyses.getResult<TargetLibraryAnalysis>(function));
    return PreservedAnalyses::none();
  }
};

// Runs after clang's own optimisations.
struct FinishKernels : PassInfoMixin<FinishKernels> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
    keep_copies_deferred(module);
    give_turns(module);
    check_raw_pointers(module);
    return PreservedAnalyses::none();
  }
};

void add_passes(PassBuilder& builder) {
  // Accesses that are merged from two lines would otherwise have none to be reported at.
  cl::getRegisteredOptions()["pick-merged-source-locations"]->addOccurrence(0, "", "true");
  builder.registerPipelineStartEPCallback([&builder](ModulePassManager& pipeline, OptimizationLevel) {
    pipeline.addPass(CompileThreads(builder));
  });
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager& pipeline, OptimizationLevel) { pipeline.addPass(AnnouncePolling()); });
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager& pipeline, OptimizationLevel) { pipeline.addPass(SpeedUpRegisterCode()); });
  builder.registerOptimizerLastEPCallback([](ModulePassManager& pipeline, OptimizationLevel,
                                             ThinOrFullLTOPhase) { pipeline.addPass(FinishKernels()); });
}

}  // namespace
}  // namespace belay::passes

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Belay", "1", belay::passes::add_passes};
}
