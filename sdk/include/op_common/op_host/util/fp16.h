#pragma once

#include <type_traits>

#include "belay/numerics/numbers.h"

namespace Ops {
namespace Base {

struct fp16_t {
  fp16_t() = default;
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, double>>>
  fp16_t(T number) : val(belay::NarrowFloat<belay::ElementType::F16>(number).bits) {}
  // As in the vendor's type, a uint16_t is taken for the bits.
  fp16_t(uint16_t raw) : val(raw) {}

  float toFloat() const { return belay::decode_float(belay::ElementType::F16, val); }
  double toDouble() const { return toFloat(); }
  operator float() const { return toFloat(); }

  uint16_t val = 0;
};

// Between two of them, each step is rounded. These are templates so that mixed operands stay floats.
#define BELAY_ROUNDED(op)                                                                   \
  template <class T, class = typename std::enable_if<std::is_same<T, fp16_t>::value>::type> \
  T operator op(T a, T b) {                                                                 \
    return a.toFloat() op b.toFloat();                                                      \
  }                                                                                         \
  inline fp16_t& operator op## = (fp16_t & a, float b) { return a = a.toFloat() op b; }
BELAY_ROUNDED(+)
BELAY_ROUNDED(-)
BELAY_ROUNDED(*)
BELAY_ROUNDED(/)
#undef BELAY_ROUNDED

}  // namespace Base
}  // namespace Ops
