#pragma once

#include <map>

#include "trace/timeline.h"

namespace belay {

// The launches of one process, end to end.
class Trace {
 public:
  // About 40 MB of JSON.
  static constexpr uint64_t kMostSpans = 250'000;

  // How many spans the next launch may keep: half of what is left, so that later kernels are seen too.
  uint64_t allowance() const {
    return (kMostSpans - std::min<uint64_t>(kMostSpans, spans_.size() + runs_.size())) / 2;
  }
  void add(const LaunchTimeline& launch);

  // In the Trace Event format, which Perfetto and chrome://tracing open.
  std::string to_json() const;
  std::string summary() const;

 private:
  struct Label {
    std::string api;
    std::string place;
  };
  struct PlacedSpan {
    Span span;  // Timed from the start of the trace.
    uint32_t core;
    uint32_t label;
  };
  // One core's part in a launch.
  struct Run {
    std::string kernel;
    uint32_t core;
    Cycles start, duration;
  };
  struct KernelTotals {
    uint64_t launches = 0;
    Usage usage;
    Cycles duration = 0;
    double balance = 1;  // The worst launch's.
  };

  void label_spans(size_t first);
  std::string totals_as_json() const;

  Cycles end_ = 0;
  uint64_t omitted_spans_ = 0;
  std::vector<PlacedSpan> spans_;
  std::vector<Run> runs_;
  std::vector<Label> labels_;
  std::map<std::pair<const void*, const char*>, uint32_t> label_numbers_;
  std::map<std::string, uint32_t> cores_;  // Their numbers, from 1.
  std::map<std::string, KernelTotals> kernels_;
};

}  // namespace belay
