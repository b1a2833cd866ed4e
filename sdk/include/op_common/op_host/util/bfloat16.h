#pragma once

#include "belay/numerics/numbers.h"

namespace Ops {
namespace Base {

struct bfloat16 {
  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  bfloat16() = default;
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, double>>>
  bfloat16(T number) : value(belay::NarrowFloat<belay::ElementType::BF16>(number).bits) {}
  bfloat16(uint16_t raw, from_bits_t) : value(raw) {}

  operator float() const { return belay::decode_float(belay::ElementType::BF16, value); }
  bfloat16& operator+=(float other) { return *this = *this + other; }
  bfloat16& operator-=(float other) { return *this = *this - other; }
  bfloat16& operator*=(float other) { return *this = *this * other; }
  bfloat16& operator/=(float other) { return *this = *this / other; }

  uint16_t value = 0;
};

}  // namespace Base
}  // namespace Ops
