#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "belay/device/chip.h"

namespace belay {

// A pipe's work is cut into epochs by its signals and barriers. The first is 1.
using Epoch = int32_t;

// A vector clock: for each pipe of one core, the latest epoch that is known to have finished.
struct Clock {
  // The spare lane counts the core's waits for other cores, so that what they taught it passes from pipe to
  // pipe like everything else.
  std::array<Epoch, kPipeCount + 1> lanes{};

  Epoch& operator[](Pipe pipe) { return lanes[static_cast<int>(pipe)]; }
  Epoch operator[](Pipe pipe) const { return lanes[static_cast<int>(pipe)]; }
  Epoch& cross_core_waits() { return lanes.back(); }
  Epoch cross_core_waits() const { return lanes.back(); }

  void merge(Clock other) {
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = std::max(lanes[i], other.lanes[i]);
  }
};

}  // namespace belay
