#pragma once

#include <cstdint>
#include <type_traits>

namespace belay {

// The type of a tensor's elements as a value, so that headers stay thin and loops live in the library.
enum class ElementType : uint8_t {
  Bool,
  I4,
  I8,
  I16,
  I32,
  I64,
  U8,
  U16,
  U32,
  U64,
  F4E1M2,
  F4E2M1,
  F8E4M3,
  F8E5M2,
  F8E8M0,
  HiF8,
  F16,
  BF16,
  F32,
  F64,
  C32,  // Two F16.
  C64,
  C128,
};

constexpr unsigned kElementTypeCount = static_cast<unsigned>(ElementType::C128) + 1;

constexpr unsigned bits_of(ElementType type) {
  using E = ElementType;
  switch (type) {
    case E::I4:
    case E::F4E1M2:
    case E::F4E2M1:
      return 4;
    case E::I16:
    case E::U16:
    case E::F16:
    case E::BF16:
      return 16;
    case E::I32:
    case E::U32:
    case E::F32:
    case E::C32:
      return 32;
    case E::I64:
    case E::U64:
    case E::F64:
    case E::C64:
      return 64;
    case E::C128:
      return 128;
    default:
      return 8;
  }
}

// Bytes that `count` packed elements take.
constexpr uint64_t bytes_of(ElementType type, uint64_t count = 1) { return (count * bits_of(type) + 7) / 8; }

constexpr bool is_signed_integer(ElementType type) {
  return ElementType::I4 <= type && type <= ElementType::I64;
}
constexpr bool is_integer(ElementType type) { return ElementType::I4 <= type && type <= ElementType::U64; }
constexpr bool is_float(ElementType type) { return ElementType::F4E1M2 <= type && type <= ElementType::F64; }
constexpr bool is_complex(ElementType type) { return type >= ElementType::C32; }

// The type of a complex number's parts. A real type is its own.
constexpr ElementType real_type_of(ElementType type) {
  using E = ElementType;
  return type == E::C32 ? E::F16 : type == E::C64 ? E::F32 : type == E::C128 ? E::F64 : type;
}

constexpr ElementType integer_type(unsigned bits, bool is_signed) {
  return ElementType(int(is_signed ? ElementType::I8 : ElementType::U8) + __builtin_ctz(bits / 8));
}

// As kernels spell it: "half", "int8_t".
const char* name_of(ElementType type);

// Specialised beside each number format.
template <class T, class = void>
struct ElementTypeOf;

template <ElementType type>
using ElementTypeIs = std::integral_constant<ElementType, type>;

template <class T>
struct ElementTypeOf<T, std::enable_if_t<std::is_integral_v<T>>>
    : ElementTypeIs<integer_type(8 * sizeof(T), std::is_signed_v<T>)> {};
template <>
struct ElementTypeOf<bool> : ElementTypeIs<ElementType::Bool> {};
template <>
struct ElementTypeOf<float> : ElementTypeIs<ElementType::F32> {};
template <>
struct ElementTypeOf<double> : ElementTypeIs<ElementType::F64> {};

template <class T>
constexpr ElementType element_type_of = ElementTypeOf<std::remove_cv_t<T>>::value;

// Bits between neighbours in a tensor of T: less than sizeof says only for the 4-bit types.
template <class T>
inline constexpr unsigned storage_bits = 8 * sizeof(T);

template <class T, class... Allowed>
constexpr bool is_one_of = (std::is_same_v<T, Allowed> || ...);

}  // namespace belay
