// Integer division and alignment, for kernels and hosts alike.
#pragma once

#include <cstdint>

namespace Ops {
namespace Base {

// Division by zero gives the dividend, and alignment to zero gives zero, as documented.
template <class T>
constexpr T CeilDiv(T x, T y) {
  return y == 0 ? x : x / y + (x / y * y != x && (x > 0) == (y > 0));
}

template <class T>
constexpr T FloorDiv(T x, T y) {
  return y == 0 ? x : x / y;
}

template <class T>
constexpr T CeilAlign(T x, T align) {
  return CeilDiv(x, align) * align;
}

template <class T>
constexpr T FloorAlign(T x, T align) {
  return FloorDiv(x, align) * align;
}

}  // namespace Base
}  // namespace Ops
