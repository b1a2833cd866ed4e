#pragma once

#include <vector>

#include "instructions/simt/steps.h"

namespace belay::simt {

// The threads with ranks in [first, end), all of which stand at one stop.
struct Bunch {
  uint32_t first, end;
  uint8_t stop;
};

// A way to run a block's threads from stop to stop. They start at stop 0.
class ThreadsOfBlock {
 public:
  struct Stop {
    uint32_t order;  // Lower for stops that threads reach earlier.
    Wait wait;
    Combine combine;

    bool operator==(const Stop&) const = default;
  };

  virtual ~ThreadsOfBlock() = default;

  // Runs each of the threads until it stops again.
  virtual void advance(Bunch bunch) = 0;
  // Threads of several warps are about to pass a barrier.
  virtual void on_barrier() {}

  const Stop& stop(uint8_t number) const { return stops_[number]; }
  // For each thread, the number of its stop or kFinished.
  const uint8_t* positions() const { return positions_; }

 protected:
  std::vector<Stop> stops_;
  uint8_t* positions_ = nullptr;
};

}  // namespace belay::simt
