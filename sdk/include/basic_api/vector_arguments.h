// What the elementwise families share: tensors as arguments, the types that each chip allows, and the
// overloads that nearly every instruction has.
#pragma once

#include "basic_api/repeat_params.h"
#include "basic_api/tensor.h"
#include "belay/instructions/elementwise.h"

namespace belay {

constexpr bool kIsA2 = __NPU_ARCH__ == 2201;

struct TypeSet {
  uint32_t bits;

  constexpr TypeSet operator|(TypeSet other) const { return {bits | other.bits}; }
  template <class T>
  constexpr bool has() const {
    return bits >> static_cast<int>(element_type_of<AscendC::PrimT<T>>) & 1;
  }
};

namespace types {

template <class... T>
constexpr TypeSet of = {(0u | ... | (1u << static_cast<int>(element_type_of<T>)))};

constexpr TypeSet kNone = of<>, kFloats = of<half, float>, kBFloat = of<bfloat16_t>;
constexpr TypeSet kInt8s = of<int8_t, uint8_t>, kInt16s = of<int16_t, uint16_t>,
                  kInt32s = of<int32_t, uint32_t>, kInt64s = of<int64_t, uint64_t>,
                  kIntegers = kInt8s | kInt16s | kInt32s | kInt64s;
constexpr TypeSet kSigned = of<int8_t, int16_t, int32_t, int64_t>,
                  kComplex = of<Complex<half>, Complex<float>>;
constexpr TypeSet kArithmetic = kFloats | of<int16_t, int32_t>, kReal = kIntegers | kFloats | kBFloat;
// The 950 has no repeat forms for the others.
constexpr TypeSet kRepeatable = kInt16s | kInt32s | kFloats | kBFloat;

// Every chip has the first set, and the 950 has the second too.
constexpr TypeSet on_chip(TypeSet all, TypeSet only_950 = kNone) { return kIsA2 ? all : all | only_950; }
constexpr TypeSet repeatable(TypeSet set) { return {set.bits & kRepeatable.bits}; }

}  // namespace types

template <class T>
BELAY_API VectorArgument lanes_of(const AscendC::LocalTensor<T>& tensor, Strides strides = {}) {
  return lanes_of(element_type_of<AscendC::PrimT<T>>, tensor.region(), strides);
}

template <class Params>
BELAY_API Strides dst_strides(const Params& params) {
  return {params.dstBlkStride, params.dstRepStride};
}
BELAY_API Strides src_strides(const AscendC::UnaryRepeatParams& params) {
  return {params.srcBlkStride, params.srcRepStride};
}
BELAY_API Strides src0_strides(const AscendC::BinaryRepeatParams& params) {
  return {params.src0BlkStride, params.src0RepStride};
}
BELAY_API Strides src1_strides(const AscendC::BinaryRepeatParams& params) {
  return {params.src1BlkStride, params.src1RepStride};
}

// On the A2 a count form that does not set the mask obeys the register instead of its count.
template <bool sets_mask>
BELAY_API Coverage counted_or_masked(int64_t count) {
  return sets_mask || !kIsA2 ? counted(count) : repeated<false>(0, 1);
}

template <class Tensor, class Scalar>
using IfScalarOf = std::enable_if_t<std::is_same_v<AscendC::PrimT<Tensor>, Scalar>, bool>;

// The 950 takes a scalar on either side, as a value or as a tensor's first element.
template <class A, class B>
using ElementOfEither = typename std::conditional_t<AscendC::is_local_tensor_v<A>, A, B>::PrimType;

template <class A, class B>
using IfEitherIsTensor =
    std::enable_if_t<AscendC::is_local_tensor_v<A> || AscendC::is_local_tensor_v<B>, bool>;

template <int position, int scalar_position, class A, class B>
BELAY_API VectorArgument either_side(const A& a, const B& b, Strides strides = {}) {
  const auto& argument = *[&] {
    if constexpr (position == 0)
      return &a;
    else
      return &b;
  }();
  if constexpr (AscendC::is_local_tensor_v<std::conditional_t<position == 0, A, B>>) {
    VectorArgument lanes = lanes_of(argument, strides);
    if (AscendC::is_local_tensor_v<A> && AscendC::is_local_tensor_v<B> && position == scalar_position)
      lanes.kind = VectorArgument::Kind::FirstElement;
    return lanes;
  } else {
    return immediate(static_cast<ElementOfEither<A, B>>(argument));
  }
}

}  // namespace belay

#if __NPU_ARCH__ == 3510
namespace AscendC {

struct BinaryDefaultType {};

struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {1};

}  // namespace AscendC
#endif

#define BELAY_REQUIRE_TYPE(Name, T, set) \
  static_assert((set).template has<T>(), #Name " does not support this data type on this chip")
#define BELAY_REQUIRE_REPEATABLE_TYPE(Name, T, set)              \
  static_assert(belay::types::repeatable(set).template has<T>(), \
                #Name " does not support this data type on this chip with a mask")

// In these macros `set` names a TypeSet, and any further arguments are template parameters.

#define BELAY_UNARY(Name, op, set, ...)                                                               \
  template <class T, ##__VA_ARGS__>                                                                   \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {   \
    BELAY_REQUIRE_TYPE(Name, T, set);                                                                 \
    belay::elementwise(#Name, belay::Op::op, belay::counted(count), belay::lanes_of(dst),             \
                       belay::lanes_of(src));                                                         \
  }                                                                                                   \
  template <class T, bool isSetMask = true, ##__VA_ARGS__>                                            \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, belay::MaskArgument mask, \
                      uint8_t repeatTime, const UnaryRepeatParams& params) {                          \
    BELAY_REQUIRE_REPEATABLE_TYPE(Name, T, set);                                                      \
    belay::elementwise(#Name, belay::Op::op, belay::repeated<isSetMask>(mask, repeatTime),            \
                       belay::lanes_of(dst, belay::dst_strides(params)),                              \
                       belay::lanes_of(src, belay::src_strides(params)));                             \
  }

#define BELAY_BINARY_BY_COUNT(Name, op, set, ...)                                                        \
  template <class T, ##__VA_ARGS__>                                                                      \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
                      const int32_t& count) {                                                            \
    BELAY_REQUIRE_TYPE(Name, T, set);                                                                    \
    belay::elementwise(#Name, belay::Op::op, belay::counted(count), belay::lanes_of(dst),                \
                       belay::lanes_of(src0), belay::lanes_of(src1));                                    \
  }

#define BELAY_BINARY_BY_MASK(Name, op, set, ...)                                                         \
  template <class T, bool isSetMask = true, ##__VA_ARGS__>                                               \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
                      belay::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& params) {  \
    BELAY_REQUIRE_REPEATABLE_TYPE(Name, T, set);                                                         \
    belay::elementwise(#Name, belay::Op::op, belay::repeated<isSetMask>(mask, repeatTime),               \
                       belay::lanes_of(dst, belay::dst_strides(params)),                                 \
                       belay::lanes_of(src0, belay::src0_strides(params)),                               \
                       belay::lanes_of(src1, belay::src1_strides(params)));                              \
  }

#define BELAY_BINARY(Name, op, set, ...) \
  BELAY_BINARY_BY_COUNT(Name, op, set, ##__VA_ARGS__) BELAY_BINARY_BY_MASK(Name, op, set, ##__VA_ARGS__)

#define BELAY_WITH_SCALAR_OF(Name, op, set, Scalar, ...)                                                 \
  template <class T, __VA_ARGS__>                                                                        \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Scalar& scalarValue,   \
                      const int32_t& count) {                                                            \
    BELAY_REQUIRE_TYPE(Name, T, set);                                                                    \
    belay::elementwise(#Name, belay::Op::op, belay::counted_or_masked<isSetMask>(count),                 \
                       belay::lanes_of(dst), belay::lanes_of(src), belay::immediate(scalarValue));       \
  }                                                                                                      \
  template <class T, __VA_ARGS__>                                                                        \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Scalar& scalarValue,   \
                      belay::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params) {   \
    BELAY_REQUIRE_REPEATABLE_TYPE(Name, T, set);                                                         \
    belay::elementwise(#Name, belay::Op::op, belay::repeated<isSetMask>(mask, repeatTime),               \
                       belay::lanes_of(dst, belay::dst_strides(params)),                                 \
                       belay::lanes_of(src, belay::src_strides(params)), belay::immediate(scalarValue)); \
  }

// The second pair of overloads serves tensors of a TensorTrait.
#define BELAY_WITH_SCALAR(Name, op, set)                        \
  BELAY_WITH_SCALAR_OF(Name, op, set, T, bool isSetMask = true) \
  BELAY_WITH_SCALAR_OF(Name, op, set, U, class U, bool isSetMask = true, belay::IfScalarOf<T, U> = true)

#define BELAY_EITHER_SIDE(position, ...) \
  belay::either_side<position, config.scalarTensorIndex>(src0, src1, ##__VA_ARGS__)

#define BELAY_WITH_SCALAR_ON_EITHER_SIDE(Name, op, set)                                                  \
  template <class = BinaryDefaultType, bool isSetMask = true,                                            \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class A, class B,               \
            belay::IfEitherIsTensor<A, B> = true>                                                        \
  BELAY_API void Name(const LocalTensor<T>& dst, const A& src0, const B& src1, const int32_t& count) {   \
    BELAY_REQUIRE_TYPE(Name, T, set);                                                                    \
    static_assert(std::is_same_v<PrimT<T>, belay::ElementOfEither<A, B>>,                                \
                  #Name ": dst and src differ in type");                                                 \
    belay::elementwise(#Name, belay::Op::op, belay::counted(count), belay::lanes_of(dst),                \
                       BELAY_EITHER_SIDE(0), BELAY_EITHER_SIDE(1));                                      \
  }                                                                                                      \
  template <class = BinaryDefaultType, bool isSetMask = true,                                            \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class A, class B,               \
            belay::IfEitherIsTensor<A, B> = true>                                                        \
  BELAY_API void Name(const LocalTensor<T>& dst, const A& src0, const B& src1, belay::MaskArgument mask, \
                      uint8_t repeatTime, const UnaryRepeatParams& params) {                             \
    BELAY_REQUIRE_REPEATABLE_TYPE(Name, T, set);                                                         \
    static_assert(std::is_same_v<PrimT<T>, belay::ElementOfEither<A, B>>,                                \
                  #Name ": dst and src differ in type");                                                 \
    belay::elementwise(#Name, belay::Op::op, belay::repeated<isSetMask>(mask, repeatTime),               \
                       belay::lanes_of(dst, belay::dst_strides(params)),                                 \
                       BELAY_EITHER_SIDE(0, belay::src_strides(params)),                                 \
                       BELAY_EITHER_SIDE(1, belay::src_strides(params)));                                \
  }
