#pragma once

#include "basic_api/tensor.h"

#if __NPU_ARCH__ == 3510
namespace belay {

enum class Limit { Max, Lowest, Min, Infinity, NegativeInfinity, QuietNaN, SignalingNaN, DeNormMin };

template <class T, Limit limit>
constexpr T limit_of() {
  using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  if constexpr (std::is_integral_v<T>) {
    static_assert(limit <= Limit::Min, "An integer type has only Max, Lowest and Min");
    constexpr T kMax = T(std::make_unsigned_t<T>(-1) >> std::is_signed_v<T>);
    return limit == Limit::Max ? kMax : T(~kMax);
  } else {
    constexpr FloatFormat f = format_of(element_type_of<T>);
    constexpr uint32_t kNormal = 1 << f.mantissa_bits;
    constexpr uint32_t kCodes[] = {f.largest,
                                   f.sign_bit() | f.largest,
                                   kNormal,
                                   f.infinity,
                                   f.sign_bit() | f.infinity,
                                   f.infinity | kNormal / 2,
                                   f.infinity | kNormal / 4,
                                   1};
    return __builtin_bit_cast(T, Bits(kCodes[int(limit)]));
  }
}

}  // namespace belay

namespace AscendC {

template <class T>
struct NumericLimits {
#define BELAY_LIMIT(name)                                                        \
  static constexpr T name() { return belay::limit_of<T, belay::Limit::name>(); } \
  BELAY_API static void name(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, name(), count); }
  BELAY_LIMIT(Max)
  BELAY_LIMIT(Lowest)
  BELAY_LIMIT(Min)
  BELAY_LIMIT(Infinity)
  BELAY_LIMIT(NegativeInfinity)
  BELAY_LIMIT(QuietNaN)
  BELAY_LIMIT(SignalingNaN)
  BELAY_LIMIT(DeNormMin)
#undef BELAY_LIMIT
};

}  // namespace AscendC
#endif
