#include "instructions/vector/repeats.h"

#include <algorithm>
#include <bit>

#include "belay/support/arithmetic.h"
#include "device/fault.h"

namespace belay {
namespace {

constexpr int64_t kMaxCount = INT32_MAX;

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

Repeats unmasked_repeats(uint64_t count, unsigned widest_bits, bool is_contiguous) {
  // Widths are powers of two, and every instruction comes this way: shift rather than divide.
  const int log2_lanes = std::countr_zero(8 * kRepeatBytes) - std::countr_zero(std::max(widest_bits, 8u));
  const uint32_t lanes = 1u << log2_lanes;
  const auto ones_if = [](bool holds) { return -uint64_t{holds}; };
  const LaneMask all = {{~uint64_t{0} >> (64 - std::min(lanes, 64u)), ones_if(lanes > 64),
                         ones_if(lanes > 128), ones_if(lanes > 128)}};
  return {count, (count + lanes - 1) >> log2_lanes, lanes, false, is_contiguous, all};
}

Repeats resolve(const Call& call, const Coverage& coverage, unsigned widest_bits) {
  const auto nothing = [&] { return unmasked_repeats(0, widest_bits, true); };
  if (call.core->id().kind == CoreKind::Cube) return nothing();
  VectorRegisters& registers = vector_registers(call);

  if (coverage.form == Coverage::Form::Count) {
    // The A2 runs a count form in counter mode, and then restores the defaults.
    if (call.core->chip().arch == Arch::Dav2201) {
      registers.set_counting(false);
      registers.mask = kAllLanes;
    }
    if (!require_range(call, "count", coverage.count, 0, kMaxCount)) return nothing();
    return unmasked_repeats(coverage.count, widest_bits, true);
  }

  Repeats repeats = unmasked_repeats(0, widest_bits, false);
  if (coverage.form == Coverage::Form::Mask) {
    if (!require_range(call, "mask", static_cast<int64_t>(coverage.mask.lanes), 0, INT64_MAX))
      return nothing();
    load_mask(registers, coverage.mask, repeats.lanes);
  }
  if (registers.is_counting()) {
    const uint64_t count = registers.mask.words[0];
    if (!require(call, count <= kMaxCount,
                 "the mask register holds {:#x}, which in counter mode is the count", count))
      return nothing();
    return unmasked_repeats(count, widest_bits, false);
  }
  if (!require_range(call, "repeatTime", coverage.count, 0, kMaxCount)) return nothing();
  repeats.times = coverage.count;
  repeats.count = repeats.times * repeats.lanes;
  apply_mask(repeats, registers.mask);
  return repeats;
}

}  // namespace belay
