// Routines that make their elements from nothing.

#include <algorithm>
#include <array>
#include <cstring>

#include "belay/numerics/float_formats.h"
#include "belay/routines/arrange.h"
#include "routines/staged.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "routines/generate_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
void count_up_in(size_t count, T* result, T first, T step) {
  const hn::ScalableTag<T> d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto values = hn::Add(hn::Set(d, first), hn::Mul(hn::Iota(d, i), hn::Set(d, step)));
    i + hn::Lanes(d) <= count ? hn::StoreU(values, d, result + i)
                              : hn::StoreN(values, d, result + i, count - i);
  }
}

// Floats are counted in float, and integers of under 64 bits in 32.
void count_up_here(ElementType type, size_t count, View result, uint64_t first, uint64_t step) {
  if (is_float(type))
    return count_up_in(count, result.row(), decode_float(type, first), decode_float(type, step));
  if (bits_of(type) == 64) return count_up_in(count, result.row<uint64_t>(), first, step);
  count_up_in<uint32_t>(count, result.row<uint32_t>(), first, step);
}

// Salmon and others, "Parallel random numbers: as easy as 1, 2, 3": Philox-4x32, a counter in each lane.
void philox_here(size_t count, uint32_t* result, std::array<uint32_t, 2> key, unsigned __int128 counter,
                 unsigned rounds, bool as_floats) {
  const hn::ScalableTag<uint32_t> d;
  const size_t lanes = hn::Lanes(d);
  const auto first_factor = hn::Set(d, 0xD2511F53), second_factor = hn::Set(d, 0xCD9E8D57);
  for (size_t done = 0; done < count; done += 4 * lanes, counter += lanes) {
    const auto word = [&](int index) HWY_ATTR { return hn::Set(d, uint32_t(counter >> 32 * index)); };
    auto a = hn::Add(word(0), hn::Iota(d, 0));
    const auto carries = hn::Lt(a, word(0));
    const auto carried = [&](int index) HWY_ATTR {
      return hn::IfThenElse(carries, hn::Set(d, uint32_t((counter + lanes) >> 32 * index)), word(index));
    };
    auto b = carried(1), c = carried(2), e = carried(3);
    for (uint32_t round = 0; round < rounds; ++round) {
      const auto next_a = hn::Xor3(hn::MulHigh(second_factor, c), b, hn::Set(d, key[0] + round * 0x9E3779B9));
      b = hn::Mul(second_factor, c);
      c = hn::Xor3(hn::MulHigh(first_factor, a), e, hn::Set(d, key[1] + round * 0xBB67AE85));
      e = hn::Mul(first_factor, a);
      a = next_a;
    }
    // The low 23 bits make a float in [1, 2).
    const auto finish = [&](auto bits) HWY_ATTR {
      const hn::RebindToFloat<decltype(d)> floats;
      const auto above_one =
          hn::BitCast(floats, hn::OrAnd(hn::Set(d, 0x3F800000), bits, hn::Set(d, 0x7FFFFF)));
      return as_floats ? hn::BitCast(d, hn::Sub(above_one, hn::Set(floats, 1))) : bits;
    };
    uint32_t tail[4 * hn::MaxLanes(d)];
    const bool fits = done + 4 * lanes <= count;
    hn::StoreInterleaved4(finish(a), finish(b), finish(c), finish(e), d, fits ? result + done : tail);
    if (!fits) std::copy_n(tail, count - done, result + done);
  }
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(count_up_here);
HWY_EXPORT(philox_here);

void count_up(const Call& call, const Rows& dst, uint64_t first, uint64_t step) {
  if (dst.columns == 0 || !require_range(call, "count", int32_t(dst.columns), 0, INT32_MAX)) return;
  const ElementType type = is_float(dst.type)       ? ElementType::F32
                           : bits_of(dst.type) < 32 ? ElementType::U32
                                                    : dst.type;
  issue_routine(call, type, {output("dst", dst)}, [=](View result) {
    HWY_DYNAMIC_DISPATCH(count_up_here)(dst.type, dst.columns, result, first, step);
  });
}

void philox(const Call& call, const Rows& dst, const uint32_t (&key)[2], const uint32_t (&counter)[4],
            unsigned rounds, uint32_t stride) {
  if (dst.rows == 0 || dst.columns == 0 ||
      !require(call, dst.rows == 1 || (dst.columns % 4 == 0 && stride % 4 == 0 && stride >= dst.columns),
               "column is {} and stride {}: both must be multiples of 4, and stride no less", dst.columns,
               stride))
    return;
  unsigned __int128 start;
  std::memcpy(&start, counter, sizeof start);
  issue_routine(call, dst.type, {output("dst", dst)}, [=, key = std::to_array(key)](View result) {
    for (uint64_t row = 0; row < dst.rows; ++row)
      HWY_DYNAMIC_DISPATCH(philox_here)(dst.columns, result.row<uint32_t>(row), key, start + row * stride / 4,
                                        rounds, is_float(dst.type));
  });
}

}  // namespace belay
#endif
