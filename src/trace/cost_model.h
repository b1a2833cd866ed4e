#pragma once

#include "belay/device/instruction.h"
#include "device/launch.h"

namespace belay {

using Cycles = uint64_t;

// Estimates how long the card takes. It is meant to show which pipe waits for which, and has never been
// compared with a card. docs/trace.md lists the figures and where each comes from.
class CostModel {
 public:
  static constexpr double kCyclesPerMicrosecond = 1800;
  // What the scalar pipe spends on issuing an instruction, and on a GetValue or SetValue.
  static constexpr Cycles kIssueCycles = 4;

  explicit CostModel(const Launch& launch);

  Cycles duration(const Instruction& instruction) const;

 private:
  uint64_t global_bytes_per_cycle_;  // One core's share.
};

// The bytes that a footprint touches, leaving out masked lanes.
uint64_t touched_bytes(const Footprint& footprint);

}  // namespace belay
