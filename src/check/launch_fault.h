#pragma once

#include "device/fault.h"

namespace belay {

// A fault as the lowest-numbered core first met it, standing for its repeats at the same place.
struct LaunchFault {
  Fault fault;
  std::string core;
  uint64_t cores;
  uint64_t count;
};

// A race has two places, and its first note gives the other.
inline bool is_race(Rule rule) {
  return rule == Rule::PipeRace || rule == Rule::CoreRace || rule == Rule::ThreadRace;
}

}  // namespace belay
