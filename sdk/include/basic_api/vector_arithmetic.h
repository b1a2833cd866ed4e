// Elementwise arithmetic, and the fills.
#pragma once

#include "basic_api/vector_arguments.h"

namespace belay::types {

constexpr TypeSet kAbs = on_chip(kFloats, kSigned);
constexpr TypeSet kRelu = on_chip(kFloats | of<int32_t>, of<int64_t>);
constexpr TypeSet kReciprocal = on_chip(kFloats, kInt64s);
constexpr TypeSet kAdd = on_chip(kArithmetic, kReal | kComplex);
constexpr TypeSet kMul = on_chip(kArithmetic, kRepeatable | kInt64s | kComplex);
constexpr TypeSet kDiv = on_chip(kFloats, kInt16s | kInt32s | kInt64s | kComplex);
constexpr TypeSet kMax = on_chip(kArithmetic, kReal);
constexpr TypeSet kMuls = on_chip(kArithmetic, kBFloat | kInt64s | kComplex);
constexpr TypeSet kAdds = on_chip(kMuls, kInt8s);
constexpr TypeSet kMaxs = on_chip(kArithmetic, kBFloat | kInt8s | kInt64s);
constexpr TypeSet kDivs = kFloats | kInt64s | kComplex;
constexpr TypeSet kDuplicate = on_chip(kRepeatable, {~of<double, int4b_t>.bits});
constexpr TypeSet kCreateVecIndex = on_chip(kArithmetic, kSigned);

}  // namespace belay::types

namespace AscendC {

#if __NPU_ARCH__ == 3510

// These trade speed for precision on the card. Belay's one algorithm is as precise as any, and keeps
// subnormals.
enum class ExpAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LnAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class ReciprocalAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class SqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class RsqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class DivAlgo {
  INTRINSIC,
  DIFF_COMPENSATION,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};

#define BELAY_CONFIGURED(FORM, Name, NAME, op, set)    \
  struct Name##Config {                                \
    Name##Algo algo = Name##Algo::INTRINSIC;           \
  };                                                   \
  constexpr Name##Config DEFAULT_##NAME##_CONFIG = {}; \
  FORM(Name, op, set, const Name##Config& config = DEFAULT_##NAME##_CONFIG)
#else
#define BELAY_CONFIGURED(FORM, Name, NAME, op, set) FORM(Name, op, set)
#endif

BELAY_UNARY(Abs, Abs, belay::types::kAbs)
BELAY_UNARY(Relu, Relu, belay::types::kRelu)
BELAY_CONFIGURED(BELAY_UNARY, Exp, EXP, Exp, belay::types::kFloats)
BELAY_CONFIGURED(BELAY_UNARY, Ln, LN, Log, belay::types::kFloats)
BELAY_CONFIGURED(BELAY_UNARY, Sqrt, SQRT, Sqrt, belay::types::kFloats)
BELAY_CONFIGURED(BELAY_UNARY, Rsqrt, RSQRT, Rsqrt, belay::types::kFloats)
BELAY_CONFIGURED(BELAY_UNARY, Reciprocal, RECIPROCAL, Reciprocal, belay::types::kReciprocal)

BELAY_BINARY(Add, Add, belay::types::kAdd)
BELAY_BINARY(Sub, Sub, belay::types::kAdd)
BELAY_BINARY(Mul, Mul, belay::types::kMul)
BELAY_CONFIGURED(BELAY_BINARY, Div, DIV, Div, belay::types::kDiv)
BELAY_BINARY(Max, Max, belay::types::kMax)
BELAY_BINARY(Min, Min, belay::types::kMax)

BELAY_WITH_SCALAR(Adds, Add, belay::types::kAdds)
BELAY_WITH_SCALAR(Muls, Mul, belay::types::kMuls)
BELAY_WITH_SCALAR(Maxs, Max, belay::types::kMaxs)
BELAY_WITH_SCALAR(Mins, Min, belay::types::kMaxs)
BELAY_WITH_SCALAR(LeakyRelu, LeakyRelu, belay::types::kFloats)

#undef BELAY_CONFIGURED

#if __NPU_ARCH__ == 3510

BELAY_WITH_SCALAR_ON_EITHER_SIDE(Adds, Add, belay::types::kAdds)
BELAY_WITH_SCALAR_ON_EITHER_SIDE(Subs, Sub, belay::types::kMuls)
BELAY_WITH_SCALAR_ON_EITHER_SIDE(Muls, Mul, belay::types::kMuls)
BELAY_WITH_SCALAR_ON_EITHER_SIDE(Divs, Div, belay::types::kDivs)
BELAY_WITH_SCALAR_ON_EITHER_SIDE(Maxs, Max, belay::types::kMaxs)
BELAY_WITH_SCALAR_ON_EITHER_SIDE(Mins, Min, belay::types::kMaxs)
BELAY_BINARY_BY_COUNT(Prelu, LeakyRelu, belay::types::kFloats)

template <class T>
BELAY_API void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  BELAY_REQUIRE_TYPE(Neg, T, belay::types::kAbs);
  belay::elementwise("Neg", belay::Op::Neg, belay::counted(count), belay::lanes_of(dst),
                     belay::lanes_of(src));
}

template <class T, class U, std::enable_if_t<std::is_same_v<PrimT<U>, Complex<PrimT<T>>>, bool> = true>
BELAY_API void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& src, const int32_t& count) {
  belay::elementwise("Abs", belay::Op::Abs, belay::counted(count), belay::lanes_of(dst),
                     belay::lanes_of(src));
}

template <class T>
BELAY_API void Mull(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                    const LocalTensor<T>& src1, uint32_t count) {
  BELAY_REQUIRE_TYPE(Mull, T, belay::types::kInt32s);
  belay::multiply_long("Mull", count, belay::lanes_of(dst0), belay::lanes_of(dst1), belay::lanes_of(src0),
                       belay::lanes_of(src1));
}

template <class T>
BELAY_API void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
  BELAY_REQUIRE_TYPE(Duplicate, T, belay::types::kDuplicate);
  belay::duplicate("Duplicate", belay::counted(count), belay::lanes_of(dst),
                   belay::either_side<1, 1>(dst, src));
}

#endif

#define BELAY_DUPLICATE(Scalar, ...)                                                                       \
  template <class T, __VA_ARGS__>                                                                          \
  BELAY_API void Duplicate(const LocalTensor<T>& dst, const Scalar& scalarValue, const int32_t& count) {   \
    BELAY_REQUIRE_TYPE(Duplicate, T, belay::types::kDuplicate);                                            \
    belay::duplicate("Duplicate", belay::counted_or_masked<isSetMask>(count), belay::lanes_of(dst),        \
                     belay::immediate(scalarValue));                                                       \
  }                                                                                                        \
  template <class T, __VA_ARGS__>                                                                          \
  BELAY_API void Duplicate(const LocalTensor<T>& dst, const Scalar& scalarValue, belay::MaskArgument mask, \
                           uint8_t repeatTime, uint16_t dstBlockStride, uint8_t dstRepeatStride) {         \
    BELAY_REQUIRE_REPEATABLE_TYPE(Duplicate, T, belay::types::kDuplicate);                                 \
    belay::duplicate("Duplicate", belay::repeated<isSetMask>(mask, repeatTime),                            \
                     belay::lanes_of(dst, {dstBlockStride, dstRepeatStride}),                              \
                     belay::immediate(scalarValue));                                                       \
  }

BELAY_DUPLICATE(T, bool isSetMask = true)
BELAY_DUPLICATE(U, class U, bool isSetMask = true, belay::IfScalarOf<T, U> = true)

#undef BELAY_DUPLICATE

template <class T>
BELAY_API void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, uint32_t count) {
  BELAY_REQUIRE_TYPE(CreateVecIndex, T, belay::types::kCreateVecIndex);
  belay::count_from("CreateVecIndex", belay::counted(count), belay::lanes_of(dst),
                    belay::immediate(firstValue));
}

template <class T>
BELAY_API void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, belay::MaskArgument mask,
                              uint8_t repeatTime, uint16_t dstBlkStride, uint8_t dstRepStride) {
  BELAY_REQUIRE_REPEATABLE_TYPE(CreateVecIndex, T, belay::types::kCreateVecIndex);
  belay::count_from("CreateVecIndex", belay::repeated(mask, repeatTime),
                    belay::lanes_of(dst, {dstBlkStride, dstRepStride}), belay::immediate(firstValue));
}

}  // namespace AscendC
