#pragma once

#include <array>
#include <string>
#include <vector>

#include "trace/cost_model.h"

namespace belay {

// An instruction at work on its pipe, or a pipe standing at a wait.
struct Span {
  const char* api;
  const void* site;
  Cycles start;
  Cycles duration;
  uint64_t bytes;  // Of the longest operand.
  Pipe pipe;
  bool is_wait;

  Cycles end() const { return start + duration; }
};

// Exact counts, apart from the cycles. They cover spans that were left out of the timeline too.
struct Usage {
  uint64_t instructions = 0;
  uint64_t global_bytes_read = 0;
  uint64_t global_bytes_written = 0;
  std::array<uint64_t, kLocalSpaceCount> peak_local_bytes{};
  std::array<Cycles, kPipeCount> busy{};

  void operator+=(const Usage& other);
};

struct CoreTimeline {
  std::string name;
  Cycles start = 0;  // Later than 0 for a block that waits for an earlier one's cores. Spans count from it.
  Cycles duration = 0;
  Cycles work = 0;  // The sum over its pipes.
  std::vector<Span> spans;
};

struct LaunchTimeline {
  std::string kernel;
  uint32_t places;  // How many cores run at once. Core i follows core i - places.
  std::vector<CoreTimeline> cores;
  Usage usage;
  uint64_t omitted_spans = 0;
  Cycles duration = 0;
  // The average core's work over the busiest one's, for the kind of core in which that is lowest.
  double balance = 1;
};

}  // namespace belay
