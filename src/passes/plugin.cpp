// The passes that clang is given.

#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "passes/accesses.h"
#include "passes/kernel.h"

namespace belay::passes {
namespace {

using namespace llvm;

// The arguments of belay_simt_run_threads.
constexpr unsigned kThreadArgument = 2, kClosureBytesArgument = 4;

// Lays out constants as the structures of steps.h.
class Tables {
 public:
  explicit Tables(Module& module) : module_(module) {}

  Constant* word(uint64_t value) const { return IRBuilder<>(module_.getContext()).getInt64(value); }

  Constant* table(ArrayRef<Constant*> fields) const {
    Constant* const content = ConstantStruct::getAnon(module_.getContext(), fields);
    return new GlobalVariable(module_, content->getType(), true, GlobalValue::PrivateLinkage, content,
                              "simt");
  }

  template <class Words>
  Constant* table_of(const std::vector<Words>& rows) const {
    const ArrayRef words(reinterpret_cast<const uint64_t*>(rows.data()), rows.size() * sizeof(Words) / 8);
    return table(ConstantDataArray::get(module_.getContext(), words));
  }

 private:
  Module& module_;
};

// A fault of the plugin's must not stop the user's build. Erases all of the steps if one is malformed.
bool keep_if_sound(const std::vector<Function*>& steps) {
  if (none_of(steps, [](const Function* step) { return verifyFunction(*step); })) return true;
  errs() << "belay: a SIMT function could not be made into loops, which is a bug in Belay. It will run "
            "unchecked.\n";
  for (Function* step : steps) step->dropAllReferences();
  for (Function* step : steps) step->eraseFromParent();
  return false;
}

// Gives null for a thread that must run as it is written.
Constant* compile(Function& source, uint64_t closure_bytes, Optimise optimise) {
  std::optional<Thread> thread = flatten(source, closure_bytes, optimise);
  if (!thread) return nullptr;
  const std::vector<CallInst*> stops = place_stops(*thread);
  if (stops.size() >= simt::kFinished) {
    thread->function->eraseFromParent();
    return nullptr;
  }
  mark_accesses(*thread);
  const Steps cut = cut_into_steps(*thread, stops);

  const Tables tables(*source.getParent());
  std::vector<Function*> functions = {cut.set_up};
  std::vector<Constant*> compiled;
  std::vector<simt::Site> sites;
  uint64_t frame_bytes = cut.frame_bytes;
  for (const auto& [wait, batched_function, combine, plain, keys] : cut.steps) {
    ValueToValueMapTy copies;
    Function* const checked = CloneFunction(plain, copies);
    const size_t first_site = sites.size();
    frame_bytes = std::max(frame_bytes, instrument(*checked, cut.frame_bytes, sites));
    const size_t site_count = sites.size() - first_site;
    functions.insert(functions.end(), {plain, checked});
    compiled.insert(compiled.end(),
                    {tables.word(static_cast<uint64_t>(wait)), tables.word(batched_function), combine, plain,
                     site_count == 0 ? plain : checked, tables.table_of(keys), tables.word(keys.size()),
                     tables.word(first_site), tables.word(site_count)});
  }
  if (!keep_if_sound(functions)) return nullptr;
  for (Function* step : functions) {
    share_first_look(*step);
    mark_parallel(*step);
  }
  return tables.table({source.hasOptNone() ? &source : tables.word(0), cut.set_up, tables.table(compiled),
                       tables.word(cut.steps.size()), tables.table_of(sites), tables.word(sites.size()),
                       tables.word(frame_bytes), tables.word(thread->synchronises_by_hand)});
}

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
          compile(*cast<Function>(call.getArgOperand(kThreadArgument)), closure_bytes, optimise);
      if (!program) continue;
      call.setArgOperand(kThreadArgument, program);
      call.setCalledFunction(module.getOrInsertFunction(kRunProgram, call.getFunctionType()));
    }
    return PreservedAnalyses::none();
  }

  PassBuilder& builder;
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
  builder.registerPipelineStartEPCallback([&builder](ModulePassManager& pipeline, OptimizationLevel) {
    pipeline.addPass(CompileThreads(builder));
  });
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
