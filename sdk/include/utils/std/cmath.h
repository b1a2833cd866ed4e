#pragma once

#include "utils/std/type_traits.h"

namespace AscendC::Std {

template <class T>
constexpr T abs(const T src) {
  if constexpr (std::is_same_v<T, float>) return __builtin_fabsf(src);
  return src < 0 ? -src : src;
}

// An integer's root is truncated.
template <class T>
T sqrt(const T src) {
  if constexpr (std::is_integral_v<T>) {
    // A double has too few digits, so the root of one just below a square may be one too high.
    const auto root = static_cast<T>(__builtin_sqrt(static_cast<double>(src < 0 ? 0 : src)));
    return root - (static_cast<uint64_t>(root) * root > static_cast<uint64_t>(src));
  } else {
    return static_cast<T>(sizeof(T) <= sizeof(float) ? __builtin_sqrtf(src) : __builtin_sqrt(src));
  }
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
