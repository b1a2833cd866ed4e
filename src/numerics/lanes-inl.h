// Elements in memory as SIMD lanes, and the loop around an operation on them.

#include <bit>

#include "numerics/loop_body.h"

#if defined(BELAY_NUMERICS_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BELAY_NUMERICS_LANES_INL_H
#undef BELAY_NUMERICS_LANES_INL_H
#else
#define BELAY_NUMERICS_LANES_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Whether SIMD code computes on the type as it is, or after widening to float.
constexpr bool has_lanes(ElementType type) {
  return (is_integer(type) && type != ElementType::I4) || (is_float(type) && bits_of(type) >= 16);
}

template <ElementType type>
using LaneOf =
    std::conditional_t<is_float(type), std::conditional_t<type == ElementType::F64, double, float>,
                       std::conditional_t<is_signed_integer(type), hwy::SignedFromSize<bytes_of(type)>,
                                          hwy::UnsignedFromSize<bytes_of(type)>>>;

template <ElementType type>
using TagOf = hn::ScalableTag<LaneOf<type>>;

// From the bits of 16-bit floats.
template <ElementType type, class V>
HWY_INLINE auto widen(V bits) {
  using Stored = std::conditional_t<type == ElementType::F16, hwy::float16_t, hwy::bfloat16_t>;
  const hn::Rebind<float, hn::DFromV<V>> d;
  const auto wide = hn::PromoteTo(d, hn::BitCast(hn::Rebind<Stored, decltype(d)>(), bits));
  if constexpr (type == ElementType::BF16 || HWY_TARGET <= HWY_AVX2) return wide;
  // Without an instruction for it, Highway reads infinity and NaN as large numbers.
  const auto is_special = hn::Ge(hn::Abs(wide), hn::Set(d, 65536));
  return hn::IfThenElse(is_special, hn::Or(wide, hn::Set(d, __builtin_inff())), wide);
}

// Loads as many elements as `d` has lanes.
template <ElementType type, class D>
HWY_INLINE auto load(D, const std::byte* from) {
  const hn::Rebind<LaneOf<type>, D> d;
  if constexpr (is_float16(type)) {
    return widen<type>(hn::LoadU(hn::Rebind<uint16_t, D>(), reinterpret_cast<const uint16_t*>(from)));
  } else {
    return hn::LoadU(d, reinterpret_cast<const LaneOf<type>*>(from));
  }
}

// Highway's own conversion may use an instruction that flushes subnormals.
template <class V>
HWY_INLINE auto bfloat16_bits(V value) {
  const hn::RebindToUnsigned<hn::DFromV<V>> du;
  const auto bits = hn::BitCast(du, value);
  const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(du, 1));
  const auto rounded = hn::ShiftRight<16>(hn::Add(hn::Add(bits, odd), hn::Set(du, 0x7FFF)));
  const auto kept = hn::IfThenElse(hn::RebindMask(du, hn::IsNaN(value)), hn::Set(du, 0x7FFF), rounded);
  return hn::TruncateTo(hn::Rebind<uint16_t, decltype(du)>(), kept);
}

// Rounds to nearest if the type is narrower than its lanes.
template <ElementType type, class V>
HWY_INLINE void store(V value, std::byte* to) {
  using D = hn::DFromV<V>;
  if constexpr (type == ElementType::F16) {
    const hn::Rebind<uint16_t, D> d16;
    const auto narrow = hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), value);
    hn::StoreU(hn::BitCast(d16, narrow), d16, reinterpret_cast<uint16_t*>(to));
  } else if constexpr (type == ElementType::BF16) {
    hn::StoreU(bfloat16_bits(value), hn::Rebind<uint16_t, D>(), reinterpret_cast<uint16_t*>(to));
  } else {
    hn::StoreU(value, D(), reinterpret_cast<hn::TFromV<V>*>(to));
  }
}

// Integer lanes in another width: extended by their own sign, or cut to their low bits.
template <class To, class V>
HWY_INLINE auto resize(V value) {
  using From = hn::TFromV<V>;
  using D = hn::DFromV<V>;
  const hn::Rebind<To, D> d;
  if constexpr (sizeof(To) > sizeof(From)) {
    using Wide = std::conditional_t<std::is_signed_v<From>, hwy::MakeSigned<To>, hwy::MakeUnsigned<To>>;
    return hn::BitCast(d, hn::PromoteTo(hn::Rebind<Wide, D>(), value));
  } else if constexpr (sizeof(To) < sizeof(From)) {
    return hn::BitCast(d, hn::TruncateTo(hn::RebindToUnsigned<decltype(d)>(),
                                         hn::BitCast(hn::RebindToUnsigned<D>(), value)));
  } else {
    return hn::BitCast(d, value);
  }
}

// A Step has kLanes, kResultBits, kSourceBits[3] and run(result, a, b, c, mode).
template <class Step>
void run_steps(size_t steps, std::byte* destination, const Cursor* sources, LoopMode mode) {
  Cursor a = sources[0];
  Cursor b = Step::kSourceBits[1] ? sources[1] : Cursor{};
  Cursor c = Step::kSourceBits[2] ? sources[2] : Cursor{};
#pragma clang loop unroll(disable) vectorize(disable)
  for (; steps; --steps) {
    Step::run(destination, a.data, b.data, c.data, mode);
    destination += Step::kLanes * Step::kResultBits / 8;
    a.data += a.stride;
    b.data += b.stride;
    c.data += c.stride;
  }
}

template <class Step>
constexpr LoopBody kBodyOf = {&run_steps<Step>,
                              std::countr_zero(Step::kLanes),
                              Step::kResultBits,
                              {Step::kSourceBits[0], Step::kSourceBits[1], Step::kSourceBits[2]}};

// For a Step of two sources, of one width with its result.
template <class Step>
void run_rows(size_t rows, size_t lanes, const Rows& result, const Rows& a, const Rows& b, LoopMode mode) {
  using Bits = hwy::UnsignedFromSize<Step::kResultBits / 8>;
  constexpr size_t kStepBytes = Step::kLanes * sizeof(Bits);
  const hn::CappedTag<Bits, Step::kLanes> d;
  const size_t bytes = lanes * sizeof(Bits), last = bytes - kStepBytes;

  const auto walk = [&]<bool a_is_scalar, bool b_is_scalar>(Rows to, Rows x, Rows y) HWY_ATTR {
    HWY_ALIGN std::byte x_copies[kStepBytes], y_copies[kStepBytes], held[kStepBytes];
    const auto spread = [&](const std::byte* element, std::byte* copies) HWY_ATTR {
      Bits bits;
      hwy::CopyBytes<sizeof bits>(element, &bits);
      hn::StoreU(hn::Set(d, bits), d, reinterpret_cast<Bits*>(copies));
    };
    const auto step = [&](std::byte* into, size_t at) HWY_ATTR {
      Step::run(into, a_is_scalar ? x_copies : x.data + at, b_is_scalar ? y_copies : y.data + at, nullptr,
                mode);
    };
#pragma clang loop unroll(disable)
    for (; rows > 0; --rows, to.data += to.pitch, x.data += x.pitch, y.data += y.pitch) {
      if constexpr (a_is_scalar) spread(x.data, x_copies);
      if constexpr (b_is_scalar) spread(y.data, y_copies);
      size_t at = 0;
#pragma clang loop unroll(disable) vectorize(disable)
      for (; at + kStepBytes <= last; at += kStepBytes) step(to.data + at, at);
      // The last step may overlap the one before, which may overwrite its sources.
      step(held, last);
      if (at < last) step(to.data + at, at);
      hwy::CopyBytes<kStepBytes>(held, to.data + last);
    }
  };
  if (a.is_scalar) return walk.template operator()<true, false>(result, a, b);
  b.is_scalar ? walk.template operator()<false, true>(result, a, b)
              : walk.template operator()<false, false>(result, a, b);
}

// The Step that takes `arity` sources of one type through Function::apply(mode, lanes...).
template <ElementType to, ElementType from, unsigned arity, class Function>
struct MapStep {
  using D = TagOf<(sizeof(LaneOf<to>) > sizeof(LaneOf<from>) ? to : from)>;
  static constexpr size_t kLanes = hn::MaxLanes(D());
  static constexpr uint8_t kResultBits = bits_of(to);
  static constexpr uint8_t kSourceBits[] = {bits_of(from), arity > 1 ? bits_of(from) : 0,
                                            arity > 2 ? bits_of(from) : 0};

  template <class Tag = D>
  static HWY_INLINE void run(std::byte* result, const std::byte* a, const std::byte* b, const std::byte* c,
                             LoopMode mode, Tag d = {}) {
    if constexpr (arity == 1) {
      store<to>(Function::apply(mode, load<from>(d, a)), result);
    } else if constexpr (arity == 2) {
      store<to>(Function::apply(mode, load<from>(d, a), load<from>(d, b)), result);
    } else {
      store<to>(Function::apply(mode, load<from>(d, a), load<from>(d, b), load<from>(d, c)), result);
    }
  }
};

// For the few operations that a target has no instructions for.
template <class Function, class V, class... Rest>
HWY_INLINE V lane_by_lane(Function function, V first, Rest... rest) {
  const hn::DFromV<V> d;
  using Lanes = std::array<hn::TFromV<V>, hn::MaxLanes(d)>;
  Lanes lanes[1 + sizeof...(rest)];
  size_t stored = 0;
  hn::StoreU(first, d, lanes[0].data());
  (hn::StoreU(rest, d, lanes[++stored].data()), ...);
  for (size_t i = 0; i < hn::MaxLanes(d); ++i) {
    if constexpr (sizeof...(rest) == 0) lanes[0][i] = function(lanes[0][i]);
    if constexpr (sizeof...(rest) == 1) lanes[0][i] = function(lanes[0][i], lanes[1][i]);
    if constexpr (sizeof...(rest) == 2) lanes[0][i] = function(lanes[0][i], lanes[1][i], lanes[2][i]);
  }
  return hn::LoadU(d, lanes[0].data());
}

}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
