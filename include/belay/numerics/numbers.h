#pragma once

// The card's number types. Convert with static_cast, and reach the bits with __builtin_bit_cast: Half and
// BFloat16 are the compiler's own types where it has them, as they are on the card, and have no members.

#include "belay/numerics/float_formats.h"

namespace belay {

// A float stored in a narrow format. It computes as a float. Tag tells apart types that share a format.
template <ElementType type, class Tag = void>
struct NarrowFloat {
  using Bits = std::conditional_t<bits_of(type) == 16, uint16_t, uint8_t>;
  static constexpr Rounding kRounding =
      type == ElementType::HiF8 ? Rounding::NearestAway : Rounding::NearestEven;

  NarrowFloat() = default;
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, double>>>
  constexpr NarrowFloat(T value) : bits(encode_float(type, static_cast<double>(value), kRounding)) {}
  constexpr operator float() const { return decode_float(type, bits); }

  constexpr NarrowFloat& operator+=(float other) { return *this = *this + other; }
  constexpr NarrowFloat& operator-=(float other) { return *this = *this - other; }
  constexpr NarrowFloat& operator*=(float other) { return *this = *this * other; }
  constexpr NarrowFloat& operator/=(float other) { return *this = *this / other; }

  Bits bits;
};

#if defined(__clang__) || __GNUC__ >= 13
using Half = _Float16;
using BFloat16 = __bf16;
template <>
struct ElementTypeOf<Half> : ElementTypeIs<ElementType::F16> {};
template <>
struct ElementTypeOf<BFloat16> : ElementTypeIs<ElementType::BF16> {};
#else
using Half = NarrowFloat<ElementType::F16>;
using BFloat16 = NarrowFloat<ElementType::BF16>;
#endif

struct BlockScaled;

using Float8E4M3 = NarrowFloat<ElementType::F8E4M3>;
using Float8E5M2 = NarrowFloat<ElementType::F8E5M2>;
using Float8E8M0 = NarrowFloat<ElementType::F8E8M0>;
using HiFloat8 = NarrowFloat<ElementType::HiF8>;
using MxFloat8E4M3 = NarrowFloat<ElementType::F8E4M3, BlockScaled>;
using MxFloat8E5M2 = NarrowFloat<ElementType::F8E5M2, BlockScaled>;

// A byte of packed elements, the first in the low bits.
template <ElementType type>
struct PackedPair {
  PackedPair() = default;
  constexpr PackedPair(uint8_t bits) : bits(bits) {}

  uint8_t bits;
};

using Int4x2 = PackedPair<ElementType::I4>;
using Float4E1M2x2 = PackedPair<ElementType::F4E1M2>;
using Float4E2M1x2 = PackedPair<ElementType::F4E2M1>;

// One 4-bit integer. A tensor packs two in a byte.
struct Int4 {
  Int4() = default;
  constexpr Int4(int value) : bits(value & 0xF) {}
  constexpr operator int() const { return (bits ^ 8) - 8; }

  uint8_t bits;
};

template <class T>
struct Complex {
  using EleType = T;

  Complex() = default;
  template <class R, class I = T, class = std::enable_if_t<std::is_convertible_v<R, float>>>
  constexpr Complex(R real, I imag = I(0)) : real(static_cast<T>(real)), imag(static_cast<T>(imag)) {}

  friend constexpr Complex operator+(Complex a, Complex b) { return {a.real + b.real, a.imag + b.imag}; }
  friend constexpr Complex operator-(Complex a, Complex b) { return {a.real - b.real, a.imag - b.imag}; }
  friend constexpr Complex operator*(Complex a, Complex b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  }
  friend constexpr bool operator==(Complex a, Complex b) { return a.real == b.real && a.imag == b.imag; }
  friend constexpr bool operator!=(Complex a, Complex b) { return !(a == b); }

  T real;
  T imag;
};

template <ElementType type, class Tag>
struct ElementTypeOf<NarrowFloat<type, Tag>> : ElementTypeIs<type> {};
template <ElementType type>
struct ElementTypeOf<PackedPair<type>> : ElementTypeIs<type> {};
template <>
struct ElementTypeOf<Int4> : ElementTypeIs<ElementType::I4> {};
template <>
struct ElementTypeOf<Complex<Half>> : ElementTypeIs<ElementType::C32> {};
template <>
struct ElementTypeOf<Complex<float>> : ElementTypeIs<ElementType::C64> {};
template <>
struct ElementTypeOf<Complex<double>> : ElementTypeIs<ElementType::C128> {};

// Tensors of the 4-bit floats count single elements, although their types name pairs.
template <>
inline constexpr unsigned storage_bits<Int4> = 4;
template <>
inline constexpr unsigned storage_bits<Float4E1M2x2> = 4;
template <>
inline constexpr unsigned storage_bits<Float4E2M1x2> = 4;

// A scalar operand of any type up to 64 bits, as its bytes.
template <class T>
inline uint64_t raw_bits(T value) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T>
inline T from_raw_bits(uint64_t bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof(T));
  return value;
}

}  // namespace belay
