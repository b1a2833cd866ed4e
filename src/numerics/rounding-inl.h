// Rounding and encoding of whole vectors. float_formats.h defines the results.

#include "belay/numerics/float_formats.h"

#if defined(BELAY_NUMERICS_ROUNDING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BELAY_NUMERICS_ROUNDING_INL_H
#undef BELAY_NUMERICS_ROUNDING_INL_H
#else
#define BELAY_NUMERICS_ROUNDING_INL_H
#endif

#include "numerics/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {

template <class V>
HWY_INLINE V round_to_whole(V x, Rounding rounding) {
  if (rounding == Rounding::NearestEven) return hn::Round(x);
  if (rounding == Rounding::Floor) return hn::Floor(x);
  if (rounding == Rounding::Ceil) return hn::Ceil(x);
  const V whole = hn::Trunc(x);
  if (rounding == Rounding::Truncate) return whole;
  const V outward = hn::Add(whole, hn::CopySign(like(x, 1), x));
  const V lost = hn::Abs(hn::Sub(x, whole));
  if (rounding != Rounding::Odd) return hn::IfThenElse(hn::Ge(lost, like(x, 0.5)), outward, whole);
  const V halved = hn::Mul(whole, like(x, 0.5));
  return hn::IfThenElse(hn::And(hn::Gt(lost, like(x, 0)), hn::Eq(halved, hn::Trunc(halved))), outward, whole);
}

// Unsigned `magnitude` over 2^distance, which is below the lane's width.
template <class U, class M>
HWY_INLINE U shift_rounded(U magnitude, U distance, M negative, Rounding rounding) {
  const U one = like(magnitude, 1);
  const U kept = hn::Shr(magnitude, distance);
  const U most = hn::Sub(hn::Shl(one, distance), one);
  const U lost = hn::And(magnitude, most);
  // What is added to the lost bits, so that they carry when the result rounds up.
  U bias = like(magnitude, 0);
  if (rounding == Rounding::NearestEven) {
    bias = hn::Add(hn::ShiftRight<1>(most), hn::And(hn::And(kept, one), most));
  } else if (rounding == Rounding::Floor || rounding == Rounding::Ceil) {
    bias = hn::IfThenElseZero(rounding == Rounding::Floor ? negative : hn::Not(negative), most);
  } else if (rounding == Rounding::Odd) {
    bias = hn::IfThenZeroElse(hn::TestBit(kept, one), most);
  } else if (rounding != Rounding::Truncate) {
    bias = hn::ShiftRight<1>(hn::Add(most, one));
  }
  return hn::Add(kept, hn::Shr(hn::Add(lost, bias), distance));
}

// The fields of floats, in unsigned lanes.
template <class V>
struct FloatFields {
  using T = hn::TFromV<V>;
  using DU = hn::RebindToUnsigned<hn::DFromV<V>>;
  using U = hn::Vec<DU>;
  static constexpr int kMantissaBits = hwy::MantissaBits<T>();
  static constexpr int kBias = hwy::MaxExponentField<T>() / 2;

  HWY_INLINE explicit FloatFields(V x) {
    const U bits = hn::BitCast(DU(), hn::Abs(x));
    exponent = hn::Max(hn::ShiftRight<kMantissaBits>(bits), like(bits, 1));
    significand = hn::Sub(bits, hn::ShiftLeft<kMantissaBits>(hn::Sub(exponent, like(bits, 1))));
    negative = hn::RebindMask(DU(), hn::IsNegative(x));
    is_nan = hn::RebindMask(DU(), hn::IsNaN(x));
    is_infinite = hn::RebindMask(DU(), hn::IsInf(x));
  }

  // The significand in units of 2^(binade - width), for a biased `binade` no lower than the exponent.
  HWY_INLINE U steps(U binade, U width, Rounding rounding) const {
    const U distance = hn::Add(hn::Sub(like(width, kMantissaBits), width), hn::Sub(binade, exponent));
    return shift_rounded(significand, hn::Min(distance, like(width, kMantissaBits + 2)), negative, rounding);
  }

  HWY_INLINE U with_nan(U code, uint32_t nan, Overflow overflow) const {
    return hn::IfThenElse(is_nan, like(code, overflow == Overflow::Saturate ? 0 : nan), code);
  }

  U exponent;  // Biased, and 1 for subnormals.
  U significand;
  hn::Mask<DU> negative, is_nan, is_infinite;
};

template <ElementType type, class V>
HWY_INLINE auto encode_regular(const FloatFields<V>& x, LoopMode mode) {
  constexpr FloatFormat kFormat = format_of(type);
  constexpr uint32_t kBeyond = kFormat.infinity ? kFormat.infinity : kFormat.nan;
  const auto lowest = like(x.exponent, FloatFields<V>::kBias + 1 - kFormat.bias);
  const auto largest = like(lowest, kFormat.largest);
  const auto binade = hn::Max(x.exponent, lowest);
  auto code = hn::Add(hn::ShiftLeft<kFormat.mantissa_bits>(hn::Sub(binade, lowest)),
                      x.steps(binade, like(lowest, kFormat.mantissa_bits), mode.rounding));
  auto ceiling = largest;
  if (kBeyond && mode.overflow == Overflow::Natural) {
    // Rounding toward zero stops at the largest finite value.
    auto reaches_beyond = hn::Not(hn::MaskFalse(hn::DFromV<decltype(code)>()));
    if (mode.rounding == Rounding::Truncate || mode.rounding == Rounding::Odd) reaches_beyond = x.is_infinite;
    if (mode.rounding == Rounding::Floor) reaches_beyond = hn::Or(x.is_infinite, x.negative);
    if (mode.rounding == Rounding::Ceil) reaches_beyond = hn::Or(x.is_infinite, hn::Not(x.negative));
    ceiling = hn::IfThenElse(reaches_beyond, like(code, kBeyond), largest);
  }
  code = hn::Or(hn::Min(code, ceiling), hn::IfThenElseZero(x.negative, like(code, kFormat.sign_bit())));
  return x.with_nan(code, kFormat.nan, mode.overflow);
}

// For a short table, shuffles are several times as fast as a gather.
template <size_t kSize, class U>
HWY_INLINE U look_up(const std::array<uint8_t, kSize>& table, U index) {
  static_assert(kSize % 16 == 0);
  const hn::Repartition<uint8_t, hn::DFromV<U>> d8;
  const auto within = hn::BitCast(d8, hn::And(index, like(index, 15)));
  U found = like(index, 0);
  HWY_UNROLL(4) for (uint32_t first = 0; first < kSize; first += 16) {
    const auto part = hn::TableLookupBytes(hn::LoadDup128(d8, &table[first]), within);
    found = hn::IfThenElse(hn::Lt(index, like(index, first)), found, hn::BitCast(hn::DFromV<U>(), part));
  }
  return hn::And(found, like(index, 0xFF));
}

template <class V>
HWY_INLINE auto encode_hifloat8(const FloatFields<V>& x, LoopMode mode) {
  // For each exponent from -22 to 16: the code of its power of two, and the width of its mantissa.
  static constexpr auto kBinades = [] {
    struct {
      std::array<uint8_t, 48> codes{}, widths{};
    } binades;
    for (int i = 0; i < 38; ++i) {
      binades.codes[i] = belay::detail::hifloat8_binade(i - 22);
      binades.widths[i] = belay::detail::hifloat8_mantissa_bits(i - 22);
    }
    binades.codes[38] = belay::detail::kHiFloat8Infinity;
    return binades;
  }();
  using U = typename FloatFields<V>::U;
  const hn::DFromV<U> du;
  const U one = hn::Set(du, 1), lowest = hn::Set(du, 127 - 22), last = hn::Set(du, 38);
  const U binade = hn::Max(x.exponent, lowest);
  const U index = hn::Min(hn::Sub(binade, lowest), last);
  const U width = look_up(kBinades.widths, index);
  const U steps = x.steps(binade, width, mode.rounding);
  const U carry = hn::Shr(steps, hn::Add(width, one));
  const U power = look_up(kBinades.codes, hn::Min(hn::Add(index, carry), last));
  U code = hn::Or(power, hn::And(steps, hn::Sub(hn::Shl(one, width), one)));
  if (mode.overflow != Overflow::Natural)
    code = hn::IfThenElse(hn::Eq(code, hn::Set(du, belay::detail::kHiFloat8Infinity)),
                          hn::Set(du, belay::detail::kHiFloat8Largest), code);
  code = hn::Or(code, hn::IfThenElseZero(x.negative, hn::Set(du, 0x80)));
  return x.with_nan(hn::IfThenZeroElse(hn::Eq(steps, hn::Zero(du)), code), belay::detail::kHiFloat8Nan,
                    mode.overflow);
}

template <class V>
HWY_INLINE auto encode_e8m0(V value, LoopMode mode) {
  // A factor of 4 makes 2^-127, the lowest code, a normal float.
  const V magnitude = hn::Abs(value);
  const auto is_small = hn::Lt(magnitude, like(value, 1));
  const FloatFields<V> x(hn::IfThenElse(
      is_small, hn::Mul(hn::Max(magnitude, like(value, 0x1p-127)), like(value, 4)), magnitude));
  const auto zero = like(x.exponent, 0);
  const auto excess = hn::IfThenElse(hn::RebindMask(hn::DFromV<decltype(x.exponent)>(), is_small),
                                     like(zero, 3), like(zero, 1));
  const auto code = hn::Sub(hn::Add(x.exponent, x.steps(x.exponent, zero, mode.rounding)), excess);
  return x.with_nan(hn::Min(code, like(code, mode.overflow == Overflow::Natural ? 0xFF : 0xFE)), 0xFF,
                    mode.overflow);
}

// The codes of floats in a narrower format, in lanes of their own width.
template <ElementType type, class V>
HWY_INLINE auto encode(V value, LoopMode mode) {
  if constexpr (type == ElementType::F8E8M0) {
    return encode_e8m0(value, mode);
  } else if constexpr (type == ElementType::HiF8) {
    return encode_hifloat8(FloatFields<V>(value), mode);
  } else {
    return encode_regular<type>(FloatFields<V>(value), mode);
  }
}

// The floats that 32-bit lanes hold the codes of. Bits above the format's are ignored.
template <ElementType type, class I>
HWY_INLINE auto decode_regular(I codes) {
  constexpr FloatFormat kFormat = format_of(type);
  const hn::DFromV<I> di;
  const hn::RebindToFloat<decltype(di)> df;
  const I code = hn::And(codes, like(codes, kFormat.sign_bit() - 1));
  const auto subnormal =
      hn::Mul(hn::ConvertTo(df, code),
              hn::Set(df, belay::detail::power_of_two(1 - kFormat.bias - kFormat.mantissa_bits)));
  I bits = hn::Add(hn::ShiftLeft<23 - kFormat.mantissa_bits>(code), like(code, (127 - kFormat.bias) << 23));
  bits =
      hn::IfThenElse(hn::Lt(code, like(code, 1 << kFormat.mantissa_bits)), hn::BitCast(di, subnormal), bits);
  if constexpr (kFormat.nan != 0)
    bits = hn::IfThenElse(hn::Gt(code, like(code, kFormat.largest)), like(code, 0x7FC00000), bits);
  if constexpr (kFormat.infinity != 0)
    bits = hn::IfThenElse(hn::Eq(code, like(code, kFormat.infinity)), like(code, 0x7F800000), bits);
  return hn::CopySignToAbs(hn::BitCast(df, bits), hn::BitCast(df, hn::ShiftLeft<32 - bits_of(type)>(codes)));
}

// Integers as floats of the same width, rounded to `precision` significant bits.
template <int precision, class V>
HWY_INLINE auto integer_to_float(V value, Rounding rounding) {
  using T = hn::TFromV<V>;
  const hn::RebindToFloat<hn::DFromV<V>> df;
  const hn::RebindToUnsigned<decltype(df)> du;
  constexpr int kMantissaBits = hwy::MantissaBits<hwy::MakeFloat<T>>();
  if (rounding == Rounding::NearestEven && precision == kMantissaBits + 1) return hn::ConvertTo(df, value);
  const auto negative = hn::RebindMask(du, hn::Lt(value, like(value, 0)));
  const auto magnitude = hn::BitCast(du, compute<Op::Abs>(value));
  const auto spare = hn::Set(du, 8 * sizeof(T) - precision);
  const auto distance = hn::Sub(spare, hn::Min(hn::LeadingZeroCount(magnitude), spare));
  const auto kept = hn::ConvertTo(df, shift_rounded(magnitude, distance, negative, rounding));
  const auto scaled = hn::BitCast(df, hn::Add(hn::BitCast(du, kept), hn::ShiftLeft<kMantissaBits>(distance)));
  return hn::IfThenElse(hn::RebindMask(df, negative), hn::Neg(scaled), scaled);
}

// Floats as integers of `type`, in lanes of their own width. Infinities always saturate, and NaN is 0.
template <ElementType type, class V>
HWY_INLINE auto float_to_integer(V value, LoopMode mode) {
  using F = hn::TFromV<V>;
  constexpr bool kFillsLane = bits_of(type) == 8 * sizeof(F);
  constexpr double kModulus = belay::detail::power_of_two(bits_of(type));
  constexpr double kLowest = is_signed_integer(type) ? -kModulus / 2 : 0;
  const hn::RebindToSigned<hn::DFromV<V>> di;
  const V whole = hn::IfThenZeroElse(hn::IsNaN(value), round_to_whole(value, mode.rounding));
  hn::Vec<decltype(di)> clamped;
  if constexpr (!kFillsLane) {
    clamped =
        hn::ConvertInRangeTo(di, hn::Clamp(whole, like(value, kLowest), like(value, kLowest + kModulus - 1)));
  } else if constexpr (is_signed_integer(type)) {
    clamped = hn::ConvertTo(di, whole);
  } else {
    clamped = hn::BitCast(di, hn::ConvertTo(hn::RebindToUnsigned<decltype(di)>(), whole));
  }
  if (mode.overflow != Overflow::Natural) return clamped;
  const V modulus = like(value, kModulus);
  V rest = hn::Sub(whole, hn::Mul(hn::Round(hn::Mul(whole, like(value, 1 / kModulus))), modulus));
  rest = hn::IfThenElse(hn::Eq(rest, like(value, kModulus / 2)), hn::Neg(rest), rest);
  return hn::IfThenElse(hn::RebindMask(di, hn::IsInf(value)), clamped, hn::ConvertTo(di, rest));
}

}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
