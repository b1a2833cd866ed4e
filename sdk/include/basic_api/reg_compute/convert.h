#pragma once

// Conversions, and the instructions that have one built in.

#include "basic_api/reg_compute/types.h"
#include "belay/instructions/reg/convert.h"

namespace belay::reg {

// The types that one instruction converts From to.
template <class From>
constexpr uint32_t cast_targets() {
  using E = ElementType;
  constexpr uint32_t kFloat4s = kTypes<float4_e1m2x2_t, float4_e2m1x2_t>;
  constexpr uint32_t kFloat8s = kTypes<hifloat8_t, float8_e4m3_t, float8_e5m2_t>;
  switch (element_type_of<From>) {
    case E::I4:
      return kTypes<int16_t, half, bfloat16_t>;
    case E::I8:
      return kTypes<int16_t, int32_t, half>;
    case E::U8:
      return kTypes<uint16_t, uint32_t, half>;
    case E::I16:
      return kTypes<int4x2_t, uint8_t, int32_t, uint32_t, half, float>;
    case E::U16:
      return kTypes<uint8_t, uint32_t>;
    case E::I32:
      return kTypes<uint8_t, int16_t, uint16_t, int64_t, half, float>;
    case E::U32:
      return kTypes<uint8_t, int16_t, uint16_t>;
    case E::I64:
      return kTypes<int32_t, float>;
    case E::F4E1M2:
    case E::F4E2M1:
    case E::F8E8M0:
      return kBFloat;
    case E::F8E4M3:
    case E::F8E5M2:
      return kTypes<float>;
    case E::HiF8:
      return kFloats;
    case E::F16:
      return kTypes<int4x2_t, int8_t, uint8_t, int16_t, int32_t, hifloat8_t, bfloat16_t, float>;
    case E::BF16:
      return kTypes<int32_t, float8_e8m0_t> | kFloat4s | kFloats;
    case E::F32:
      return kTypes<int16_t, int32_t, int64_t, half, bfloat16_t> | kFloat8s;
    default:
      return 0;
  }
}

}  // namespace belay::reg

namespace AscendC::Reg {

template <class T = DefaultType, class U = DefaultType, const CastTrait& trait = castTrait, class S, class V>
BELAY_API void Cast(S& dstReg, V& srcReg, MaskReg& mask) {
  using namespace belay::reg;
  static_assert((kTypes<Element<S>> & cast_targets<Element<V>>()) != 0,
                "Reg::Cast does not convert between these types");
  // Scales in E8M0 are exponents cut out of bfloat16.
  constexpr belay::Rounding kRounding = std::is_same_v<Element<S>, float8_e8m0_t>
                                            ? belay::Rounding::Truncate
                                            : belay::rounding_of(trait.roundMode);
  const belay::Overflow overflow =
      overflow_of<Element<S>>(*vector_unit().control, trait.satMode == SatMode::SAT);
  convert<static_cast<int>(trait.layoutMode), kRounding, merges<trait.mrgMode>()>(dstReg, srcReg, mask,
                                                                                  overflow);
}

template <class T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S>
BELAY_API void Truncate(S& dstReg, S& srcReg, MaskReg& mask) {
  BELAY_REG_TAKES(Truncate, S, kFloats | kBFloat);
  const auto whole = rounded<belay::rounding_of(roundMode)>(numbers<Element<S>>(bits(srcReg)));
  assign<merges<mode>()>(dstReg, encoded<Element<S>>(whole), mask);
}

#define BELAY_REG_CONVERTING(ExpSub, MulsCast)                                                            \
  template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO,             \
            MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>                                \
  BELAY_API void ExpSub(S& dstReg, V& srcReg0, V& srcReg1, MaskReg& mask) {                               \
    BELAY_REG_TAKES(ExpSub, V, kFloats);                                                                  \
    using P = Pairing<S, V>;                                                                              \
    const auto difference = numbers<Element<V>>(P::template take<int(layout)>(srcReg0)) -                 \
                            numbers<Element<V>>(P::template take<int(layout)>(srcReg1));                  \
    const auto power = compute_flushing<belay::Op::Exp, float, true>(encoded<float>(difference));         \
    P::template put<int(layout), merges<mode>()>(dstReg, power, mask);                                    \
  }                                                                                                       \
  template <class T0 = DefaultType, class T1 = DefaultType, class T2, RegLayout layout = RegLayout::ZERO, \
            class T3, class T4>                                                                           \
  BELAY_API void MulsCast(T3& dstReg, T4& srcReg, T2 scalarValue, MaskReg& mask) {                        \
    BELAY_REG_TAKES(MulsCast, T4, kTypes<float>);                                                         \
    T4 product;                                                                                           \
    set(product, compute<belay::Op::Mul, float>(bits(srcReg), splat<T4>(scalarValue)));                   \
    convert<int(layout), belay::Rounding::NearestAway, false>(dstReg, product, mask,                      \
                                                              belay::Overflow::Natural);                  \
  }
BELAY_REG_CONVERTING(ExpSub, MulsCast)
BELAY_REG_CONVERTING(FusedExpSub, FusedMulsCast)

}  // namespace AscendC::Reg
