#pragma once

#include <cstdint>

#include "belay/device/chip.h"

namespace belay {

// A pipe's work is cut into epochs by its signals and barriers. The first is 1.
using Epoch = int32_t;

// A vector clock: for each pipe of one core, the latest epoch that is known to have finished. A spare lane
// counts the core's waits for other cores, so that what they taught it passes from pipe to pipe too.
//
// Clocks are only ever written whole: loading one just after storing a single lane stalls the CPU.
class Clock {
 public:
  static Clock first_epochs() { return {Half{1, 1, 1, 1}, Half{1, 1, 1, 0}}; }
  static Clock of_waits(Epoch cross_core_waits) { return {Half{}, Half{0, 0, 0, cross_core_waits}}; }
  Clock() = default;

  Epoch operator[](Pipe pipe) const {
    return reinterpret_cast<const Epoch*>(halves_)[static_cast<int>(pipe)];
  }
  Epoch cross_core_waits() const { return halves_[1][3]; }

  void merge(const Clock& other) {
    for (int i = 0; i < 2; ++i) halves_[i] = __builtin_elementwise_max(halves_[i], other.halves_[i]);
  }

  // Moves the pipe on to its next epoch, and returns `known` with the one that ended in the pipe's place.
  Clock advance(Pipe pipe, const Clock& known) {
    static constexpr Half kLanes[][2] = {{{-1}},     {{0, -1}},     {{0, 0, -1}},    {{0, 0, 0, -1}},
                                         {{}, {-1}}, {{}, {0, -1}}, {{}, {0, 0, -1}}};
    Clock ended;
    for (int i = 0; i < 2; ++i) {
      const Half lane = kLanes[static_cast<int>(pipe)][i];
      ended.halves_[i] = (halves_[i] & lane) | (known.halves_[i] & ~lane);
      halves_[i] -= lane;
    }
    return ended;
  }

 private:
  static_assert(kPipeCount == 7);
  using Half = Epoch __attribute__((vector_size(16)));

  Clock(Half low, Half high) : halves_{low, high} {}

  Half halves_[2] = {};
};

}  // namespace belay
