#pragma once

#include "adv_api/utils/rows.h"
#include "belay/routines/arrange.h"

namespace AscendC {

struct PadParams {
  constexpr PadParams(uint16_t left = 0, uint16_t right = 0, int32_t value = 0)
      : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad, rightPad;
  int32_t padValue;
};

// Rows that already fill their blocks stay where they are, and have their spare columns set.
BELAY_ROUTINE((template <class T> BELAY_API void Pad),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params),
              (const PadTiling& tiling), {
                const uint32_t padded = belay::block_aligned(tiling.srcWidth, belay::element_type_of<T>);
                const bool is_aligned = padded == tiling.srcWidth;
                belay::pad_rows(
                    "Pad", belay::rows_of(dst, tiling.srcHeight, padded),
                    belay::rows_of(src, tiling.srcHeight, is_aligned ? tiling.srcOriWidth : tiling.srcWidth,
                                   tiling.srcWidth),
                    is_aligned ? 0 : params.leftPad, belay::raw_bits(static_cast<T>(params.padValue)));
              })

struct UnPadParams {
  constexpr UnPadParams(uint16_t left = 0, uint16_t right = 0) : leftPad(left), rightPad(right) {}

  uint16_t leftPad, rightPad;
};

BELAY_ROUTINE((template <class T> BELAY_API void UnPad),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params),
              (const UnPadTiling& tiling), {
                const uint32_t kept = tiling.srcWidth - params.rightPad;
                belay::pad_rows("UnPad", belay::rows_of(dst, tiling.srcHeight, kept),
                                belay::rows_of(src, tiling.srcHeight, kept, tiling.srcWidth), 0, 0);
              })

}  // namespace AscendC
