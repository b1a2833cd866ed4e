#pragma once

// Passes over the entries of a site's log.

#include <cstdint>
#include <span>

namespace belay::simt {

using Entries = std::span<const uint64_t>;

// What they add up to.
struct LogSpan {
  Entries entries;           // Those that are not empty.
  uint64_t lowest, highest;  // Addresses.
  int64_t least_step;        // From one address to the next.
  bool has_refusal;
};
// The first entry must not be empty. If others are, the rest are copied to `room`.
LogSpan span_of(Entries entries, uint64_t* room);

// Whether the entries all lie at different elements of 2^shift bytes, counted from `begin`. `marks` has a bit
// for each element, and is all zero before and after.
bool are_distinct(Entries entries, uint64_t begin, int shift, std::span<uint32_t> marks);

}  // namespace belay::simt
