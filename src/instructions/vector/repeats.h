#pragma once

#include <bit>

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
  static constexpr int64_t kMaxCount = INT32_MAX;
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
inline Repeats unmasked_repeats(uint64_t count, unsigned widest_bits, bool is_contiguous) {
  // Widths are powers of two, and every instruction comes this way: shift and look up rather than divide.
  constexpr uint64_t kOnes = ~uint64_t{0};
  static constexpr LaneMask kWhole[] = {
      kAllLanes, {{kOnes, kOnes}}, {{kOnes}}, {{kOnes >> 32}}, {{kOnes >> 48}}};
  const int log2_bytes = std::countr_zero(std::max(widest_bits / 8, 1U));
  const int log2_lanes = std::countr_zero(kRepeatBytes) - log2_bytes;
  const uint32_t lanes = 1U << log2_lanes;
  return {count, (count + lanes - 1) >> log2_lanes, lanes, false, is_contiguous, kWhole[log2_bytes]};
}

Repeats resolve_repeat_form(const Call& call, const Coverage& coverage, unsigned widest_bits);

// The number of elements that a count form works on. Otherwise as below.
__attribute__((always_inline)) inline uint64_t resolve_count_form(const Call& call, int64_t count) {
  if (call.core->id().kind == CoreKind::Cube) return 0;
  // The A2 runs a count form in counter mode, and then restores the defaults.
  if (call.core->chip().arch == Arch::Dav2201) {
    VectorRegisters& registers = vector_registers(call);
    registers.set_counting(false);
    registers.mask = kAllLanes;
  }
  return require_range(call, "count", count, 0, Repeats::kMaxCount) ? count : 0;
}

// Applies and updates the mask registers as the card does. The result is empty if there is nothing to do: no
// lanes, a bad parameter (which is reported), or a cube core, which skips vector instructions.
__attribute__((always_inline)) inline Repeats resolve(const Call& call, const Coverage& coverage,
                                                      unsigned widest_bits) {
  if (coverage.form == Coverage::Form::Count)
    return unmasked_repeats(resolve_count_form(call, coverage.count), widest_bits, true);
  if (call.core->id().kind == CoreKind::Cube) return unmasked_repeats(0, widest_bits, true);
  return resolve_repeat_form(call, coverage, widest_bits);
}

}  // namespace belay
