#pragma once

#include "belay/instructions/copy.h"
#include "cce/types.h"

namespace AscendC {

// In blocks for DataCopy. For DataCopyPad the length, and a gap in global memory, are in bytes.
struct DataCopyParams {
  constexpr DataCopyParams() {}
  constexpr DataCopyParams(uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap)
      : blockCount(count), blockLen(length), srcGap(src_gap), dstGap(dst_gap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcGap = 0;
    uint16_t srcStride;
  };
  union {
    uint16_t dstGap = 0;
    uint16_t dstStride;
  };
};

struct DataCopyExtParams {
#if __NPU_ARCH__ == 3510
  using Stride = int64_t;
#else
  using Stride = uint32_t;
#endif

  constexpr DataCopyExtParams() {}
  constexpr DataCopyExtParams(uint16_t count, uint32_t length, Stride src_gap, Stride dst_gap,
                              uint32_t reserved)
      : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Stride srcStride = 0;
  Stride dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  constexpr DataCopyPadExtParams() {}
  constexpr DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue{};
};

// The padding value is given as bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class PaddingMode : uint8_t { Normal, Compact };
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
  constexpr LoopModeParams() {}
  constexpr LoopModeParams(uint32_t size1, uint32_t size2, uint64_t src1, uint64_t dst1, uint64_t src2,
                           uint64_t dst2)
      : loop1Size(size1),
        loop2Size(size2),
        loop1SrcStride(src1),
        loop1DstStride(dst1),
        loop2SrcStride(src2),
        loop2DstStride(dst2) {}

  uint32_t loop1Size = 0;
  uint32_t loop2Size = 0;
  uint64_t loop1SrcStride = 0;
  uint64_t loop1DstStride = 0;
  uint64_t loop2SrcStride = 0;
  uint64_t loop2DstStride = 0;
};

struct SliceInfo {
  constexpr SliceInfo() {}
  constexpr SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t burst, uint32_t extent = 0)
      : startIndex(start), endIndex(end), stride(gap), burstLen(burst), shapeValue(extent) {}

  uint32_t startIndex = 0;
  uint32_t endIndex = 31;
  uint32_t stride = 0;
  uint32_t burstLen = 32;
  uint32_t shapeValue = 0;
};

struct Nz2NdParamsFull {
  constexpr Nz2NdParamsFull() {}
  constexpr Nz2NdParamsFull(uint16_t count, uint16_t rows, uint16_t columns, uint16_t src_matrix_stride,
                            uint16_t src_strip_stride, uint16_t dst_row_stride, uint16_t dst_matrix_stride)
      : ndNum(count),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(src_matrix_stride),
        srcNStride(src_strip_stride),
        dstDStride(dst_row_stride),
        dstNdMatrixStride(dst_matrix_stride) {}

  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;
  uint16_t srcNStride = 0;
  uint16_t dstDStride = 0;
  uint16_t dstNdMatrixStride = 1;
};

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig{};

template <uint8_t dim>
struct NdDmaLoopInfo {
  uint64_t loopSrcStride[dim] = {};
  uint32_t loopDstStride[dim] = {};
  uint32_t loopSize[dim] = {};
  uint8_t loopLpSize[dim] = {};
  uint8_t loopRpSize[dim] = {};
};

template <class T, uint8_t dim>
struct NdDmaParams {
  NdDmaLoopInfo<dim> loopInfo;
  T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
inline constexpr const NdDmaConfig& kDefaultMultiCopyConfig = kDefaultNdDmaConfig;
template <uint8_t dim>
using MultiCopyLoopInfo = NdDmaLoopInfo<dim>;
template <class T, uint8_t dim>
using MultiCopyParams = NdDmaParams<T, dim>;

}  // namespace AscendC

namespace belay {

inline Bursts bursts_of(const AscendC::DataCopyParams& params) {
  return {params.blockCount, params.blockLen, params.srcGap, params.dstGap};
}
inline Bursts bursts_of(const AscendC::DataCopyExtParams& params) {
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride};
}

}  // namespace belay
