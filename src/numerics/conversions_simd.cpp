#include "numerics/conversions.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/conversions_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

using E = ElementType;

// The unsigned integer that carries a code of `type`.
constexpr E code_type(E type) { return integer_type(std::max(bits_of(type), 8u), false); }

template <E to, E from, class Function>
constexpr LoopBody kMap = kBodyOf<MapStep<to, from, 1, Function>>;

// Loading and storing do the work, if there is any.
struct Unchanged {
  static HWY_INLINE auto apply(LoopMode, auto x) { return x; }
};

template <class To>
struct ResizeFloat {
  template <class V>
  static HWY_INLINE auto apply(LoopMode, V x) {
    const hn::Rebind<To, hn::DFromV<V>> d;
    if constexpr (sizeof(To) == 8) return hn::PromoteTo(d, x);
    if constexpr (sizeof(To) == 4) return hn::DemoteTo(d, x);
  }
};

template <class To>
struct ResizeInteger {
  template <class V>
  static HWY_INLINE auto apply(LoopMode mode, V x) {
    using From = hn::TFromV<V>;
    constexpr To kLowest = hwy::LimitsMin<To>(), kHighest = hwy::LimitsMax<To>();
    const bool saturates = mode.overflow != Overflow::Natural;
    if constexpr (std::cmp_greater(kLowest, hwy::LimitsMin<From>()))
      x = hn::Max(x, like(x, saturates ? kLowest : hwy::LimitsMin<From>()));
    if constexpr (std::cmp_less(kHighest, hwy::LimitsMax<From>()))
      x = hn::Min(x, like(x, saturates ? kHighest : hwy::LimitsMax<From>()));
    return resize<To>(x);
  }
};

struct IsNonzero {
  template <class V>
  static HWY_INLINE auto apply(LoopMode, V x) {
    const hn::RebindToUnsigned<hn::DFromV<V>> du;
    return resize<uint8_t>(hn::IfThenZeroElse(hn::RebindMask(du, hn::Eq(x, like(x, 0))), hn::Set(du, 1)));
  }
};

template <E to>
struct FromInteger {
  template <class V>
  static HWY_INLINE auto apply(LoopMode mode, V x) {
    using To = LaneOf<to>;
    constexpr int kPrecision = hwy::MantissaBits<To>() + 1;
    if constexpr (sizeof(hn::TFromV<V>) < sizeof(To)) {
      return hn::ConvertTo(hn::Rebind<To, hn::DFromV<V>>(), resize<hwy::MakeSigned<To>>(x));
    } else if constexpr (sizeof(hn::TFromV<V>) == sizeof(To)) {
      return integer_to_float<kPrecision>(x, mode.rounding);
    } else {
      return ResizeFloat<To>::apply(mode, integer_to_float<kPrecision>(x, mode.rounding));
    }
  }
};

template <E to>
struct ToInteger {
  static HWY_INLINE auto apply(LoopMode mode, auto x) {
    return resize<LaneOf<code_type(to)>>(float_to_integer<to>(x, mode));
  }
};

template <E to>
struct Encode {
  static HWY_INLINE auto apply(LoopMode mode, auto x) {
    return resize<LaneOf<code_type(to)>>(encode<to>(x, mode));
  }
};

template <E from>
struct Decode {
  static HWY_INLINE auto apply(LoopMode, auto codes) { return decode_regular<from>(resize<int32_t>(codes)); }
};

template <E from>
  requires(from == E::HiF8 || from == E::F8E8M0)
struct Decode<from> {
  template <class V>
  static HWY_INLINE auto apply(LoopMode, V codes) {
    static constexpr auto kValues = [] {
      std::array<float, 256> values{};
      for (uint32_t code = 0; code < 256; ++code) values[code] = decode_float(from, code);
      return values;
    }();
    return hn::GatherIndex(hn::Rebind<float, hn::DFromV<V>>(), kValues.data(), resize<int32_t>(codes));
  }
};

struct RoundToWhole {
  static HWY_INLINE auto apply(LoopMode mode, auto x) { return round_to_whole(x, mode.rounding); }
};

template <E type>
struct Saturate {
  template <class V>
  static HWY_INLINE V apply(LoopMode mode, V codes) {
    const V magnitude = hn::And(codes, like(codes, 0x7FFF)), infinity = like(codes, format_of(type).infinity);
    const V finite = hn::IfThenElse(hn::Eq(magnitude, infinity), hn::Sub(codes, like(codes, 1)), codes);
    return mode.overflow == Overflow::Saturate ? hn::IfThenZeroElse(hn::Gt(magnitude, infinity), finite)
                                               : finite;
  }
};

// A 16-bit lane holds two elements of a byte each.
template <bool packs>
struct NibbleStep {
  using D = hn::ScalableTag<uint16_t>;
  static constexpr size_t kLanes = 2 * hn::MaxLanes(D());
  static constexpr uint8_t kResultBits = packs ? 4 : 8;
  static constexpr uint8_t kSourceBits[] = {packs ? 8 : 4, 0, 0};

  static HWY_INLINE void run(std::byte* result, const std::byte* a, const std::byte*, const std::byte*,
                             LoopMode mode) {
    const D d;
    const TagOf<E::I8> d8;
    if constexpr (packs) {
      auto values = load<E::I8>(d8, a);
      if (mode.overflow != Overflow::Natural) values = hn::Clamp(values, like(values, -8), like(values, 7));
      const auto pairs = hn::And(hn::BitCast(d, values), hn::Set(d, 0x0F0F));
      store<E::U8>(resize<uint8_t>(hn::Or(pairs, hn::ShiftRight<4>(pairs))), result);
    } else {
      const auto bytes = resize<uint16_t>(load<E::U8>(d, a));
      const auto nibbles =
          hn::BitCast(d8, hn::And(hn::Or(bytes, hn::ShiftLeft<4>(bytes)), hn::Set(d, 0x0F0F)));
      store<E::I8>(hn::Sub(hn::Xor(nibbles, like(nibbles, 8)), like(nibbles, 8)), result);
    }
  }
};

template <E to, E from>
constexpr LoopBody direct_body() {
  constexpr bool kFromInteger = has_lanes(from) && is_integer(from);
  constexpr bool kFromWideFloat = from == E::F32 || from == E::F64;
  if constexpr (to == E::Bool && (kFromInteger || kFromWideFloat)) {
    return kMap<E::U8, from, IsNonzero>;
  } else if constexpr (kFromInteger && has_lanes(to) && is_integer(to)) {
    return kMap<to, from, ResizeInteger<LaneOf<to>>>;
  } else if constexpr (kFromInteger && (to == E::F32 || to == E::F64)) {
    return kMap<to, from, FromInteger<to>>;
  } else if constexpr (kFromWideFloat && is_integer(to) && bits_of(to) <= bits_of(from)) {
    return kMap<code_type(to), from, ToInteger<to>>;
  } else if constexpr (to == E::F64 && from == E::F32) {
    return kMap<to, from, ResizeFloat<double>>;
  } else if constexpr (to == E::F32 && is_float16(from)) {
    return kMap<to, from, Unchanged>;
  } else if constexpr (to == E::F32 && is_float(from) && bits_of(from) <= 8) {
    return kMap<to, E::U8, Decode<from>>;
  } else if constexpr (is_float(to) && kFromWideFloat && bits_of(to) < bits_of(from) &&
                       (from == E::F32 || bits_of(to) >= 16)) {
    return kMap<code_type(to), from, Encode<to>>;
  }
  return {};
}

const LoopBody* find_direct(E to, E from) {
  static constexpr auto kBodies = tabulate<E, kElementTypeCount>(
      []<E to> { return tabulate<E, kElementTypeCount>([]<E from> { return direct_body<to, from>(); }); });
  return body_at(kBodies, to, from);
}

const LoopBody* find_round_to_whole(E type) {
  static constexpr auto kBodies = tabulate<E, kElementTypeCount>([]<E type> {
    if constexpr (has_lanes(type) && is_float(type)) return kMap<type, type, RoundToWhole>;
    return LoopBody{};
  });
  return body_at(kBodies, type);
}

const LoopBody* find_saturate(E type) {
  return type == E::F16 ? &kMap<E::I16, E::I16, Saturate<E::F16>> : &kMap<E::I16, E::I16, Saturate<E::BF16>>;
}

const LoopBody* find_nearest(E to, E from) {
  if (from == E::F32 && to == E::F16) return &kMap<E::F16, E::F32, Unchanged>;
  if (from == E::F32 && to == E::BF16) return &kMap<E::BF16, E::F32, Unchanged>;
  if (from == E::F64 && to == E::F32) return &kMap<E::F32, E::F64, ResizeFloat<float>>;
  if (from == E::I8 && to == E::F16) return &kMap<E::F16, E::I8, FromInteger<E::F32>>;
  if (from == E::U8 && to == E::F16) return &kMap<E::F16, E::U8, FromInteger<E::F32>>;
  return nullptr;
}

}  // namespace

const Conversions* target_conversions() {
  static constexpr Conversions kConversions = {
      find_direct,  find_round_to_whole,        find_saturate,
      find_nearest, &kBodyOf<NibbleStep<true>>, &kBodyOf<NibbleStep<false>>};
  return &kConversions;
}

}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(target_conversions);

const Conversions& conversions() { return *HWY_DYNAMIC_DISPATCH(target_conversions)(); }

}  // namespace belay
#endif
