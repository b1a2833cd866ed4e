#include "check/launch_checker.h"

#include <algorithm>

#include "check/core_checker.h"
#include "check/threads/access_checker.h"

namespace belay {
namespace {

bool skips_instruction(const Fault& fault) {
  return fault.severity == Severity::Error && !is_race(fault.rule) && fault.rule != Rule::Uninitialized &&
         fault.rule != Rule::UnpairedFlag;
}

class ThreadWatcher final : public CoreObserver {
  simt::ThreadObserver* watch_threads() override { return &threads_; }

  simt::AccessChecker threads_{false};
};

}  // namespace

std::unique_ptr<CoreObserver> LaunchChecker::watch(Core& core) {
  if (checks_) return make_core_checker(core, core_races_, host_memory_, shows_threads_);
  return shows_threads_ ? std::make_unique<ThreadWatcher>() : nullptr;
}

void LaunchChecker::on_fault(const Core& core, const Fault& fault) {
  if (!checks_ && fault.severity == Severity::Warning) return;
  const std::lock_guard lock(mutex_);
  // An instruction that was not carried out leaves its result unwritten, which is no second bug.
  if (skips_instruction(fault)) derailed_blocks_.insert(core.id().block);
  if (fault.rule == Rule::Uninitialized && derailed_blocks_.contains(core.id().block)) return;
  add(CoreLabel(core), fault);
}

void LaunchChecker::on_finish() {
  core_races_.for_each_race([&](const CoreLabel& core, const Fault& fault) { add(core, fault); });
}

void LaunchChecker::add(const CoreLabel& core, const Fault& fault) {
  const void* other_site = is_race(fault.rule) && !fault.notes.empty() ? fault.notes.front().site : nullptr;
  const auto key = std::tuple(fault.rule, fault.severity, fault.site, other_site);
  auto entry = folded_.find(key);
  if (entry == folded_.end()) {
    entry = folded_.emplace(key, Folded{fault, core, next_serial_++, 0}).first;
  } else if (Folded& old = entry->second; core.index < old.core.index) {
    old = {fault, core, next_serial_++, old.count, std::move(old.cores)};
  }
  ++entry->second.count;
  entry->second.cores.insert(core.index);
}

std::vector<LaunchFault> LaunchChecker::faults() const {
  std::vector<const Folded*> order;
  for (const auto& [key, folded] : folded_) order.push_back(&folded);
  std::ranges::sort(order, {}, [](const Folded* f) { return std::pair(f->core.index, f->serial); });
  std::vector<LaunchFault> faults;
  for (const Folded* f : order) faults.push_back({f->fault, f->core.name(), f->cores.size(), f->count});
  return faults;
}

}  // namespace belay
