#pragma once

// Passes over a site's log.

#include <span>

#include "device/thread_observer.h"

namespace belay::simt {

using Entries = std::span<const uint64_t>;

// What accesses of some size add up to.
struct LogSpan {
  Extent hull;
  bool ascends;             // Each entry or run lies beyond the one before.
  bool fills_hull = false;  // Surely.
  bool has_refusal = false;
};

// Copies the entries that are not empty, and returns how many they are. `room` must hold all.
size_t copy_filled(Entries entries, uint64_t* room);

bool has_refusal(Entries entries);

// There is at least one, and none is empty.
LogSpan span_of(Entries entries, int64_t bytes);
LogSpan span_of(const RunLog& runs, size_t count, int64_t bytes);

// Whether the entries all lie at different elements of 2^shift bytes, counted from `begin`. `marks` has a bit
// for each element, and is all zero before and after.
bool are_distinct(Entries entries, uint64_t begin, int shift, std::span<uint32_t> marks);

}  // namespace belay::simt
