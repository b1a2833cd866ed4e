// Moves tensors of any element type in and out of registers of floats.
#pragma once

#include "kernel_operator.h"

namespace ops {

using namespace AscendC;

constexpr Reg::CastTrait castTraitB162B32 = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                             Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
constexpr Reg::CastTrait castTraitB322B16 = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                             Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
constexpr Reg::CastTrait castTraitB322Int32 = {Reg::RegLayout::UNKNOWN, Reg::SatMode::NO_SAT,
                                               Reg::MaskMergeMode::ZEROING, RoundMode::CAST_TRUNC};
constexpr Reg::CastTrait castTraitB322Int16 = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                               Reg::MaskMergeMode::ZEROING, RoundMode::CAST_TRUNC};
constexpr Reg::CastTrait castTraitB162Int8 = castTraitB322Int16;

template <class T>
__simd_callee__ BELAY_API void LoadOneTensorForDtypeT(__ubuf__ T* input, Reg::RegTensor<float>& dst,
                                                      Reg::MaskReg& preg, uint32_t offset) {
  if constexpr (sizeof(T) == sizeof(float)) {
    Reg::LoadAlign(dst, (__ubuf__ float*)input + offset);
  } else {
    Reg::RegTensor<T> narrow;
    Reg::LoadAlign<T, Reg::LoadDist::DIST_UNPACK_B16>(narrow, input + offset);
    Reg::Cast<float, T, castTraitB162B32>(dst, narrow, preg);
  }
}

template <class T>
__simd_callee__ BELAY_API void LoadTwoTensorForDtypeT(__ubuf__ T* src1, __ubuf__ T* src2,
                                                      Reg::RegTensor<float>& dst1,
                                                      Reg::RegTensor<float>& dst2, Reg::MaskReg& dst1Preg,
                                                      Reg::MaskReg& dst2Preg, uint32_t src1Offset,
                                                      uint32_t src2Offset) {
  LoadOneTensorForDtypeT(src1, dst1, dst1Preg, src1Offset);
  LoadOneTensorForDtypeT(src2, dst2, dst2Preg, src2Offset);
}

// Floats round to even, and integers towards zero.
template <class T>
__simd_callee__ BELAY_API void StoreOneTensorForDtypeT(__ubuf__ T* output, Reg::RegTensor<float>& src,
                                                       Reg::MaskReg& preg, uint32_t offset) {
  Reg::RegTensor<T> converted;
  if constexpr (std::is_same_v<T, float>) {
    Reg::StoreAlign(output + offset, src, preg);
  } else if constexpr (sizeof(T) == 4) {
    Reg::Cast<T, float, castTraitB322Int32>(converted, src, preg);
    Reg::StoreAlign(output + offset, converted, preg);
  } else if constexpr (sizeof(T) == 2) {
    Reg::Cast<T, float, std::is_integral_v<T> ? castTraitB322Int16 : castTraitB322B16>(converted, src, preg);
    Reg::StoreAlign<T, Reg::StoreDist::DIST_PACK_B32>(output + offset, converted, preg);
  } else {
    Reg::RegTensor<half> halves;
    Reg::Cast<half, float, castTraitB322Int16>(halves, src, preg);
    Reg::Cast<T, half, castTraitB162Int8>(converted, halves, preg);
    Reg::StoreAlign<T, Reg::StoreDist::DIST_PACK4_B32>(output + offset, converted, preg);
  }
}

}  // namespace ops
