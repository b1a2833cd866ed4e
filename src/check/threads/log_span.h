#pragma once

#include <cstdint>

namespace belay::simt {

// What the entries of a site's log add up to.
struct LogSpan {
  uint64_t lowest, highest;  // Addresses. The first is above the second if all entries are 0.
  bool has_refusal;
};
LogSpan span_of(const uint64_t* entries, uint32_t count);

}  // namespace belay::simt
