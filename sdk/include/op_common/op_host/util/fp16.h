#pragma once

#include "belay/numerics/numbers.h"

namespace Ops {
namespace Base {

struct fp16_t : belay::NarrowFloat<belay::ElementType::F16> {
  using NarrowFloat::NarrowFloat;
  fp16_t() : NarrowFloat(0) {}
  // As in the vendor's type, a uint16_t is taken for the bits.
  fp16_t(uint16_t raw) { bits = raw; }

  float toFloat() const { return *this; }
  double toDouble() const { return toFloat(); }
};

}  // namespace Base
}  // namespace Ops
