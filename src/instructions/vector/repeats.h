#pragma once

#include "belay/device/footprint.h"
#include "belay/instructions/coverage.h"
#include "instructions/vector/registers.h"

namespace belay {

// The lanes of a vector instruction: repeats of equal length, the last perhaps cut short, under one mask.
//
//   const Repeats repeats = resolve(call, coverage, bits_of(type));
//   if (repeats.is_empty()) return;
//   issue(call, Pipe::V, repeats.count, {reads("src", src, repeats.footprint(bits_of(type), strides)), ...
struct Repeats {
  uint64_t count;  // Lanes in all, masked ones included. A count form has this many elements.
  uint64_t times;
  uint32_t lanes;  // In a whole repeat.
  bool is_masked;
  bool is_contiguous;  // A count form: strides do not apply.
  LaneMask mask;       // No bit is set from `lanes` on.

  bool is_empty() const { return count == 0; }

  // Of an operand with elements of `bits`. One narrower than the widest has fewer blocks in a repeat.
  Footprint footprint(unsigned bits, Strides strides) const {
    return is_contiguous ? Footprint::dense((count * bits + 7) / 8) : strided_footprint(bits, strides);
  }

  // Lanes up to the mask's last set bit, and whether all of them are set.
  uint32_t span() const;
  bool is_leading() const;

 private:
  Footprint strided_footprint(unsigned bits, Strides strides) const;
};

// `count` unmasked lanes, in repeats that fit elements of `widest_bits`.
Repeats unmasked_repeats(uint64_t count, unsigned widest_bits, bool is_contiguous);

// Applies and updates the mask registers as the card does. The result is empty if there is nothing to do: no
// lanes, a bad parameter (which is reported), or a cube core, which skips vector instructions.
Repeats resolve(const Call& call, const Coverage& coverage, unsigned widest_bits);

}  // namespace belay
