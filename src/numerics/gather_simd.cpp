#include <bit>
#include <cstring>

#include "numerics/gather.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/gather_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

OffsetSummary summarize_here(std::span<const uint32_t> offsets) {
  const hn::ScalableTag<uint32_t> d;
  const auto first = hn::Set(d, offsets[0]);
  auto lowest = first, highest = first, bits = first;
  for (size_t i = 0; i < offsets.size(); i += hn::Lanes(d)) {
    const size_t left = offsets.size() - i;
    const auto lanes =
        left >= hn::Lanes(d) ? hn::LoadU(d, &offsets[i]) : hn::LoadNOr(first, d, &offsets[i], left);
    lowest = hn::Min(lowest, lanes);
    highest = hn::Max(highest, lanes);
    bits = hn::Or(bits, lanes);
  }
  for (size_t left = hn::Lanes(d); left > 1; left /= 2)
    bits = hn::Or(hn::ConcatEven(d, bits, bits), hn::ConcatOdd(d, bits, bits));
  return {hn::ReduceMin(d, lowest), hn::ReduceMax(d, highest), hn::GetLane(bits)};
}

template <class T>
size_t compress_elements(size_t count, std::byte* destination, const std::byte* source,
                         const std::byte* bits) {
  const hn::CappedTag<T, 64> d;
  const auto* in = reinterpret_cast<const T*>(source);
  auto* out = reinterpret_cast<T*>(destination);
  for (size_t first = 0; first < count; first += 64) {
    uint64_t word;
    std::memcpy(&word, bits + first / 8, sizeof word);
    if (count - first < 64) word &= (uint64_t{1} << (count - first)) - 1;
    for (size_t i = 0; i < 64 && word >> i; i += hn::Lanes(d)) {
      const uint64_t lanes = word >> i;
      out += hn::CompressBitsStore(hn::LoadU(d, in + first + i), reinterpret_cast<const uint8_t*>(&lanes), d,
                                   out);
    }
  }
  return out - reinterpret_cast<T*>(destination);
}

size_t compress_here(unsigned element_bytes, size_t count, std::byte* destination, const std::byte* source,
                     const std::byte* bits) {
  const auto loop = element_bytes == 1   ? compress_elements<uint8_t>
                    : element_bytes == 2 ? compress_elements<uint16_t>
                                         : compress_elements<uint32_t>;
  return loop(count, destination, source, bits);
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {
namespace {

// Plain moves keep up with the CPUs' gather and scatter instructions, which exist for few sizes anyway.
template <size_t unit, bool gathers>
void move_units(std::span<const uint32_t> offsets, std::byte* to, const std::byte* from) {
  HWY_UNROLL(8)
  for (size_t i = 0; i < offsets.size(); ++i)
    std::memmove(to + (gathers ? i * unit : offsets[i]), from + (gathers ? offsets[i] : i * unit), unit);
}

template <bool gathers>
constexpr decltype(&move_units<1, gathers>) kMoves[] = {move_units<1, gathers>,  move_units<2, gathers>,
                                                        move_units<4, gathers>,  move_units<8, gathers>,
                                                        move_units<16, gathers>, move_units<32, gathers>};

}  // namespace

HWY_EXPORT(summarize_here);
HWY_EXPORT(compress_here);

OffsetSummary summarize(std::span<const uint32_t> offsets) {
  return HWY_DYNAMIC_DISPATCH(summarize_here)(offsets);
}

void gather(unsigned unit, std::span<const uint32_t> offsets, std::byte* destination, const std::byte* base) {
  kMoves<true>[std::countr_zero(unit)](offsets, destination, base);
}

void scatter(unsigned unit, std::span<const uint32_t> offsets, std::byte* base, const std::byte* source) {
  kMoves<false>[std::countr_zero(unit)](offsets, base, source);
}

size_t compress(unsigned element_bytes, size_t count, std::byte* destination, const std::byte* source,
                const std::byte* bits) {
  return HWY_DYNAMIC_DISPATCH(compress_here)(element_bytes, count, destination, source, bits);
}

}  // namespace belay
#endif
