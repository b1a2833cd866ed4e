#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "op_common/op_host/util/opbase_export.h"
#include "op_common/op_kernel/math_util.h"

namespace Ops {
namespace Base {

template <class T>
typename std::enable_if<std::is_floating_point<T>::value, bool>::type IsFloatEqual(T a, T b) {
  return std::abs(a - b) <= std::numeric_limits<T>::epsilon();
}

inline uint64_t LastPow2(uint64_t n) { return uint64_t{1} << (63 - __builtin_clzll(n | 1)); }

}  // namespace Base
}  // namespace Ops
