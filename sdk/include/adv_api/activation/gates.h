// The activations that work element by element.
#pragma once

#include "adv_api/math/functions.h"

namespace AscendC {

BELAY_UNARY_MATH(Sigmoid, Function::Sigmoid, kFloats)
BELAY_UNARY_MATH(Silu, Function::Silu, kFloats)
// For these the second template parameter asks for high precision, which Belay always gives.
BELAY_UNARY_MATH(Gelu, Function::Gelu, kFloats, bool highPerformance = false)
BELAY_UNARY_MATH(FasterGelu, Function::SigmoidGelu, kFloats, bool highPerformance = false)
BELAY_UNARY_MATH(FasterGeluV2, Function::QuadraticGelu, kFloats, bool highPerformance = false)

BELAY_BINARY_MATH(GeGLU, Function::GeGlu, kFloats)
BELAY_BINARY_MATH(ReGlu, Function::ReGlu, kAllFloats)

BELAY_MATH(SwiGLU, Function::SwiGlu, belay::types::kFloats.has<T>(), (class T, bool isReuseSource = false),
           (const LocalTensor<T>& src0, const LocalTensor<T>& src1, const float& scalarValue),
           (src0, src1, scalarValue))

template <class T, bool isReuseSource = false>
BELAY_API void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t dataSize,
                     const T scalarValue) {
  BELAY_REQUIRE_TYPE(Swish, T, belay::types::kFloats);
  belay::apply_math("Swish", belay::Function::Swish, dataSize, {}, dst, src, scalarValue);
}

}  // namespace AscendC
