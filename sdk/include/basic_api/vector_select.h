// Comparisons, which give a bit for each element, and selection by such bits.
#pragma once

#include "basic_api/vector_arguments.h"

namespace AscendC {

enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace belay {

namespace types {
constexpr TypeSet kCompare = on_chip(kFloats | of<int32_t>, kReal | of<double>);
constexpr TypeSet kSelect = on_chip(kFloats, kReal | kComplex);
}  // namespace types

template <class T, class Bits>
BELAY_API void compare_into(const char* api, AscendC::CMPMODE mode, const Coverage& coverage,
                            const AscendC::LocalTensor<Bits>& dst, const VectorArgument& a,
                            const VectorArgument& b) {
  BELAY_REQUIRE_TYPE(Compare, T, types::kCompare);
  const Region bits = dst.region();
  compare(api, static_cast<Comparison>(mode), coverage, &bits, a, b);
}

template <class T, class Bits>
BELAY_API void select_by(AscendC::SELMODE mode, const Coverage& coverage, const AscendC::LocalTensor<T>& dst,
                         Strides strides, const AscendC::LocalTensor<Bits>& mask, const VectorArgument& a,
                         const VectorArgument& b) {
  BELAY_REQUIRE_TYPE(Select, T, types::kSelect);
  const Region bits = mask.region();
  select("Select", static_cast<SelectMode>(mode), coverage, lanes_of(dst, strides), &bits, a, b);
}

}  // namespace belay

namespace AscendC {

template <class T, class U>
BELAY_API void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                       CMPMODE cmpMode, uint32_t count) {
  belay::compare_into<T>("Compare", cmpMode, belay::counted(count), dst, belay::lanes_of(src0),
                         belay::lanes_of(src1));
}

template <class T, class U, bool isSetMask = true>
BELAY_API void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                       CMPMODE cmpMode, belay::MaskArgument mask, uint8_t repeatTime,
                       const BinaryRepeatParams& params) {
  belay::compare_into<T>("Compare", cmpMode, belay::repeated<isSetMask>(mask, repeatTime), dst,
                         belay::lanes_of(src0, belay::src0_strides(params)),
                         belay::lanes_of(src1, belay::src1_strides(params)));
}

// Into the compare register.
template <class T, bool isSetMask = true>
BELAY_API void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
                       belay::MaskArgument mask, const BinaryRepeatParams& params) {
  BELAY_REQUIRE_REPEATABLE_TYPE(Compare, T, belay::types::kCompare);
  belay::compare("Compare", static_cast<belay::Comparison>(cmpMode), belay::repeated<isSetMask>(mask, 1),
                 nullptr, belay::lanes_of(src0, belay::src0_strides(params)),
                 belay::lanes_of(src1, belay::src1_strides(params)));
}

template <class T>
BELAY_API void GetCmpMask(const LocalTensor<T>& dst) {
  belay::store_compare_register("GetCmpMask", dst.region());
}

template <class T>
BELAY_API void SetCmpMask(const LocalTensor<T>& src) {
  belay::load_compare_register("SetCmpMask", src.region());
}

#if __NPU_ARCH__ == 3510

#define BELAY_COMPARE_WITH_SCALAR(Name)                                                                      \
  template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,                     \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class U, class A, class B,                   \
            belay::IfEitherIsTensor<A, B> = true>                                                            \
  BELAY_API void Name(const LocalTensor<U>& dst, const A& src0, const B& src1, CMPMODE cmpMode,              \
                      uint32_t count) {                                                                      \
    belay::compare_into<belay::ElementOfEither<A, B>>(#Name, cmpMode, belay::counted(count), dst,            \
                                                      BELAY_EITHER_SIDE(0), BELAY_EITHER_SIDE(1));           \
  }                                                                                                          \
  template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,                     \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class U, class A, class B,                   \
            belay::IfEitherIsTensor<A, B> = true>                                                            \
  BELAY_API void Name(const LocalTensor<U>& dst, const A& src0, const B& src1, CMPMODE cmpMode,              \
                      belay::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params) {       \
    belay::compare_into<belay::ElementOfEither<A, B>>(                                                       \
        #Name, cmpMode, belay::repeated<isSetMask>(mask, repeatTime), dst,                                   \
        BELAY_EITHER_SIDE(0, belay::src_strides(params)), BELAY_EITHER_SIDE(1, belay::src_strides(params))); \
  }

template <class = BinaryDefaultType, class U, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T,
          class A, class B, belay::IfEitherIsTensor<A, B> = true>
BELAY_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const A& src0, const B& src1,
                      SELMODE selMode, uint32_t count) {
  belay::select_by(selMode, belay::counted(count), dst, {}, selMask, BELAY_EITHER_SIDE(0),
                   BELAY_EITHER_SIDE(1));
}

template <class = BinaryDefaultType, class U, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class A, class B,
          belay::IfEitherIsTensor<A, B> = true>
BELAY_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const A& src0, const B& src1,
                      SELMODE selMode, belay::MaskArgument mask, uint8_t repeatTime,
                      const BinaryRepeatParams& params) {
  belay::select_by(selMode, belay::repeated<isSetMask>(mask, repeatTime), dst, belay::dst_strides(params),
                   selMask, BELAY_EITHER_SIDE(0, belay::src0_strides(params)),
                   BELAY_EITHER_SIDE(1, belay::src1_strides(params)));
}

#else

#define BELAY_COMPARE_WITH_SCALAR(Name)                                                                      \
  template <class T, class U>                                                                                \
  BELAY_API void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T src1Scalar, CMPMODE cmpMode,  \
                      uint32_t count) {                                                                      \
    belay::compare_into<T>(#Name, cmpMode, belay::counted(count), dst, belay::lanes_of(src0),                \
                           belay::immediate(src1Scalar));                                                    \
  }                                                                                                          \
  template <class T, class U, bool isSetMask = true>                                                         \
  BELAY_API void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, T src1Scalar, CMPMODE cmpMode,  \
                      belay::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params) {       \
    belay::compare_into<T>(#Name, cmpMode, belay::repeated<isSetMask>(mask, repeatTime), dst,                \
                           belay::lanes_of(src0, belay::src_strides(params)), belay::immediate(src1Scalar)); \
  }

#endif

BELAY_COMPARE_WITH_SCALAR(Compares)
BELAY_COMPARE_WITH_SCALAR(CompareScalar)

#undef BELAY_COMPARE_WITH_SCALAR

template <class T, class U>
BELAY_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
                      const LocalTensor<T>& src1, SELMODE selMode, uint32_t count) {
  belay::select_by(selMode, belay::counted(count), dst, {}, selMask, belay::lanes_of(src0),
                   belay::lanes_of(src1));
}

template <class T, class U>
BELAY_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
                      T src1, SELMODE selMode, uint32_t count) {
  belay::select_by(selMode, belay::counted(count), dst, {}, selMask, belay::lanes_of(src0),
                   belay::immediate(src1));
}

template <class T, class U, bool isSetMask = true>
BELAY_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
                      const LocalTensor<T>& src1, SELMODE selMode, belay::MaskArgument mask,
                      uint8_t repeatTime, const BinaryRepeatParams& params) {
  belay::select_by(selMode, belay::repeated<isSetMask>(mask, repeatTime), dst, belay::dst_strides(params),
                   selMask, belay::lanes_of(src0, belay::src0_strides(params)),
                   belay::lanes_of(src1, belay::src1_strides(params)));
}

template <class T, class U, bool isSetMask = true>
BELAY_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
                      T src1, SELMODE selMode, belay::MaskArgument mask, uint8_t repeatTime,
                      const BinaryRepeatParams& params) {
  belay::select_by(selMode, belay::repeated<isSetMask>(mask, repeatTime), dst, belay::dst_strides(params),
                   selMask, belay::lanes_of(src0, belay::src0_strides(params)), belay::immediate(src1));
}

// The scalar is in the compare register.
template <class T, class U>
BELAY_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
                      uint8_t repeatTime, const BinaryRepeatParams& params) {
  belay::select_by(SELMODE::VSEL_TENSOR_SCALAR_MODE, belay::repeated<false>(0, repeatTime), dst,
                   belay::dst_strides(params), selMask, belay::lanes_of(src0, belay::src0_strides(params)),
                   belay::kNoArgument);
}

// The bits, or their address, are in the compare register.
template <class T, SELMODE selMode>
BELAY_API void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                      uint8_t repeatTime, const BinaryRepeatParams& params) {
  BELAY_REQUIRE_REPEATABLE_TYPE(Select, T, belay::types::kSelect);
  belay::select("Select", static_cast<belay::SelectMode>(selMode), belay::repeated<false>(0, repeatTime),
                belay::lanes_of(dst, belay::dst_strides(params)), nullptr,
                belay::lanes_of(src0, belay::src0_strides(params)),
                belay::lanes_of(src1, belay::src1_strides(params)));
}

}  // namespace AscendC
