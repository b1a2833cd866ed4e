#pragma once

// Conversions, and the instructions that have one built in.

#include "basic_api/reg_compute/types.h"
#include "belay/instructions/cast_table.h"
#include "belay/instructions/reg/convert.h"

namespace belay::reg {

// Registers convert the real types that tensors do, and also to and from scales.
constexpr bool is_cast(ElementType to, ElementType from) {
  using E = ElementType;
  if (to == E::F8E8M0 || from == E::F8E8M0) return to == E::BF16 || from == E::BF16;
  return to != from && to < E::F64 && from < E::F64 && cast_modes(Arch::Dav3510, to, from) != 0;
}

}  // namespace belay::reg

namespace AscendC::Reg {

template <class T = DefaultType, class U = DefaultType, const CastTrait& trait = castTrait, class S, class V>
BELAY_API void Cast(S& dstReg, V& srcReg, MaskReg& mask) {
  using namespace belay::reg;
  static_assert(is_cast(belay::element_type_of<Element<S>>, belay::element_type_of<Element<V>>),
                "Reg::Cast does not convert between these types");
  // Scales in E8M0 are exponents cut out of bfloat16.
  constexpr belay::Rounding kRounding = std::is_same_v<Element<S>, float8_e8m0_t>
                                            ? belay::Rounding::Truncate
                                            : belay::rounding_of(trait.roundMode);
  // A trait is often a static local of a template. Reading one at run time crashes clang's code generator.
  constexpr bool kSaturates = trait.satMode == SatMode::SAT;
  convert_as_set<static_cast<int>(trait.layoutMode), kRounding, merges<trait.mrgMode>()>(dstReg, srcReg, mask,
                                                                                         kSaturates);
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
    BELAY_REG_TAKES(MulsCast, T4, of<float>);                                                             \
    T4 product;                                                                                           \
    set_bits(product, compute<belay::Op::Mul, float>(bits(srcReg), splat<T4>(scalarValue)));              \
    convert<int(layout), belay::Rounding::NearestAway, false>(dstReg, product, mask,                      \
                                                              belay::Overflow::Natural);                  \
  }
BELAY_REG_CONVERTING(ExpSub, MulsCast)
BELAY_REG_CONVERTING(FusedExpSub, FusedMulsCast)

}  // namespace AscendC::Reg
