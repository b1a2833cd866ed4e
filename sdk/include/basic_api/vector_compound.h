// Instructions that do two things at once.
#pragma once

#include "basic_api/vector_arguments.h"

namespace belay {

namespace types {
constexpr TypeSet kAddRelu = on_chip(kFloats | of<int16_t>, kInt64s);
constexpr TypeSet kMulAdd = on_chip(kFloats, kInt64s);
constexpr TypeSet kAxpy = on_chip(kMulAdd, kBFloat);
}  // namespace types

template <class T, class U, class To, class From>
constexpr bool is_pair = std::is_same_v<AscendC::PrimT<T>, To> && std::is_same_v<AscendC::PrimT<U>, From>;

template <class T, class U>
constexpr bool can_accumulate(TypeSet same) {
  return is_pair<T, U, float, half> || (is_pair<T, U, AscendC::PrimT<U>, AscendC::PrimT<T>> && same.has<T>());
}

template <class T, class U>
constexpr bool narrows_int64 = !kIsA2 && (is_pair<T, U, float, int64_t> || is_pair<T, U, int32_t, int64_t>);

template <class T, class U>
constexpr bool has_relu_cast = is_pair<T, U, half, float> || is_pair<T, U, int8_t, half> ||
                               is_pair<T, U, int8_t, int16_t> || narrows_int64<T, U>;

template <class T, class U>
constexpr bool has_mul_cast =
    is_pair<T, U, int8_t, half> || is_pair<T, U, uint8_t, half> || narrows_int64<T, U>;

}  // namespace belay

// For a destination of T and two sources of U. A further argument is a third source.
#define BELAY_MIXED_BINARY(Name, op, is_supported, ...)                                                  \
  template <class T, class U>                                                                            \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
                      const int32_t& count) {                                                            \
    static_assert(is_supported, #Name " does not support these data types on this chip");                \
    belay::elementwise(#Name, belay::Op::op, belay::counted(count), belay::lanes_of(dst),                \
                       belay::lanes_of(src0), belay::lanes_of(src1), ##__VA_ARGS__);                     \
  }                                                                                                      \
  template <class T, class U, bool isSetMask = true>                                                     \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
                      belay::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& params) {  \
    static_assert(is_supported, #Name " does not support these data types on this chip");                \
    belay::elementwise(#Name, belay::Op::op, belay::repeated<isSetMask>(mask, repeatTime),               \
                       belay::lanes_of(dst, belay::dst_strides(params)),                                 \
                       belay::lanes_of(src0, belay::src0_strides(params)),                               \
                       belay::lanes_of(src1, belay::src1_strides(params)), ##__VA_ARGS__);               \
  }

// dst = op(src0, dst, src1)
#define BELAY_SCALE_DESTINATION(Name, op, set)                                                           \
  template <class T>                                                                                     \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
                      const int32_t& count) {                                                            \
    BELAY_REQUIRE_TYPE(Name, T, set);                                                                    \
    belay::elementwise(#Name, belay::Op::op, belay::counted(count), belay::lanes_of(dst),                \
                       belay::lanes_of(src0), belay::kOldDestination, belay::lanes_of(src1));            \
  }                                                                                                      \
  template <class T, bool isSetMask = true>                                                              \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
                      belay::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& params) {  \
    BELAY_REQUIRE_REPEATABLE_TYPE(Name, T, set);                                                         \
    belay::elementwise(#Name, belay::Op::op, belay::repeated<isSetMask>(mask, repeatTime),               \
                       belay::lanes_of(dst, belay::dst_strides(params)),                                 \
                       belay::lanes_of(src0, belay::src0_strides(params)), belay::kOldDestination,       \
                       belay::lanes_of(src1, belay::src1_strides(params)));                              \
  }

namespace AscendC {

BELAY_BINARY(AddRelu, AddRelu, belay::types::kAddRelu)
BELAY_BINARY(SubRelu, SubRelu, belay::types::kAddRelu)

BELAY_MIXED_BINARY(AddReluCast, AddRelu, (belay::has_relu_cast<T, U>))
BELAY_MIXED_BINARY(SubReluCast, SubRelu, (belay::has_relu_cast<T, U>))
BELAY_MIXED_BINARY(MulCast, Mul, (belay::has_mul_cast<T, U>))
BELAY_MIXED_BINARY(MulAddDst, MulAdd, (belay::can_accumulate<T, U>(belay::types::kMulAdd)),
                   belay::kOldDestination)

BELAY_SCALE_DESTINATION(FusedMulAdd, MulAdd, belay::types::kAxpy)
BELAY_SCALE_DESTINATION(MulAddRelu, MulAddRelu, belay::types::kMulAdd)
BELAY_SCALE_DESTINATION(FusedMulAddRelu, MulAddRelu, belay::types::kMulAdd)

template <class T, class U>
BELAY_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalarValue,
                    const int32_t& count) {
  static_assert(belay::can_accumulate<T, U>(belay::types::kAxpy),
                "Axpy does not support these data types on this chip");
  belay::elementwise("Axpy", belay::Op::MulAdd, belay::counted(count), belay::lanes_of(dst),
                     belay::lanes_of(src), belay::immediate(scalarValue), belay::kOldDestination);
}

template <class T, class U, bool isSetMask = true>
BELAY_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalarValue,
                    belay::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params) {
  static_assert(belay::can_accumulate<T, U>(belay::types::repeatable(belay::types::kAxpy)),
                "Axpy does not support these data types on this chip with a mask");
  belay::elementwise("Axpy", belay::Op::MulAdd, belay::repeated<isSetMask>(mask, repeatTime),
                     belay::lanes_of(dst, belay::dst_strides(params)),
                     belay::lanes_of(src, belay::src_strides(params)), belay::immediate(scalarValue),
                     belay::kOldDestination);
}

#if __NPU_ARCH__ == 3510

BELAY_BINARY_BY_COUNT(AbsSub, AbsSub, belay::types::kFloats)
BELAY_BINARY_BY_COUNT(FusedAbsSub, AbsSub, belay::types::kFloats)
BELAY_MIXED_BINARY(ExpSub, ExpSub, (belay::can_accumulate<T, U>(belay::types::kFloats)))
BELAY_MIXED_BINARY(FusedExpSub, ExpSub, (belay::can_accumulate<T, U>(belay::types::kFloats)))

#define BELAY_MULS_CAST(Name)                                                                    \
  template <class = BinaryDefaultType, class = BinaryDefaultType,                                \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class A, class B,       \
            belay::IfEitherIsTensor<A, B> = true>                                                \
  BELAY_API void Name(const LocalTensor<T>& dst, const A& src0, const B& src1, uint32_t count) { \
    static_assert(belay::is_pair<T, belay::ElementOfEither<A, B>, half, float>,                  \
                  #Name " converts only float to half");                                         \
    belay::elementwise(#Name, belay::Op::Mul, belay::counted(count), belay::lanes_of(dst),       \
                       BELAY_EITHER_SIDE(0), BELAY_EITHER_SIDE(1), belay::kNoArgument,           \
                       belay::Rounding::NearestAway);                                            \
  }

BELAY_MULS_CAST(MulsCast)
BELAY_MULS_CAST(FusedMulsCast)

#undef BELAY_MULS_CAST

#endif

}  // namespace AscendC

#undef BELAY_MIXED_BINARY
#undef BELAY_SCALE_DESTINATION
