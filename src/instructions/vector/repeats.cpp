#include "instructions/vector/repeats.h"

#include <algorithm>
#include <bit>

#include "belay/support/arithmetic.h"
#include "device/fault.h"

namespace belay {
namespace {

unsigned lanes_set(const LaneMask& mask) {
  unsigned count = 0;
  for (const uint64_t word : mask.words) count += std::popcount(word);
  return count;
}

// Elements of 4 bits are masked a byte at a time, by the bit of the first.
LaneMask even_lanes(const LaneMask& mask) {
  LaneMask even{};
  for (unsigned pair = 0; pair < 128; ++pair)
    even.words[pair / 64] |= uint64_t{mask[2 * pair]} << (pair % 64);
  return even;
}

void load_mask(VectorRegisters& registers, MaskArgument mask, unsigned lanes) {
  if (mask.bits) {
    // The array need hold no more words than a repeat has lanes for.
    registers.mask = {};
    std::copy_n(mask.bits, registers.is_counting() ? 1 : ceil_div(lanes, 64), registers.mask.words);
  } else {
    registers.mask = registers.is_counting() ? LaneMask{{mask.lanes}} : leading_lanes(mask.lanes);
  }
}

void apply_mask(Repeats& repeats, const LaneMask& mask) {
  for (int i = 0; i < 4; ++i) repeats.mask.words[i] &= mask.words[i];
  const unsigned active = lanes_set(repeats.mask);
  repeats.is_masked = active != repeats.lanes;
  if (active == 0) repeats.count = repeats.times = 0;
}

}  // namespace

uint32_t Repeats::span() const {
  for (int i = 3; i >= 0; --i)
    if (mask.words[i]) return 64 * i + std::bit_width(mask.words[i]);
  return 0;
}

bool Repeats::is_leading() const { return !is_masked || lanes_set(mask) == span(); }

Footprint Repeats::strided_footprint(unsigned bits, Strides strides) const {
  Footprint footprint = Footprint::dense(kBlockBytes);
  footprint.repeated(ceil_div(lanes * bits / 8, kBlockBytes), int64_t{strides.block} * kBlockBytes)
      .repeated(times, int64_t{strides.repeat} * kBlockBytes)
      .truncated(ceil_div(count * bits, 8));
  if (!is_masked) return footprint;
  return bits < 8 ? footprint.masked(even_lanes(mask), lanes / 2, 1)
                  : footprint.masked(mask, lanes, bits / 8);
}

Repeats resolve_repeat_form(const Call& call, const Coverage& coverage, unsigned widest_bits) {
  const auto nothing = [&] { return unmasked_repeats(0, widest_bits, true); };
  VectorRegisters& registers = vector_registers(call);
  Repeats repeats = unmasked_repeats(0, widest_bits, false);
  if (coverage.form == Coverage::Form::Mask) {
    if (!require_range(call, "mask", static_cast<int64_t>(coverage.mask.lanes), 0, INT64_MAX))
      return nothing();
    load_mask(registers, coverage.mask, repeats.lanes);
  }
  if (registers.is_counting()) {
    const uint64_t count = registers.mask.words[0];
    if (!require(call, count <= Repeats::kMaxCount,
                 "the mask register holds {:#x}, which in counter mode is the count", count))
      return nothing();
    return unmasked_repeats(count, widest_bits, false);
  }
  if (!require_range(call, "repeatTime", coverage.count, 0, Repeats::kMaxCount)) return nothing();
  repeats.times = coverage.count;
  repeats.count = repeats.times * repeats.lanes;
  apply_mask(repeats, registers.mask);
  return repeats;
}

}  // namespace belay
