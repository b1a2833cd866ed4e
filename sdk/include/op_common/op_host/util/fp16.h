#pragma once

#include <type_traits>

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

// Between two of them, each step is rounded. These are templates so that mixed operands stay floats.
#define BELAY_ROUNDED(op)                                                                   \
  template <class T, class = typename std::enable_if<std::is_same<T, fp16_t>::value>::type> \
  T operator op(T a, T b) {                                                                 \
    return a.toFloat() op b.toFloat();                                                      \
  }
BELAY_ROUNDED(+)
BELAY_ROUNDED(-)
BELAY_ROUNDED(*)
BELAY_ROUNDED(/)
#undef BELAY_ROUNDED

}  // namespace Base
}  // namespace Ops
