#pragma once

// What a warp's threads compute together.

#include "belay/instructions/simt/threads.h"
#include "belay/numerics/numbers.h"

namespace belay::simt {

// The value in lane `source`, or the caller's own if that is not one of the `count` lanes from `first` on.
template <class T>
T shuffle(T value, int64_t source, uint32_t first, uint32_t count, Place place) {
  const uint64_t* const values = meet_warp(raw_bits(value), place);
  const bool is_inside = first <= source && source < first + count && source < kWarpSize;
  return from_raw_bits<T>(values[is_inside ? static_cast<uint32_t>(source) : lane()]);
}

// The first lane of the caller's group of `width` lanes.
inline uint32_t first_lane(uint32_t width) { return lane() & -width; }

template <class T, T (*combine)(T, T), uint32_t count>
BELAY_API T reduce_all(const uint64_t* values) {
  if constexpr (count == 1) {
    return from_raw_bits<T>(*values);
  } else {
    return combine(reduce_all<T, combine, count / 2>(values),
                   reduce_all<T, combine, count / 2>(values + count / 2));
  }
}

// Combines the values of the lanes present, neighbours first.
template <class T, T (*combine)(T, T)>
void reduce_lanes(uint64_t* values, uint32_t present) {
  if (present == ~0U) return void(values[0] = raw_bits(reduce_all<T, combine, kWarpSize>(values)));
  for (uint32_t step = 1; step < kWarpSize; step *= 2) {
    for (uint32_t low = 0, high = step; low < kWarpSize; low += 2 * step, high += 2 * step) {
      if ((present >> high & 1) == 0) continue;
      const T other = from_raw_bits<T>(values[high]);
      values[low] = raw_bits<T>(present >> low & 1 ? combine(from_raw_bits<T>(values[low]), other) : other);
      present |= 1U << low;
    }
  }
}

template <class T, T (*combine)(T, T)>
T reduce_warp(T value, Place place) {
  return from_raw_bits<T>(*meet_warp<reduce_lanes<T, combine>>(raw_bits(value), place));
}

template <class T>
T sum_of(T a, T b) {
  return a + b;
}

// Gives a bit for each lane present whose value is not zero.
void count_votes(uint64_t* values, uint32_t present);

// The lane of the `rank`th member.
inline uint32_t nth_lane(uint32_t members, uint32_t rank) {
  for (; rank > 0; --rank) members &= members - 1;
  return __builtin_ctz(members);
}

// The bits of `lanes` that belong to members, by rank.
inline uint32_t by_rank(uint32_t lanes, uint32_t members) {
  uint32_t packed = 0;
  for (uint32_t rank = 0; members != 0; members &= members - 1, ++rank) {
    packed |= uint32_t{(lanes & members & -members) != 0} << rank;
  }
  return packed;
}

}  // namespace belay::simt
