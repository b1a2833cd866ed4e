#pragma once

#include <map>
#include <set>
#include <vector>

#include "device/core.h"

namespace belay::testing {

// The rules as plainly as they can be written, to judge the checker by: it forgets nothing, follows single
// bytes, and compares every access with every other. For one thread, vector cores and explicit flags.
class Oracle : public LaunchObserver {
 public:
  std::unique_ptr<CoreObserver> watch(Core& core) override;
  void on_fault(const Core&, const Fault& fault) override;

  // Global memory counts as written unless it is named here.
  void set_unwritten(Extent global);

  // Empty if the kernel broke none.
  const std::set<Rule>& broken_rules() const { return broken_; }

 private:
  class Watcher;
  using PipeId = std::pair<uint32_t, Pipe>;
  // For each pipe of each core, how many of its accesses have finished.
  using Finished = std::map<PipeId, size_t>;

  struct Use {
    PipeId pipe;
    size_t number;
    Access access;
    bool is_global;
    std::vector<Extent> ranges;
  };

  std::set<Rule> broken_;
  std::vector<Use> uses_;
  std::map<std::tuple<int64_t, uint32_t, uint32_t>, Finished> rounds_;
  Extent fresh_;
  std::vector<char> fresh_written_;
};

}  // namespace belay::testing
