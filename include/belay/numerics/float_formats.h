#pragma once

// The floating-point formats of up to 32 bits, one value at a time. This is their definition: the SIMD loops
// are tested against it.

#include "belay/numerics/element_type.h"
#include "belay/numerics/rounding.h"

namespace belay {

// Sign, biased exponent and mantissa, with subnormals: every format but HiFloat8 and E8M0.
struct FloatFormat {
  int exponent_bits;
  int mantissa_bits;
  int bias;
  uint32_t largest;   // The code of the largest finite value.
  uint32_t infinity;  // 0 if there is none.
  uint32_t nan;       // 0 if there is none.

  constexpr uint32_t sign_bit() const { return uint32_t{1} << (exponent_bits + mantissa_bits); }
};

constexpr FloatFormat format_of(ElementType type) {
  switch (type) {
    case ElementType::F4E1M2:
      return {1, 2, 1, 0x7, 0, 0};
    case ElementType::F4E2M1:
      return {2, 1, 1, 0x7, 0, 0};
    case ElementType::F8E4M3:
      return {4, 3, 7, 0x7E, 0, 0x7F};
    case ElementType::F8E5M2:
      return {5, 2, 15, 0x7B, 0x7C, 0x7F};
    case ElementType::F16:
      return {5, 10, 15, 0x7BFF, 0x7C00, 0x7FFF};
    case ElementType::BF16:
      return {8, 7, 127, 0x7F7F, 0x7F80, 0x7FFF};
    default:
      return {8, 23, 127, 0x7F7FFFFF, 0x7F800000, 0x7FFFFFFF};
  }
}

namespace detail {

constexpr double power_of_two(int exponent) {
  return __builtin_bit_cast(double, static_cast<uint64_t>(exponent + 1023) << 52);
}

// A double as significand * 2^(exponent - 52).
struct Unpacked {
  constexpr explicit Unpacked(double value) : Unpacked(__builtin_bit_cast(uint64_t, value)) {}
  constexpr explicit Unpacked(uint64_t bits)
      : negative(bits >> 63),
        exponent(static_cast<int>(bits >> 52 & 0x7FF) - 1023),
        fraction(bits << 12 >> 12),
        significand(fraction | uint64_t{exponent != -1023} << 52) {}

  constexpr bool is_nan() const { return exponent == 1024 && fraction; }
  constexpr bool is_infinite() const { return exponent == 1024 && !fraction; }

  bool negative;
  int exponent;
  uint64_t fraction;
  uint64_t significand;
};

// Such rounding stops at the largest finite value.
constexpr bool rounds_inward(Rounding rounding, bool negative) {
  return rounding == Rounding::Truncate || rounding == Rounding::Odd ||
         rounding == (negative ? Rounding::Ceil : Rounding::Floor);
}

constexpr uint32_t encode_regular(const FloatFormat& format, Unpacked x, Rounding rounding,
                                  Overflow overflow) {
  if (x.is_nan()) return overflow == Overflow::Saturate ? 0 : format.nan;
  const uint32_t sign = x.negative ? format.sign_bit() : 0;
  const int lowest = 1 - format.bias;
  const int exponent = x.exponent < lowest ? lowest : x.exponent;
  // A mantissa that rounds up to 2 carries into the exponent.
  const uint64_t code =
      (static_cast<uint64_t>(exponent - lowest) << format.mantissa_bits) +
      shift_rounded(x.significand, 52 - format.mantissa_bits + exponent - x.exponent, x.negative, rounding);
  if (code <= format.largest) return sign | static_cast<uint32_t>(code);
  const uint32_t beyond = format.infinity ? format.infinity : format.nan;
  const bool saturates =
      overflow != Overflow::Natural || !beyond || (rounds_inward(rounding, x.negative) && !x.is_infinite());
  return sign | (saturates ? format.largest : beyond);
}

constexpr double decode_regular(const FloatFormat& format, uint32_t bits) {
  const uint32_t code = bits & (format.sign_bit() - 1);
  const int field = static_cast<int>(code >> format.mantissa_bits);
  const int binades = field ? field - 1 : 0;
  const double magnitude = code <= format.largest
                               ? (code - (binades << format.mantissa_bits)) *
                                     power_of_two(binades + 1 - format.bias - format.mantissa_bits)
                           : code == format.infinity ? __builtin_inf()
                                                     : __builtin_nan("");
  return bits & format.sign_bit() ? -magnitude : magnitude;
}

// HiFloat8 trades mantissa for exponent: a prefix says how many bits the sign-and-magnitude exponent takes.
constexpr uint32_t kHiFloat8Nan = 0x80, kHiFloat8Infinity = 0x6F, kHiFloat8Largest = 0x6E;

constexpr int hifloat8_mantissa_bits(int exponent) {
  const int size = exponent < 0 ? -exponent : exponent;
  return size <= 3 ? 3 : size <= 7 ? 2 : size <= 15 ? 1 : 0;
}

// The code of 2^exponent, for exponents in [-22, 15].
constexpr uint32_t hifloat8_binade(int exponent) {
  if (exponent < -15) return exponent + 23;
  if (exponent == 0) return 0x08;
  const uint32_t size = exponent < 0 ? -exponent : exponent;
  const uint32_t top = 1u << (31 - __builtin_clz(size));
  // The exponent's leading one is implied, and its sign takes that place.
  return top * (top == 8 ? 12 : 16) | (exponent < 0 ? size : size - top) << hifloat8_mantissa_bits(exponent);
}

constexpr uint32_t encode_hifloat8(Unpacked x, Rounding rounding, Overflow overflow) {
  if (x.is_nan()) return overflow == Overflow::Saturate ? 0 : kHiFloat8Nan;
  int exponent = x.exponent < -22 ? -22 : x.exponent;
  const int width = hifloat8_mantissa_bits(exponent);
  uint64_t steps = shift_rounded(x.significand, 52 - width + exponent - x.exponent, x.negative, rounding);
  if (steps == 0) return 0;
  steps -= uint64_t{1} << width;
  if (steps >> width) {
    steps = 0;
    ++exponent;
  }
  const uint32_t sign = x.negative ? 0x80 : 0;
  if (exponent > 15 || (exponent == 15 && steps))
    return sign | (overflow == Overflow::Natural ? kHiFloat8Infinity : kHiFloat8Largest);
  return sign | hifloat8_binade(exponent) | static_cast<uint32_t>(steps);
}

constexpr double decode_hifloat8(uint32_t bits) {
  if (bits == kHiFloat8Nan) return __builtin_nan("");
  const uint32_t code = bits & 0x7F;
  double magnitude = code == kHiFloat8Infinity ? __builtin_inf() : 0;
  for (int exponent = -22; exponent <= 15 && magnitude == 0; ++exponent) {
    const int width = hifloat8_mantissa_bits(exponent);
    const uint32_t steps = code - hifloat8_binade(exponent);
    if (steps >> width == 0) magnitude = ((1 << width) + steps) * power_of_two(exponent - width);
  }
  return bits & 0x80 ? -magnitude : magnitude;
}

// E8M0 is a float's exponent field alone: it has no sign and no zero.
constexpr uint32_t encode_e8m0(Unpacked x, Rounding rounding, Overflow overflow) {
  if (x.is_nan()) return overflow == Overflow::Saturate ? 0 : 0xFF;
  if (x.exponent < -127) return 0;
  const uint64_t code = x.exponent + 126 + shift_rounded(x.significand, 52, false, rounding);
  if (code < 0xFF) return static_cast<uint32_t>(code);
  return overflow != Overflow::Natural || (rounds_inward(rounding, false) && !x.is_infinite()) ? 0xFE : 0xFF;
}

}  // namespace detail

// The code of `value` in a floating-point `type` of up to 32 bits.
constexpr uint32_t encode_float(ElementType type, double value, Rounding rounding = Rounding::NearestEven,
                                Overflow overflow = Overflow::Natural) {
  const detail::Unpacked x(value);
  if (type == ElementType::HiF8) return detail::encode_hifloat8(x, rounding, overflow);
  if (type == ElementType::F8E8M0) return detail::encode_e8m0(x, rounding, overflow);
  return detail::encode_regular(format_of(type), x, rounding, overflow);
}

// The value of a code. A float holds each exactly.
constexpr float decode_float(ElementType type, uint32_t bits) {
  switch (type) {
    case ElementType::BF16:
      return __builtin_bit_cast(float, bits << 16);
    case ElementType::HiF8:
      return static_cast<float>(detail::decode_hifloat8(bits));
    case ElementType::F8E8M0:
      return bits == 0xFF ? __builtin_nanf("")
                          : static_cast<float>(detail::power_of_two(static_cast<int>(bits) - 127));
    default:
      return static_cast<float>(detail::decode_regular(format_of(type), bits));
  }
}

}  // namespace belay
