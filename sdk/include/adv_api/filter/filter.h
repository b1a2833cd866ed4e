// Choosing elements by a mask.
#pragma once

#include "adv_api/utils/rows.h"
#include "belay/routines/arrange.h"

namespace AscendC {

struct DropOutShapeInfo {
  constexpr DropOutShapeInfo(uint32_t rows = 0, uint32_t columns = 0, uint32_t mask_columns = 0)
      : firstAxis(rows), srcLastAxis(columns), maskLastAxis(mask_columns) {}

  uint32_t firstAxis, srcLastAxis, maskLastAxis;
};

struct SelectWithBytesMaskShapeInfo : DropOutShapeInfo {
  using DropOutShapeInfo::DropOutShapeInfo;
};

constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1;
constexpr uint32_t DROPOUT_MODE_BYTE_ALIGN = 2;
constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3;
constexpr uint32_t DROPOUT_MODE_BIT_MISALIGN = 4;

}  // namespace AscendC

namespace belay {

template <class T, class U>
BELAY_API void filter(const Call& call, const AscendC::LocalTensor<T>& dst,
                      const AscendC::LocalTensor<T>& src, const AscendC::LocalTensor<U>& mask,
                      const AscendC::DropOutShapeInfo& info, bool mask_is_bits, bool keeps, T other,
                      float scale, const Region& scratch) {
  static_assert(is_routine_float<T>,
                "DropOut and Select with a mask of bytes do not take this type on this chip");
  const uint32_t rows = info.firstAxis, columns = info.srcLastAxis;
  filter(call, {rows_of(dst, rows, columns), rows_of(src, rows, columns),
                rows_of(mask, rows, mask_is_bits ? (columns + 7) / 8 : columns, info.maskLastAxis),
                mask_is_bits, keeps, raw_bits(other), scale, scratch});
}

}  // namespace belay

namespace AscendC {

BELAY_ROUTINE((template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
               BELAY_API void DropOut),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask),
              (float keepProb, const DropOutShapeInfo& info), {
                const bool has_bits = dropOutMode == 0 ? info.maskLastAxis < info.srcLastAxis
                                                       : dropOutMode >= DROPOUT_MODE_BIT_ALIGN;
                belay::filter("DropOut", dst, src, mask, info, has_bits, true, T(0), 1 / keepProb, scratch);
              })

// Takes src0 where the mask is zero.
#define BELAY_SELECT_BY_BYTES(name)                                                               \
  template <class T, class U, bool isReuseMask = true>                                            \
  BELAY_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, T src1,              \
                      const LocalTensor<U>& mask, const LocalTensor<uint8_t>& sharedTmpBuffer,    \
                      const SelectWithBytesMaskShapeInfo& info) {                                 \
    belay::filter(#name, dst, src0, mask, info, false, false, src1, 1, sharedTmpBuffer.region()); \
  }                                                                                               \
  template <class T, class U, bool isReuseMask = true>                                            \
  BELAY_API void name(const LocalTensor<T>& dst, T src0, const LocalTensor<T>& src1,              \
                      const LocalTensor<U>& mask, const LocalTensor<uint8_t>& sharedTmpBuffer,    \
                      const SelectWithBytesMaskShapeInfo& info) {                                 \
    belay::filter(#name, dst, src1, mask, info, false, true, src0, 1, sharedTmpBuffer.region());  \
  }
BELAY_SELECT_BY_BYTES(Select)
BELAY_SELECT_BY_BYTES(SelectWithBytesMask)
#undef BELAY_SELECT_BY_BYTES

}  // namespace AscendC
