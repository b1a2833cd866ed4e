// Bitwise instructions.
#pragma once

#include "basic_api/vector_arguments.h"

namespace belay {

namespace types {
constexpr TypeSet kNot = on_chip(kInt16s, kIntegers | kFloats);
constexpr TypeSet kAnd = on_chip(kInt16s, kIntegers);
constexpr TypeSet kAnds = kInt16s | kInt64s;
constexpr TypeSet kShift = on_chip(kInt16s | kInt32s, kIntegers);
}  // namespace types

// The A2's count forms accept 32-bit tensors too, and count their 16-bit halves. Guess: so do other widths.
template <class T>
BELAY_API void bitwise(const char* api, Op op, const AscendC::LocalTensor<T>& dst,
                       const AscendC::LocalTensor<T>& src0, const AscendC::LocalTensor<T>& src1,
                       int32_t count) {
  constexpr ElementType kType = kIsA2 ? ElementType::U16 : element_type_of<AscendC::PrimT<T>>;
  elementwise(api, op, counted(count), lanes_of(kType, dst.region()), lanes_of(kType, src0.region()),
              lanes_of(kType, src1.region()));
}

}  // namespace belay

namespace AscendC {

BELAY_UNARY(Not, Not, belay::types::kNot)
BELAY_BINARY_BY_MASK(And, And, belay::types::kAnd)
BELAY_BINARY_BY_MASK(Or, Or, belay::types::kAnd)
BELAY_WITH_SCALAR(ShiftLeft, ShiftLeft, belay::types::kShift)
BELAY_WITH_SCALAR(ShiftRight, ShiftRight, belay::types::kShift)

template <class T>
BELAY_API void And(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                   const int32_t& count) {
  BELAY_REQUIRE_TYPE(And, T, belay::types::kIntegers);
  belay::bitwise("And", belay::Op::And, dst, src0, src1, count);
}

template <class T>
BELAY_API void Or(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                  const int32_t& count) {
  BELAY_REQUIRE_TYPE(Or, T, belay::types::kIntegers);
  belay::bitwise("Or", belay::Op::Or, dst, src0, src1, count);
}

template <class T, bool isSetMask = true>
BELAY_API void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const typename LocalTensor<T>::PrimType& scalarValue, belay::MaskArgument mask,
                          uint8_t repeatTime, const UnaryRepeatParams& params, bool roundEn) {
  BELAY_REQUIRE_REPEATABLE_TYPE(ShiftRight, T, belay::types::kShift);
  const bool rounds = roundEn && belay::kIsA2 && std::is_signed_v<PrimT<T>>;
  belay::elementwise("ShiftRight", rounds ? belay::Op::ShiftRightRounded : belay::Op::ShiftRight,
                     belay::repeated<isSetMask>(mask, repeatTime),
                     belay::lanes_of(dst, belay::dst_strides(params)),
                     belay::lanes_of(src, belay::src_strides(params)), belay::immediate(scalarValue));
}

#if __NPU_ARCH__ == 3510

BELAY_WITH_SCALAR_ON_EITHER_SIDE(Ands, And, belay::types::kAnds)
BELAY_WITH_SCALAR_ON_EITHER_SIDE(Ors, Or, belay::types::kAnds)

#define BELAY_SHIFT_BY_TENSOR(Name)                                                                      \
  template <class T, class U>                                                                            \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1, \
                      const int32_t& count) {                                                            \
    BELAY_REQUIRE_TYPE(Name, T, belay::types::kShift);                                                   \
    static_assert(std::is_same_v<PrimT<U>, std::make_signed_t<PrimT<T>>>,                                \
                  #Name ": src1 must be the signed type of src0's width");                               \
    belay::elementwise(#Name, belay::Op::Name, belay::counted(count), belay::lanes_of(dst),              \
                       belay::lanes_of(src0), belay::lanes_of(src1.template ReinterpretCast<T>()));      \
  }

BELAY_SHIFT_BY_TENSOR(ShiftLeft)
BELAY_SHIFT_BY_TENSOR(ShiftRight)

#undef BELAY_SHIFT_BY_TENSOR

#endif

}  // namespace AscendC
