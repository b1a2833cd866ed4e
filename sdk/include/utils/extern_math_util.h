#pragma once

namespace ge {

template <class Left, class Right, class Result>
bool AddOverflow(Left left, Right right, Result& result) {
  return __builtin_add_overflow(left, right, &result);
}

template <class Left, class Right, class Result>
bool MulOverflow(Left left, Right right, Result& result) {
  return __builtin_mul_overflow(left, right, &result);
}

}  // namespace ge
