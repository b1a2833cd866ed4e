#pragma once

#include <span>

#include "instructions/vector/repeats.h"
#include "numerics/formula.h"

namespace belay {

// Where the lanes of one operand lie.
struct LaneStream {
  std::byte* data;
  uint32_t block_stride;  // In bytes, like the next.
  uint32_t repeat_stride;
  uint8_t bits;
  bool is_scalar;
};

// How a destination's bytes relate to those of the sources.
enum class Overlap : uint8_t {
  Harmless,       // No lane overwrites what a later one reads.
  Accumulating,   // Each repeat works in place, and may read what an earlier one wrote.
  Unpredictable,  // A repeat must read all of its sources before it writes.
};

// Applies `formula` to strided or masked streams, as the card would repeat by repeat.
void run_repeats(const Formula& formula, const Repeats& repeats, Overlap overlap,
                 const LaneStream& destination, std::span<const LaneStream> sources);

}  // namespace belay
