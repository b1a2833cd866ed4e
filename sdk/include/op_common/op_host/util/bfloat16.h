#pragma once

#include "belay/numerics/numbers.h"

namespace Ops {
namespace Base {

struct bfloat16 : belay::NarrowFloat<belay::ElementType::BF16> {
  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  using NarrowFloat::NarrowFloat;
  bfloat16() : NarrowFloat(0) {}
  bfloat16(uint16_t raw, from_bits_t) { bits = raw; }
};

}  // namespace Base
}  // namespace Ops
