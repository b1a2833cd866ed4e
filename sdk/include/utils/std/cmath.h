#pragma once

#include "utils/std/type_traits.h"

namespace AscendC::Std {

template <class T>
constexpr T abs(const T src) {
  if constexpr (std::is_same_v<T, float>) return __builtin_fabsf(src);
  return src < 0 ? -src : src;
}

// The long double holds every 64-bit integer, so an integer's root is truncated correctly.
template <class T>
T sqrt(const T src) {
  return static_cast<T>(__builtin_sqrtl(src));
}

// Written out because the operands may be integral constants, and then so is the result.
template <class T, class U>
constexpr auto ceil_division(const T& value, const U& divisor) {
  return (value + divisor - integral_constant<int, 1>{}) / divisor;
}

template <class T, class U>
constexpr auto ceil_align(const T& value, const U& multiple) {
  return ceil_division(value, multiple) * multiple;
}

}  // namespace AscendC::Std
