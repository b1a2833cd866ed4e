// Puts the stages of thread.h together.

#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "passes/accesses.h"

namespace belay::passes {
namespace {

using namespace llvm;

constexpr uint64_t kLogBytes = simt::frame_array_bytes(sizeof(uint64_t));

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

class ProgramBuilder {
 public:
  explicit ProgramBuilder(const Steps& cut) : cut_(cut), tables_(*cut.set_up->getParent()) {}

  Constant* build(Function& source, bool synchronises_by_hand) {
    std::vector<Constant*> stops;
    for (const auto& [wait, batched_function, combine, plain, keys] : cut_.steps) {
      const size_t first_site = sites_.size();
      const auto [checked, partly_checked, probe, outline] = add_checks(*plain);
      functions_.push_back(plain);
      stops.insert(stops.end(), {tables_.word(static_cast<uint64_t>(wait)), tables_.word(batched_function),
                                 combine, plain, checked, partly_checked, probe, outline,
                                 tables_.table_of(keys), tables_.word(keys.size()), tables_.word(first_site),
                                 tables_.word(sites_.size() - first_site)});
    }
    if (!keep_if_sound(functions_)) return nullptr;
    for (Function* step : functions_) {
      share_first_look(*step);
      mark_parallel(*step);
    }
    return tables_.table(
        {tables_.word(simt::kProgramVersion), source.hasOptNone() ? &source : tables_.word(0), cut_.set_up,
         tables_.table(stops), tables_.word(cut_.steps.size()), tables_.table_of(sites_),
         tables_.word(sites_.size()), tables_.word(frame_bytes_), tables_.word(synchronises_by_hand)});
  }

 private:
  // As in simt::CompiledStop.
  struct Checks {
    Constant *checked, *partly_checked, *probe, *outline;
  };

  Checks add_checks(Function& plain) {
    const size_t first_site = sites_.size();
    // Steps run one at a time, so their logs share a place.
    uint64_t end_of_logs = cut_.frame_bytes;
    for (const StepAnalysis analysis(plain); const MarkedAccess& access : analysis.accesses)
      sites_.emplace_back(access.site).log = std::exchange(end_of_logs, end_of_logs + kLogBytes);
    frame_bytes_ = std::max(frame_bytes_, end_of_logs);
    const std::span own = std::span(sites_).subspan(first_site);
    Constant* const none = tables_.word(0);
    if (own.empty()) return {none, none, none, none};

    const auto checking = [&](Checked which) {
      Function& copy = copy_of(plain);
      instrument(copy, own, first_site, which);
      return &copy;
    };
    Function& probe = copy_of(plain);
    const StepOutline outline = make_probe(probe, own, first_site);
    if (outline.sites.empty()) return {checking(Checked::All), none, none, none};
    const bool is_regular =
        std::ranges::all_of(own, &simt::Site::is_regular) && std::ranges::none_of(own, &simt::Site::is_gated);
    return {checking(Checked::All), is_regular ? &plain : checking(Checked::Irregular), &probe,
            tables_.table({tables_.table_of(outline.blocks), tables_.word(outline.blocks.size()),
                           tables_.table_of(outline.sites), tables_.table_of(outline.conditions),
                           tables_.word(outline.term_count), tables_.word(outline.depth),
                           tables_.word(outline.spans_rows)})};
  }

  Function& copy_of(Function& step) {
    ValueToValueMapTy copies;
    return *functions_.emplace_back(CloneFunction(&step, copies));
  }

  const Steps& cut_;
  const Tables tables_;
  std::vector<Function*> functions_ = {cut_.set_up};
  std::vector<simt::Site> sites_;
  uint64_t frame_bytes_ = cut_.frame_bytes;
};

}  // namespace

Constant* compile_program(Function& source, uint64_t closure_bytes, Optimise optimise) {
  std::optional<Thread> thread = flatten(source, closure_bytes, optimise);
  if (!thread) return nullptr;
  const std::vector<CallInst*> stops = place_stops(*thread);
  if (stops.size() >= simt::kFinished) {
    thread->function->eraseFromParent();
    return nullptr;
  }
  mark_accesses(*thread);
  const Steps cut = cut_into_steps(*thread, stops);
  return ProgramBuilder(cut).build(source, thread->synchronises_by_hand);
}

}  // namespace belay::passes
