// The mathematical routines that work element by element.
#pragma once

#include "adv_api/math/algorithms.h"
#include "adv_api/utils/elementwise.h"

namespace belay::types {

constexpr TypeSet kSign = on_chip(kFloats, of<int64_t>);
constexpr TypeSet kPower = on_chip(kFloats | of<int32_t>, kRepeatable | kInt8s);
constexpr TypeSet kAllFloats = kFloats | kBFloat, kBool = of<bool>, kTruth = kReal | kBool;

}  // namespace belay::types

namespace AscendC {

BELAY_UNARY_MATH(Acos, Function::Acos, kFloats)
BELAY_UNARY_MATH(Acosh, Function::Acosh, kFloats)
BELAY_UNARY_MATH(Asin, Function::Asin, kFloats)
BELAY_UNARY_MATH(Asinh, Function::Asinh, kFloats)
BELAY_UNARY_MATH(Atan, Function::Atan, kFloats, const AtanConfig& = defaultAtanConfig)
BELAY_UNARY_MATH(Atanh, Function::Atanh, kFloats)
BELAY_UNARY_MATH(Cos, Function::Cos, kFloats, const CosConfig& = defaultCosConfig)
BELAY_UNARY_MATH(Cosh, Function::Cosh, kFloats)
BELAY_UNARY_MATH(Digamma, Function::Digamma, kFloats)
BELAY_UNARY_MATH(Erf, Function::Erf, kFloats, const ErfConfig& = defaultErfConfig)
BELAY_UNARY_MATH(Erfc, Function::Erfc, kFloats)
BELAY_UNARY_MATH(Frac, Function::Frac, kFloats)
BELAY_UNARY_MATH(Lgamma, Function::Lgamma, kFloats)
BELAY_UNARY_MATH(Log, Op::Log, kFloats)
BELAY_UNARY_MATH(Log2, Function::Log2, kFloats)
BELAY_UNARY_MATH(Log10, Function::Log10, kFloats)
BELAY_UNARY_MATH(Sign, Function::Sign, kSign)
BELAY_UNARY_MATH(Sin, Function::Sin, kFloats, const SinConfig& = defaultSinConfig)
BELAY_UNARY_MATH(Sinh, Function::Sinh, kFloats)
BELAY_UNARY_MATH(Tan, Function::Tan, kFloats)
BELAY_UNARY_MATH(Tanh, Function::Tanh, kFloats, const TanhConfig& = DEFAULT_TANH_CONFIG)

BELAY_UNARY_MATH(Ceil, Rounding::Ceil, kFloats)
BELAY_UNARY_MATH(Floor, Rounding::Floor, kFloats)
BELAY_UNARY_MATH(Trunc, Rounding::Truncate, kFloats)
BELAY_UNARY_MATH(Round, Rounding::NearestEven, kFloats)

BELAY_BINARY_MATH(Fmod, Function::Fmod, kFloats, const FmodConfig& = DEFAULT_FMOD_CONFIG)
BELAY_BINARY_MATH(Xor, Op::Xor, kInt16s)

BELAY_MATH(Exp, Op::Exp, belay::types::kFloats.has<T>(),
           (class T, uint8_t taylorExpandLevel, bool isReuseSource = false), (const LocalTensor<T>& src),
           (src))

BELAY_MATH(Power, Function::Power, belay::types::kPower.has<T>(),
           (class T, bool isReuseSource = false, const PowerConfig& = defaultPowerConfig, class A, class B,
            belay::IfEitherIsTensor<A, B> = true),
           (const A& src0, const B& src1),
           (belay::tensor_or_scalar<T>(src0), belay::tensor_or_scalar<T>(src1)))

BELAY_MATH_WITH_SPACE(Axpy, Op::MulAdd, belay::types::kFloats.has<T>() && belay::types::kFloats.has<U>(),
                      (class T, class U, bool isReuseSource = false),
                      (const LocalTensor<U>& src, const U scalarValue),
                      (src, scalarValue, belay::kOldDestination))

#define BELAY_CLAMP(Name, op)                                                                        \
  template <class T, bool isReuseSource = false>                                                     \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                          \
                      const LocalTensor<uint8_t>& sharedTmpBuffer, const T scalar, uint32_t count) { \
    BELAY_REQUIRE_TYPE(Name, T, belay::types::kFloats);                                              \
    belay::apply_math(#Name, belay::Op::op, count, sharedTmpBuffer.region(), dst, src, scalar);      \
  }                                                                                                  \
  BELAY_MATH_WITHOUT_SPACE(Name, Op::op, belay::types::kFloats.has<T>(),                             \
                           (class T, bool isReuseSource = false),                                    \
                           (const LocalTensor<T>& src, const T scalar), (src, scalar))

BELAY_CLAMP(ClampMax, Min)
BELAY_CLAMP(ClampMin, Max)

#undef BELAY_CLAMP

#if __NPU_ARCH__ == 3510

BELAY_BINARY_MATH(Hypot, Function::Hypot, kAllFloats)

BELAY_MATH_WITHOUT_SPACE(IsFinite, Function::IsFinite,
                         belay::types::kAllFloats.has<U>() &&
                             (belay::types::kAllFloats | belay::types::kBool).has<T>(),
                         (class U, class T), (const LocalTensor<U>& src), (src))

BELAY_MATH_WITHOUT_SPACE(Where, Composite::Where,
                         belay::types::kTruth.has<T>() && belay::types::kBool.has<V>(),
                         (class T, class A, class B, class V),
                         (const A& src0, const B& src1, const LocalTensor<V>& condition),
                         (belay::tensor_or_scalar<T>(src0), belay::tensor_or_scalar<T>(src1), condition))

// The newer routines take a configuration first, and nothing in it has an effect yet.
#define BELAY_RESERVED_CONFIG(Name, NAME) \
  struct Name##Config {                   \
    bool isReuseSource;                   \
  };                                      \
  constexpr Name##Config DEFAULT_##NAME##_CONFIG = {};

#define BELAY_CONFIGURED_MATH(FORM, Name, NAME, operation, is_supported, templates, parameters, sources) \
  BELAY_RESERVED_CONFIG(Name, NAME)                                                                      \
  FORM(Name, operation, is_supported,                                                                    \
       (const Name##Config& = DEFAULT_##NAME##_CONFIG, BELAY_UNPARENTHESISE templates), parameters, sources)

#define BELAY_BITWISE(Name, NAME, op)                                                                   \
  BELAY_CONFIGURED_MATH(BELAY_MATH_WITHOUT_SPACE, Name, NAME, Op::op, belay::types::kIntegers.has<T>(), \
                        (class T), (const LocalTensor<T>& src0, const LocalTensor<T>& src1), (src0, src1))

#define BELAY_IS_LOGICAL(U) belay::types::kBool.has<T>() && belay::types::kTruth.has<U>()

#define BELAY_LOGICAL(Name, NAME)                                                                     \
  BELAY_CONFIGURED_MATH(BELAY_MATH_WITHOUT_SPACE, Name, NAME, Composite::Name, BELAY_IS_LOGICAL(U),   \
                        (class T, class U), (const LocalTensor<U>& src0, const LocalTensor<U>& src1), \
                        (src0, src1))

#define BELAY_LOGICAL_WITH_SCALAR(Name, NAME, composite)                                                     \
  struct Name##Config {                                                                                      \
    bool isReuseSource;                                                                                      \
    int8_t scalarTensorIndex;                                                                                \
  };                                                                                                         \
  constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false, 1};                                               \
  BELAY_MATH_WITHOUT_SPACE(Name, Composite::composite, BELAY_IS_LOGICAL(U),                                  \
                           (const Name##Config& config = DEFAULT_##NAME##_CONFIG, class T, class A, class B, \
                            class U = belay::ElementOfEither<A, B>),                                         \
                           (const A& src0, const B& src1), (BELAY_EITHER_SIDE(0), BELAY_EITHER_SIDE(1)))

#define BELAY_CLASSIFY(Name, NAME)                                                              \
  BELAY_CONFIGURED_MATH(                                                                        \
      BELAY_MATH, Name, NAME, Function::Name,                                                   \
      belay::types::kFloats.has<U>() && (belay::types::kFloats | belay::types::kBool).has<T>(), \
      (class T, class U), (const LocalTensor<U>& src), (src))

BELAY_BITWISE(BitwiseAnd, BITWISE_AND, And)
BELAY_BITWISE(BitwiseOr, BITWISE_OR, Or)
BELAY_BITWISE(BitwiseXor, BITWISE_XOR, Xor)
BELAY_LOGICAL(LogicalAnd, LOGICAL_AND)
BELAY_LOGICAL(LogicalOr, LOGICAL_OR)
BELAY_LOGICAL(LogicalXor, LOGICAL_XOR)
BELAY_LOGICAL_WITH_SCALAR(LogicalAnds, LOGICAL_ANDS, LogicalAnd)
BELAY_LOGICAL_WITH_SCALAR(LogicalOrs, LOGICAL_ORS, LogicalOr)
BELAY_CLASSIFY(IsInf, IS_INF)
BELAY_CLASSIFY(IsNan, IS_NAN)

BELAY_CONFIGURED_MATH(BELAY_MATH_WITHOUT_SPACE, BitwiseNot, BITWISE_NOT, Op::Not,
                      belay::types::kIntegers.has<T>(), (class T), (const LocalTensor<T>& src), (src))
BELAY_CONFIGURED_MATH(BELAY_MATH_WITHOUT_SPACE, LogicalNot, LOGICAL_NOT, Composite::LogicalNot,
                      BELAY_IS_LOGICAL(U), (class T, class U), (const LocalTensor<U>& src), (src))
BELAY_CONFIGURED_MATH(BELAY_MATH_WITHOUT_SPACE, Clamp, CLAMP, Composite::Clamp, belay::types::kReal.has<T>(),
                      (class T, class A, class B), (const LocalTensor<T>& src, const A& min, const B& max),
                      (src, belay::tensor_or_scalar<T>(min), belay::tensor_or_scalar<T>(max)))
BELAY_CONFIGURED_MATH(BELAY_MATH, Fma, FMA, Op::MulAdd, belay::types::kFloats.has<T>(), (class T),
                      (const LocalTensor<T>& src0, const LocalTensor<T>& src1, const LocalTensor<T>& src2),
                      (src0, src1, src2))
BELAY_CONFIGURED_MATH(BELAY_MATH, Rint, RINT, Rounding::NearestEven, belay::types::kFloats.has<T>(),
                      (class T), (const LocalTensor<T>& src), (src))

BELAY_RESERVED_CONFIG(SinCos, SINCOS)

template <const SinCosConfig& = DEFAULT_SINCOS_CONFIG, class T>
BELAY_API void SinCos(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                      const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count) {
  BELAY_REQUIRE_TYPE(SinCos, T, belay::types::kFloats);
  belay::apply_math("SinCos", belay::Function::Sin, count, sharedTmpBuffer.region(), dst0, src);
  belay::apply_math("SinCos", belay::Function::Cos, count, {}, dst1, src);
}

template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, class T>
BELAY_API void SinCos(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                      uint32_t count) {
  SinCos<config>(dst0, dst1, src, {}, count);
}

#undef BELAY_BITWISE
#undef BELAY_CLASSIFY
#undef BELAY_CONFIGURED_MATH
#undef BELAY_IS_LOGICAL
#undef BELAY_LOGICAL
#undef BELAY_LOGICAL_WITH_SCALAR
#undef BELAY_RESERVED_CONFIG

#endif

}  // namespace AscendC
