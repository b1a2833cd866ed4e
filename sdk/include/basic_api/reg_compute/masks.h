#pragma once

// Mask registers.

#include "basic_api/reg_compute/types.h"
#include "belay/instructions/coverage.h"

namespace AscendC::Reg {

template <class T, MaskPattern mode = MaskPattern::ALL, const RegTrait& regTrait = RegTraitNumOne>
BELAY_API MaskReg CreateMask() {
  return belay::reg::patterned_mask<belay::reg::kLanes<RegTensor<T, regTrait>>>(mode);
}

template <class T, const RegTrait& regTrait = RegTraitNumOne>
BELAY_API MaskReg UpdateMask(uint32_t& scalarValue) {
  return belay::reg::take_lanes<belay::reg::kLanes<RegTensor<T, regTrait>>>(scalarValue);
}

template <class T>
BELAY_API MaskReg MoveMask() {
  using namespace belay::reg;
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "Reg::MoveMask takes 16-bit and 32-bit types");
  const auto words = __builtin_bit_cast(Vec<uint8_t, 32>, belay::vector_mask("MoveMask"));
  return repeated_bits(slice<0, 32 / sizeof(T)>(words));
}

template <class T = DefaultType, int16_t offset, class U>
BELAY_API void MaskGenWithRegTensor(MaskReg& dst, U& srcReg) {
  using namespace belay::reg;
  constexpr int kBytes = kLanes<U> / 8;
  static_assert(offset >= 0 && offset < kRegisterBytes / kBytes, "Reg::MaskGenWithRegTensor: no such part");
  dst = repeated_bits(slice<offset * kBytes, kBytes>(viewed_as<uint8_t>(bits(srcReg))));
}

// Each of these has an older name too.
#define BELAY_REG_MASK_OPERATIONS(And, Or, Xor, Not, Select, Move, Pack, UnPack, Interleave, DeInterleave) \
  BELAY_API void And(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) {                          \
    dst.flags = src0.flags & src1.flags & mask.flags;                                                      \
  }                                                                                                        \
  BELAY_API void Or(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) {                           \
    dst.flags = (src0.flags | src1.flags) & mask.flags;                                                    \
  }                                                                                                        \
  BELAY_API void Xor(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) {                          \
    dst.flags = (src0.flags ^ src1.flags) & mask.flags;                                                    \
  }                                                                                                        \
  BELAY_API void Not(MaskReg& dst, MaskReg& src, MaskReg& mask) { dst.flags = ~src.flags & mask.flags; }   \
  BELAY_API void Select(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) {                       \
    dst.flags = (src0.flags & mask.flags) | (src1.flags & ~mask.flags);                                    \
  }                                                                                                        \
  BELAY_API void Move(MaskReg& dst, MaskReg& src) { dst = src; }                                           \
  BELAY_API void Move(MaskReg& dst, MaskReg& src, MaskReg& mask) { dst.flags = src.flags & mask.flags; }   \
  template <HighLowPart part = HighLowPart::LOWEST>                                                        \
  BELAY_API void Pack(MaskReg& dst, MaskReg& src) {                                                        \
    dst = belay::reg::narrowed_mask<part == HighLowPart::HIGHEST>(src);                                    \
  }                                                                                                        \
  template <HighLowPart part = HighLowPart::LOWEST>                                                        \
  BELAY_API void UnPack(MaskReg& dst, MaskReg& src) {                                                      \
    dst = belay::reg::widened_mask<part == HighLowPart::HIGHEST>(src);                                     \
  }                                                                                                        \
  template <class T>                                                                                       \
  BELAY_API void Interleave(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1) {                  \
    using namespace belay::reg;                                                                            \
    set_both(dst0, dst1, interleaved(groups_of<T>(src0), groups_of<T>(src1)));                             \
  }                                                                                                        \
  template <class T>                                                                                       \
  BELAY_API void DeInterleave(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1) {                \
    using namespace belay::reg;                                                                            \
    set_both(dst0, dst1, deinterleaved(groups_of<T>(src0), groups_of<T>(src1)));                           \
  }
BELAY_REG_MASK_OPERATIONS(And, Or, Xor, Not, Select, Move, Pack, UnPack, Interleave, DeInterleave)
BELAY_REG_MASK_OPERATIONS(MaskAnd, MaskOr, MaskXor, MaskNot, MaskSel, MaskMov, MaskPack, MaskUnPack,
                          MaskInterleave, MaskDeInterleave)

}  // namespace AscendC::Reg
