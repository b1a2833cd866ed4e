#pragma once

#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "check/core_races.h"
#include "check/launch_fault.h"
#include "check/operand_rules.h"

namespace belay {

// Checks one launch and gathers its faults, the device's own among them. They do not depend on how the
// cores were scheduled.
class LaunchChecker : public LaunchObserver {
 public:
  // Without `checks`, only the faults that the device cannot run past are gathered.
  explicit LaunchChecker(bool checks, HostMemory host_memory = HostMemory::Allowed)
      : checks_(checks), host_memory_(host_memory) {}

  // Other observers learn from the checker what SIMT threads touch. This keeps that up without `checks`.
  void show_threads() { shows_threads_ = true; }

  std::unique_ptr<CoreObserver> watch(Core& core) override;
  void on_fault(const Core& core, const Fault& fault) override;
  void on_finish() override;

  // After the launch: by core, and within a core in the order in which they happened.
  std::vector<LaunchFault> faults() const;

 private:
  struct Folded {
    Fault fault;
    CoreLabel core;
    uint64_t serial;
    uint64_t count;
    std::set<uint32_t> cores;
  };

  void add(const CoreLabel& core, const Fault& fault);

  const bool checks_;
  const HostMemory host_memory_;
  bool shows_threads_ = false;
  CoreRaces core_races_;
  std::mutex mutex_;
  uint64_t next_serial_ = 0;
  std::map<std::tuple<Rule, Severity, const void*, const void*>, Folded> folded_;
  std::set<uint32_t> derailed_blocks_;
};

}  // namespace belay
