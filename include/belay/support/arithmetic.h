#pragma once

namespace belay {

template <class T, class U>
constexpr auto ceil_div(T value, U divisor) -> decltype(value / divisor) {
  return value / divisor + (value % divisor != 0);
}

template <class T, class U>
constexpr auto round_up(T value, U multiple) -> decltype(value / multiple) {
  return ceil_div(value, multiple) * multiple;
}

}  // namespace belay
