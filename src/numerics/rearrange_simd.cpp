#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "numerics/rearrange.h"
#include "numerics/streaming.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/rearrange_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Axis = Rearrangement::Axis;

// The two innermost axes, which one call of a loop below covers.
struct Plane {
  uint64_t unit;
  Axis inner, outer;
  bool fetches_ahead = false;
};
using PlaneLoop = void (*)(std::byte* to, const std::byte* from, const Plane& plane);

// The side of a square that is transposed in registers.
constexpr uint64_t kTileBytes = 16;

// A `fixed_unit` of 0 leaves the size to run time.
template <size_t fixed_unit>
void move_units(std::byte* to, const std::byte* from, const Plane& plane) {
  const auto [unit, inner, outer, fetches_ahead] = plane;
  for (uint64_t row = 0; row < outer.count; ++row, to += outer.to, from += outer.from) {
    const auto move = [&](int64_t i) HWY_ATTR {
      std::memmove(to + i * inner.to, from + i * inner.from, fixed_unit ? fixed_unit : unit);
    };
    int64_t i = 0;
    if (fetches_ahead) {
      constexpr int64_t kGroup = 8;
      const bool scatters = inner.to != int64_t(unit);
      const int64_t step = scatters ? inner.to : inner.from;
      for (; i + kGroup <= int64_t(inner.count); i += kGroup) {
        fetch_ahead_of((scatters ? to : from) + i * step, kGroup * std::min<int64_t>(step, 64));
        for (int64_t j = 0; j < kGroup; ++j) move(i + j);
      }
    }
    HWY_UNROLL(4)
    for (; i < int64_t(inner.count); ++i) move(i);
  }
}

// Transposes units of about a cache line. Taking a few source rows at a time reads each of them in order.
template <size_t unit>
void transpose_units(std::byte* to, const std::byte* from, const Plane& plane) {
  constexpr int64_t kBand = 8;
  Plane band = plane;
  for (int64_t first = 0; first < int64_t(plane.inner.count); first += kBand) {
    band.inner.count = std::min<uint64_t>(kBand, plane.inner.count - first);
    move_units<unit>(to + first * plane.inner.to, from + first * plane.inner.from, band);
  }
}

// Fills each row with copies of one unit of any size, doubling what is there.
void repeat_units(std::byte* to, const std::byte* from, const Plane& plane) {
  const auto [unit, inner, outer, fetches_ahead] = plane;
  const uint64_t bytes = unit * inner.count;
  for (uint64_t row = 0; row < outer.count; ++row, to += outer.to, from += outer.from) {
    std::memmove(to, from, unit);
    for (uint64_t done = unit; done < bytes; done *= 2)
      std::memcpy(to + done, to, std::min(done, bytes - done));
  }
}

template <class T, size_t most_bytes>
void repeat_elements(std::byte* to, const std::byte* from, const Plane& plane) {
  const auto [unit, inner, outer, fetches_ahead] = plane;
  const hn::CappedTag<T, most_bytes / sizeof(T)> d;
  const hn::Repartition<uint8_t, decltype(d)> bytes;
  const uint64_t width = hn::Lanes(bytes), row_bytes = inner.count * sizeof(T);
  // A short row may spill into the rows after it if they follow without a gap: they are written later.
  const std::byte* spill_limit = outer.to == int64_t(row_bytes) ? to + outer.count * row_bytes : nullptr;
  for (uint64_t row = 0; row < outer.count; ++row, to += outer.to, from += outer.from) {
    T element;
    std::memcpy(&element, from, sizeof element);
    const auto copies = hn::BitCast(bytes, hn::Set(d, element));
    auto* out = reinterpret_cast<uint8_t*>(to);
    if (row_bytes >= width) {
      for (uint64_t i = 0; i + width < row_bytes; i += width) hn::StoreU(copies, bytes, out + i);
      hn::StoreU(copies, bytes, out + row_bytes - width);
    } else if (to + width <= spill_limit) {
      hn::StoreU(copies, bytes, out);
    } else {
      hn::StoreN(copies, bytes, out, row_bytes);
    }
  }
}

// Takes every second or fourth element. The last is left to the plain loop, since nothing need follow it.
template <class T, int step>
void thin_out(std::byte* to, const std::byte* from, const Plane& plane) {
  const auto [unit, inner, outer, fetches_ahead] = plane;
  const hn::ScalableTag<T> d;
  for (uint64_t row = 0; row < outer.count; ++row, to += outer.to, from += outer.from) {
    const auto* in = reinterpret_cast<const T*>(from);
    auto* out = reinterpret_cast<T*>(to);
    const auto evens = [&](const T* at) HWY_ATTR {
      return hn::ConcatEven(d, hn::LoadU(d, at + hn::Lanes(d)), hn::LoadU(d, at));
    };
    uint64_t i = 0;
    for (; i + hn::Lanes(d) < inner.count; i += hn::Lanes(d)) {
      const T* at = in + i * step;
      hn::StoreU(step == 2 ? evens(at) : hn::ConcatEven(d, evens(at + 2 * hn::Lanes(d)), evens(at)), d,
                 out + i);
    }
    for (; i < inner.count; ++i) std::memmove(out + i, in + i * step, sizeof(T));
  }
}

// The reverse, for any short step. It is for targets that can store chosen bytes of a vector.
void spread_out(std::byte* to, const std::byte* from, const Plane& plane) {
  const hn::ScalableTag<uint8_t> d;
  constexpr int64_t kBytes = hn::MaxLanes(d), kLoadedBytes = 16;
  constexpr uint8_t kGap = 0x80;
  const auto [unit, inner, outer, fetches_ahead] = plane;
  const int64_t loaded = kLoadedBytes / unit,
                each = std::min<int64_t>(loaded, (kBytes - unit) / inner.to + 1);
  uint8_t sources[kBytes];
  std::ranges::fill(sources, kGap);
  for (int64_t i = 0; i < each; ++i)
    std::iota(sources + i * inner.to, sources + i * inner.to + unit, i * unit);
  const auto shuffle = hn::LoadU(d, sources);
  const auto is_stored = hn::Ne(shuffle, hn::Set(d, kGap));
  for (uint64_t row = 0; row < outer.count; ++row, to += outer.to, from += outer.from) {
    int64_t i = 0;
    for (; i + loaded <= int64_t(inner.count); i += each) {
      if (fetches_ahead) fetch_ahead_of(to + i * inner.to, 1);
      const auto units = hn::LoadDup128(d, reinterpret_cast<const uint8_t*>(from + i * unit));
      hn::BlendedStore(hn::TableLookupBytes(units, shuffle), is_stored, d,
                       reinterpret_cast<uint8_t*>(to + i * inner.to));
    }
    for (; i < int64_t(inner.count); ++i) std::memcpy(to + i * inner.to, from + i * unit, unit);
  }
}

// For short rows that follow each other in the destination. One shuffle of two vectors gives several rows.
// The unit and the source's strides are multiples of T, and a row's source fits the two vectors.
template <class T>
void shuffle_rows(std::byte* to, const std::byte* from, const Plane& plane) {
  const hn::ScalableTag<T> d;
  constexpr int64_t kSize = sizeof(T), kLanes = hn::MaxLanes(d);
  const auto [unit, inner, outer, fetches_ahead] = plane;
  const int64_t reach = (inner.count - 1) * inner.from + unit;
  const int64_t rows_each =
      std::min(kLanes * kSize / outer.to, (2 * kLanes * kSize - reach) / outer.from + 1);
  T sources[kLanes] = {}, *next = sources;
  for (int64_t row = 0; row < rows_each; ++row)
    for (uint64_t i = 0; i < inner.count; ++i)
      for (uint64_t byte = 0; byte < unit; byte += kSize)
        *next++ = (row * outer.from + i * inner.from + byte) / kSize;
  const auto shuffle = hn::SetTableIndices(d, sources);

  const auto* in = reinterpret_cast<const T*>(from);
  auto* out = reinterpret_cast<T*>(to);
  const int64_t in_step = rows_each * outer.from / kSize, out_step = rows_each * outer.to / kSize;
  int64_t in_left = ((outer.count - 1) * outer.from + reach) / kSize,
          out_left = outer.count * outer.to / kSize;
  for (; out_left > 0; in += in_step, in_left -= in_step, out += out_step, out_left -= out_step) {
    if (in_left >= 2 * kLanes && out_left >= kLanes) [[likely]] {
      if (fetches_ahead) fetch_ahead_of(in, 2 * d.MaxBytes());
      hn::StoreU(hn::TwoTablesLookupLanes(d, hn::LoadU(d, in), hn::LoadU(d, in + kLanes), shuffle), d, out);
    } else {
      const auto second = hn::LoadN(d, in + kLanes, std::max<int64_t>(in_left - kLanes, 0));
      hn::StoreN(hn::TwoTablesLookupLanes(d, hn::LoadN(d, in, in_left), second, shuffle), d, out, out_left);
    }
  }
}

// The same for long rows, whose units it takes for the short ones.
template <class T>
void shuffle_units(std::byte* to, const std::byte* from, const Plane& plane) {
  const auto [unit, inner, outer, fetches_ahead] = plane;
  for (uint64_t row = 0; row < outer.count; ++row, to += outer.to, from += outer.from)
    shuffle_rows<T>(to, from, {unit, {1, int64_t(unit), 0}, inner, fetches_ahead});
}

// Null unless a shuffle would give at least two rows at a time, and often enough to repay setting it up.
PlaneLoop shuffle_for(const Plane& plane) {
  constexpr int64_t kVectorBytes = hn::MaxLanes(hn::ScalableTag<uint8_t>());
  const auto [unit, inner, outer, fetches_ahead] = plane;
  const auto suits = [](const Axis& rows, int64_t row_bytes, int64_t reach) {
    return rows.to == row_bytes && 2 * row_bytes <= kVectorBytes && rows.from > 0 &&
           rows.from + reach <= 2 * kVectorBytes &&
           int64_t(rows.count) * std::min(rows.from, rows.to) >= 4 * kVectorBytes;
  };
  if (inner.to != int64_t(unit) || inner.from < 0) return nullptr;
  if (suits(outer, inner.count * unit, (inner.count - 1) * inner.from + unit)) {
    const int zeros = std::countr_zero(unit | inner.from | outer.from);
    return zeros == 0 ? shuffle_rows<uint8_t> : zeros == 1 ? shuffle_rows<uint16_t> : shuffle_rows<uint32_t>;
  }
  const bool is_element = std::has_single_bit(unit) && unit <= 8;
  const bool thins_out = inner.from == int64_t(2 * unit) || inner.from == int64_t(4 * unit);
  // A transposition reads each line once, where this would read it again for every row.
  const bool transposes = outer.from == int64_t(unit) && outer.count * unit >= 2 * kTileBytes;
  if ((is_element && (thins_out || transposes)) || !suits(inner, unit, unit)) return nullptr;
  const int zeros = std::countr_zero(unit | inner.from);
  return zeros == 0 ? shuffle_units<uint8_t> : zeros == 1 ? shuffle_units<uint16_t> : shuffle_units<uint32_t>;
}

// Weaves two, three or four rows into one.
template <class T, int strands>
void weave(std::byte* to, const std::byte* from, const Plane& plane) {
  const hn::ScalableTag<T> d;
  uint64_t i = 0;
  const auto strand = [&](int which) HWY_ATTR {
    return hn::LoadU(d, reinterpret_cast<const T*>(from + which * plane.inner.from) + i);
  };
  for (; i + hn::Lanes(d) <= plane.outer.count; i += hn::Lanes(d)) {
    T* out = reinterpret_cast<T*>(to) + strands * i;
    if constexpr (strands == 2) hn::StoreInterleaved2(strand(0), strand(1), d, out);
    if constexpr (strands == 3) hn::StoreInterleaved3(strand(0), strand(1), strand(2), d, out);
    if constexpr (strands == 4) hn::StoreInterleaved4(strand(0), strand(1), strand(2), strand(3), d, out);
  }
  Plane rest = plane;
  rest.outer.count -= i;
  move_units<sizeof(T)>(to + strands * i * sizeof(T), from + i * sizeof(T), rest);
}

template <int block = 0, class V>
HWY_INLINE void store_blocks(V vector, std::byte* to, int64_t stride) {
  using T = hn::TFromV<V>;
  hn::StoreU(hn::ExtractBlock<block>(vector), hn::Full128<T>(), reinterpret_cast<T*>(to));
  if constexpr (block + 1 < hn::DFromV<V>().MaxBlocks()) store_blocks<block + 1>(vector, to + stride, stride);
}

// Transposes as many square tiles, side by side in the source, as a vector has blocks.
template <class D, class T = hn::TFromD<D>>
HWY_INLINE void transpose_tiles(D d, std::byte* to, int64_t to_stride, const std::byte* from,
                                int64_t from_stride) {
  constexpr int kSide = kTileBytes / sizeof(T);
  hn::Vec<D> rows[kSide], woven[kSide];
  HWY_UNROLL(16)
  for (int i = 0; i < kSide; ++i) rows[i] = hn::LoadU(d, reinterpret_cast<const T*>(from + i * from_stride));
  HWY_UNROLL(4)
  for (int round = 1; round < kSide; round *= 2) {
    HWY_UNROLL(8)
    for (int i = 0; i < kSide / 2; ++i) {
      woven[2 * i] = hn::InterleaveLower(d, rows[i], rows[i + kSide / 2]);
      woven[2 * i + 1] = hn::InterleaveUpper(d, rows[i], rows[i + kSide / 2]);
    }
    std::copy_n(woven, kSide, rows);
  }
  HWY_UNROLL(16)
  for (int i = 0; i < kSide; ++i) store_blocks(rows[i], to + i * to_stride, kSide * to_stride);
}

// The destination is contiguous along the inner axis and the source along the outer. Edge tiles overlap.
template <class D>
void transpose(std::byte* to, const std::byte* from, const Plane& plane) {
  constexpr int64_t kSide = kTileBytes / sizeof(hn::TFromD<D>), kRows = hn::MaxLanes(D()), kBand = 32;
  const auto [unit, inner, outer, fetches_ahead] = plane;
  const int64_t rows = outer.count, columns = inner.count;
  for (int64_t band = 0; band < columns; band += kBand)
    for (int64_t row = 0; row < rows; row += kRows)
      for (int64_t column = band; column < std::min(band + kBand, columns); column += kSide) {
        const int64_t r = std::min(row, rows - kRows), c = std::min(column, columns - kSide);
        transpose_tiles(D(), to + r * outer.to + c * inner.to, outer.to,
                        from + c * inner.from + r * outer.from, inner.from);
      }
}

template <class T>
PlaneLoop loop_for_elements(const Plane& plane) {
  constexpr int64_t kSize = sizeof(T);
  if (plane.inner.to != kSize) {
    const bool spreads_out = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3 && kSize <= 2 &&
                             plane.inner.from == kSize && kSize < plane.inner.to && plane.inner.to <= 16 &&
                             plane.inner.count >= 128;
    return spreads_out ? spread_out : move_units<kSize>;
  }
  if (plane.inner.from == 0)
    return plane.inner.count * kSize >= 64 ? repeat_elements<T, 64> : repeat_elements<T, 32>;
  if (plane.inner.count <= 4 && plane.outer.to == int64_t(plane.inner.count) * kSize &&
      plane.outer.from == kSize)
    return plane.inner.count == 2 ? weave<T, 2> : plane.inner.count == 3 ? weave<T, 3> : weave<T, 4>;
  if (plane.inner.from == 2 * kSize) return thin_out<T, 2>;
  if (plane.inner.from == 4 * kSize) return thin_out<T, 4>;
  const bool fills_a_tile = std::min(plane.inner.count, plane.outer.count) * kSize >= kTileBytes;
  if (plane.outer.from != kSize || !fills_a_tile) return move_units<kSize>;
  // Rows that lie far apart evict each other from the cache, so each of their lines is best read only once.
  using Whole = hn::ScalableTag<T>;
  const bool reads_whole =
      plane.outer.count >= hn::MaxLanes(Whole()) && std::abs(plane.inner.from) >= std::abs(plane.outer.to);
  return reads_whole ? transpose<Whole> : transpose<hn::Full128<T>>;
}

PlaneLoop loop_for(const Plane& plane) {
  if (const PlaneLoop shuffle = shuffle_for(plane)) return shuffle;
  switch (plane.unit) {
    case 1:
      return loop_for_elements<uint8_t>(plane);
    case 2:
      return loop_for_elements<uint16_t>(plane);
    case 4:
      return loop_for_elements<uint32_t>(plane);
    case 8:
      return loop_for_elements<uint64_t>(plane);
    case 32:
      return plane.outer.from == 32 ? transpose_units<32> : move_units<32>;
    case 64:
      return plane.outer.from == 64 ? transpose_units<64> : move_units<64>;
    default:
      return plane.inner.from == 0 && plane.inner.to == int64_t(plane.unit) ? repeat_units : move_units<0>;
  }
}

void for_each_plane(std::byte* to, const std::byte* from, std::span<const Axis> others, const Plane& plane,
                    PlaneLoop loop) {
  if (others.empty()) return loop(to, from, plane);
  const Axis& axis = others.back();
  for (uint64_t i = 0; i < axis.count; ++i, to += axis.to, from += axis.from)
    for_each_plane(to, from, others.first(others.size() - 1), plane, loop);
}

void rearrange(std::byte* to, const std::byte* from, const Rearrangement& layout) {
  Axis axes[Rearrangement::kMaxAxes];
  axes[0] = axes[1] = {1, 0, 0};
  Axis* end = std::max(std::ranges::copy(layout.axes(), axes).out, axes + 2);
  Axis* contiguous =
      std::find_if(axes + 1, end, [&](const Axis& a) { return a.from == int64_t(layout.unit()); });
  if (contiguous != end && axes[0].from != 0) std::swap(axes[1], *contiguous);
  const Plane plane{layout.unit(), axes[0], axes[1], layout.fetches_ahead()};
  for_each_plane(to, from, {axes + 2, end}, plane, loop_for(plane));
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(rearrange);

void Rearrangement::run(std::byte* to, const std::byte* from) const {
  if (unit_ != 0) HWY_DYNAMIC_DISPATCH(rearrange)(to, from, *this);
}

}  // namespace belay
#endif
