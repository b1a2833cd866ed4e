#pragma once

#include "check/range_list.h"
#include "check/view.h"

namespace belay {

// A core's accesses to one allocation from one line, between two of its synchronisations with other cores.
struct Series {
  // What the bytes are for. Flags are how cores synchronise by hand.
  enum class Role : uint8_t {
    Data,
    Fill,       // Data that is one value throughout.
    MaybeFlag,  // A flag if any core spins on it.
    Flag,
  };

  const void* site;
  const char* api;
  std::byte* allocation;  // Null for memory that the runtime did not allocate.
  std::byte* base;        // For messages.
  Pipe pipe;
  Effect effect;
  bool is_cached;   // A scalar store, which reaches memory as a whole cache line.
  bool after_flag;  // The core had already read something that may be a flag.
  Role role;
  Epoch view_number;
  Epoch first_epoch;
  Epoch last_epoch;
  Extent last;  // The hull of what was touched in the last epoch.
  RangeList ranges;
  View view;
};

inline Extent whole_lines(Extent range) {
  const auto past_line = [](const std::byte* at) {
    return reinterpret_cast<uintptr_t>(at) % kCacheLineBytes;
  };
  return {range.begin - past_line(range.begin), range.end + (kCacheLineBytes - 1 - past_line(range.end - 1))};
}

inline Extent reach_of(const Series& series, Extent range) {
  return series.is_cached ? whole_lines(range) : range;
}

inline Extent whole_reach_of(const Series& series) { return reach_of(series, series.ranges.hull()); }

}  // namespace belay
