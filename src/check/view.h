#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "check/clock.h"
#include "device/observer.h"

namespace belay {

// What one point of one core knows to have finished on each core. Copies share their data, so after a
// barrier all cores hold the same view and the next barrier has little to merge.
class View {
 public:
  Clock clock_of(uint32_t core) const;

 private:
  friend class ViewExchange;
  using Clocks = std::vector<std::pair<uint32_t, Clock>>;  // Sorted by core.

  std::shared_ptr<const Clocks> clocks_;
};

// Carries views from the cores that signal to those that wait.
class ViewExchange {
 public:
  void signal(const Sync& sync, const View& others, const Clock& own);
  // Returns `known` with what the round's signals add to it, and sets `own` to what they know of this core.
  View wait(const Sync& sync, const View& known, Clock& own);

 private:
  struct Round {
    std::shared_ptr<View::Clocks> clocks = std::make_shared<View::Clocks>();
    std::vector<std::shared_ptr<const View::Clocks>> merged_views;
    int waits = 0;

    bool includes(const View& view) const;
  };

  std::mutex mutex_;
  std::map<std::pair<uint32_t, uint32_t>, Round> rounds_;
};

}  // namespace belay
