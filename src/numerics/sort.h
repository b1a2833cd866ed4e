#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "belay/numerics/element_type.h"

namespace belay {

// What the card's sorting instructions work on. The score is a float, or a half in the low bytes.
struct ScoredIndex {
  uint32_t score, index;
};

constexpr size_t kSortGroup = 32;

// Everything here is stable, takes the two zeros as equal, and ranks NaN above infinity unless told
// otherwise.

// Sorts each group of 32 by falling score.
void sort_groups(ElementType type, size_t groups, ScoredIndex* destination, const void* scores,
                 const uint32_t* indices);

// Merges lists that are sorted by falling score, and leaves in each what was not taken. Returns the end of
// what it wrote.
using SortedLists = std::array<std::span<const ScoredIndex>, 4>;
ScoredIndex* merge(ElementType type, ScoredIndex* destination, SortedLists& lists, bool stop_when_one_ends);

enum class SortOrder : uint8_t { Falling, Rising, RisingAfterNan };

// Finds the positions of the elements that come first in `order`, as many as `positions` holds.
void rank(ElementType type, SortOrder order, size_t count, const void* values, std::span<uint32_t> positions);

}  // namespace belay
