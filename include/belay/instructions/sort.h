#pragma once

// Sorting by falling score. Results are pairs of eight bytes: the score, then an index.

#include "belay/device/region.h"
#include "belay/numerics/element_type.h"

namespace belay {

// Sorts `groups` groups of 32, each by itself or all together.
void sort_pairs(const Call& call, ElementType type, const Region& dst, const Region& scores,
                const Region& indices, int64_t groups, bool together);

struct Merge {
  Region lists[4];
  uint16_t lengths[4];
  uint16_t valid_bits;
  bool stops_when_one_ends;
  int32_t times;
};
void merge_pairs(const Call& call, ElementType type, const Region& dst, const Merge& merge);

// How many pairs the latest merge took from each list.
struct MergedCounts {
  uint16_t of[4];
};
MergedCounts merged_counts(const Call& call);

void split_pairs(const Call& call, ElementType type, const Region& scores, const Region& indices,
                 const Region& pairs, int64_t groups);

}  // namespace belay
